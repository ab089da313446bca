"""`kmeot reproduce`: run one of the papers' experiments, and write its tables and charts."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from joblib import Parallel, delayed

from kmeot_core import InputError
from kmeot_core.experiments import generated, images
from kmeot_core.experiments.scores import Job, Row, Score, summarise

from .csv_tables import to_csv
from .result_charts import result_charts, standalone_html

_DECAF_FEATURES = 4096


@dataclass(frozen=True)
class Experiment:
    jobs: Callable[[Path | None, bool], list[Job]]
    seeds: range
    best: Callable[..., str] = max


EXPERIMENTS = {
    "gaussians": Experiment(
        lambda _, quick: generated.gaussians(quick), generated.GAUSSIAN_SEEDS, min
    ),
    "office": Experiment(images.office, images.OFFICE_SEEDS),
    "moons": Experiment(lambda _, quick: generated.moons(quick), generated.MOON_SEEDS),
    "digits": Experiment(images.digits, range(1)),
}


def reproduce(name: str, data: Path | None, quick: bool, out: Path) -> list[Path]:
    experiment, start = EXPERIMENTS[name], perf_counter()
    jobs, stem = experiment.jobs(data, quick), name
    if name == "office":  # Only DeCAF6 features can be set beside the published figures.
        features = images.office_features(data)
        stem += "-decaf6" if features == _DECAF_FEATURES else f"-{features}-features"
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"--out {out}: {error.strerror}. Name a folder that can be written."
        ) from None
    scores: list[Score] = []
    parallel = Parallel(-1, return_as="generator", batch_size=1)
    for done, found in enumerate(parallel(delayed(job)() for job in jobs), 1):
        scores += found
        print(
            f"\r{name}: {done} of {len(jobs)}",
            end="\n" * (done == len(jobs)),
            file=sys.stderr,
            flush=True,
        )
    rows = summarise(scores, experiment.best)
    flags = (f" --data {data.name}" if data else "") + " --quick" * quick
    record = {
        "command": f"kmeot reproduce {name}{flags}",
        "seeds": list(experiment.seeds[: max(row.runs for row in rows)]),
        "seconds": round(perf_counter() - start),
    }
    stem += "-quick" * quick
    contents = {
        "csv": to_csv(
            [
                Row._fields,
                *([round(c, 5) if isinstance(c, float) else c for c in row] for row in rows),
            ]
        ),
        "json": (json.dumps(record) + "\n").encode(),
        "html": standalone_html(result_charts(stem, rows)).encode(),
    }
    for suffix, content in contents.items():
        (out / f"{stem}.{suffix}").write_bytes(content)
    return [out / f"{stem}.{suffix}" for suffix in contents]
