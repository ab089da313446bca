"""The `kmeot reproduce` command, which runs an experiment and writes its tables and charts."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from kmeot_core.experiments import generated, images
from kmeot_core.experiments.scores import Measurement, Run, Summary, summarise

from ...exports.csv_text import to_csv
from ...exports.folder import check_room
from ...exports.stored_runs import in_parallel, record, write_run
from .result_charts import result_charts, standalone_html

_DECAF_FEATURES = 4096


@dataclass(frozen=True)
class Reproduction:
    runs: Callable[[Path | None, bool], list[Run]]
    seeds: range
    best: Callable[..., str] = max


REPRODUCTIONS = {
    "gaussians": Reproduction(
        lambda _, quick: generated.gaussians(quick), generated.GAUSSIAN_SEEDS, min
    ),
    "office": Reproduction(images.office, images.OFFICE_SEEDS),
    "moons": Reproduction(lambda _, quick: generated.moons(quick), generated.MOON_SEEDS),
    "digits": Reproduction(images.digits, range(1)),
}


def reproduce(name: str, data: Path | None, quick: bool, out: Path) -> list[Path]:
    reproduction, start = REPRODUCTIONS[name], perf_counter()
    runs, stem = reproduction.runs(data, quick), name
    if name == "office":  # Only DeCAF6 features can be set beside the published figures.
        features = images.office_features(data)
        stem += "-decaf6" if features == _DECAF_FEATURES else f"-{features}-features"
    flags = f" --data {data.name}" if data else ""
    if quick:
        flags, stem = f"{flags} --quick", f"{stem}-quick"
    check_room(out, [f"{stem}.{suffix}" for suffix in ("csv", "json", "html")])
    measurements: list[Measurement] = []
    for done, found in enumerate(in_parallel(runs), 1):
        measurements += found
        end = "\n" if done == len(runs) else ""
        print(f"\r{name}: {done} of {len(runs)}", end=end, file=sys.stderr, flush=True)
    rows = summarise(measurements, reproduction.best)
    seeds = reproduction.seeds[: max(row.runs for row in rows)]
    rounded = ([round(c, 5) if isinstance(c, float) else c for c in row] for row in rows)
    contents = {
        "csv": to_csv([Summary._fields, *rounded]),
        "json": record(f"kmeot reproduce {name}{flags}", seeds, perf_counter() - start),
        "html": standalone_html(result_charts(stem, rows)).encode(),
    }
    return write_run(out, stem, contents)
