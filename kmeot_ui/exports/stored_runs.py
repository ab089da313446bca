"""Results of `kmeot reproduce` that ship with the app, each with a record of how it was made."""

import json
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import methodcaller
from pathlib import Path
from typing import TypeVar

from joblib import Parallel, delayed

from .. import ROOT
from .folder import on_interrupt, write_results

RESULTS = ROOT / "assets" / "results"
T = TypeVar("T")


def origin_of(stem: str) -> str:
    record = json.loads((RESULTS / f"{stem}.json").read_text(encoding="utf-8"))
    seeds = ", ".join(map(str, record["seeds"]))
    return f"These are stored results of “{record['command']}”, with seeds {seeds}."


def in_parallel(jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Yield each job's result. The workers ignore Ctrl-C, or each would print a traceback."""
    with on_interrupt(signal.SIG_IGN, [signal.SIGINT]):
        return Parallel(-1, return_as="generator", batch_size=1)(delayed(job)() for job in jobs)


def record(command: str, seeds: Iterable[int], seconds: float) -> bytes:
    text = json.dumps({"command": command, "seeds": list(seeds), "seconds": round(seconds)})
    return f"{text}\n".encode()


def write_run(out: Path, stem: str, contents: Mapping[str, bytes]) -> list[Path]:
    """Write a run's files into `out`. `contents` maps each file's suffix to its bytes."""
    writers = {f"{stem}.{end}": methodcaller("write", content) for end, content in contents.items()}
    return write_results(out, writers)
