"""Results of `kmeot reproduce` that ship with the app, each with a record of how it was made."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from kmeot_core import InputError

from .. import ROOT

RESULTS = ROOT / "assets" / "results"


def origin_of(stem: str) -> str:
    record = json.loads((RESULTS / f"{stem}.json").read_text(encoding="utf-8"))
    seeds = ", ".join(map(str, record["seeds"]))
    return f"These are stored results of “{record['command']}”, with seeds {seeds}."


def make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"--out {out}: {error.strerror}. Name a folder that can be written."
        ) from None


def record(command: str, seeds: Iterable[int], seconds: float) -> bytes:
    return (
        json.dumps({"command": command, "seeds": list(seeds), "seconds": round(seconds)}) + "\n"
    ).encode()


def write_run(out: Path, stem: str, contents: Mapping[str, bytes]) -> list[Path]:
    """`contents` are by the suffix of their file."""
    for suffix, content in contents.items():
        (out / f"{stem}.{suffix}").write_bytes(content)
    return [out / f"{stem}.{suffix}" for suffix in contents]
