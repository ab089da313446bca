"""The Dimension page's default study, which `kmeot reproduce dimension` makes."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import astuple, fields
from functools import cache, partial
from itertools import product
from pathlib import Path
from time import perf_counter

from kmeot_core import map_study
from kmeot_core.map_study import Outcome, Trial

from ...exports.csv_text import to_csv
from ...exports.folder import check_room
from ...exports.stored_runs import RESULTS, in_parallel, record, write_run

STEM = "dimension"
SIZES, DIMENSIONS = (10, 20, 50, 100, 200), (2, 10, 100, 1000)
STORED_SETTINGS = {"pair": "paper", "form": "full", "tuning": "tuned"}

Point = tuple[int, int]  # Size and dimension.


def trial_rows(done: Mapping[Point, list[Trial]]) -> Iterator[list[object]]:
    yield ["size", "dimension", "seed", "estimator", *(each.name for each in fields(Outcome))]
    for point, trials in sorted(done.items()):
        for seed, trial in zip(map_study.SEEDS, trials, strict=True):
            yield from ([*point, seed, name, *astuple(outcome)] for name, outcome in trial.items())


@cache
def stored_trials() -> dict[Point, list[Trial]]:
    done: dict[Point, list[Trial]] = {}
    with (RESULTS / f"{STEM}.csv").open(encoding="utf-8-sig", newline="") as stream:
        for row in csv.DictReader(stream):
            point = int(row["size"]), int(row["dimension"])
            trials = done.setdefault(point, [{} for _ in map_study.SEEDS])
            trials[int(row["seed"])][row["estimator"]] = Outcome(
                in_sample=float(row["in_sample"] or "nan"),
                out_of_sample=float(row["out_of_sample"] or "nan"),
                variance=float(row["variance"]),
                unmapped=int(row["unmapped"]),
                converged=row["converged"] == "True",
                condition=float(row["condition"] or "nan"),
            )
    return done


def reproduce_dimension(quick: bool, out: Path) -> list[Path]:
    stem = f"{STEM}-quick" if quick else STEM
    check_room(out, [f"{stem}.csv", f"{stem}.json"])
    start, pair, form = perf_counter(), STORED_SETTINGS["pair"], STORED_SETTINGS["form"]
    points = list(product(SIZES[:1], DIMENSIONS[:2]) if quick else product(SIZES, DIMENSIONS))
    studies = in_parallel(partial(map_study.study, pair, *point, form) for point in points)
    rows = trial_rows(dict(zip(points, studies, strict=True)))
    rounded = ([float(f"{c:.6g}") if isinstance(c, float) else c for c in row] for row in rows)
    command = f"kmeot reproduce {STEM}{' --quick' if quick else ''}"
    contents = {
        "csv": to_csv(rounded),
        "json": record(command, map_study.SEEDS, perf_counter() - start),
    }
    return write_run(out, stem, contents)
