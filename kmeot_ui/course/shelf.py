"""The list of lessons, with their order and their addresses."""

import os
import re
from pathlib import Path

from .. import ROOT
from .spelling import nearest

COURSE = ROOT / "assets" / "lessons"
# Addresses that were handed out. Each opens the lesson with the same figure.
FORMER_NAMES = {
    "1-What-a-plan-is": "7-Reading-a-large-plan",
    "2-EMD-overfits": "8-EMD-overfits",
    "3-Entropy-blurs-and-shrinks": "9-Entropy-blurs-and-shrinks",
    "4-What-sigma-does": "10-Embeddings-and-sigma",
    "5-Letting-mass-go": "12-Letting-mass-go",
    "6-Why-full-is-smooth": "13-Why-full-is-smooth",
    "7-High-dimensions": "15-Maps-in-high-dimension",
    "8-Classes-stay-together": "16-Classes-stay-together",
}


def _teachers_folder() -> Path | None:
    named = os.environ.get("KMEOT_LESSONS")
    return Path(os.path.expanduser(named)) if named else None


def _by_number(path: Path) -> list[str | int]:
    pieces = re.split(r"(\d+)", path.stem.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _lessons_in(folder: Path) -> list[Path]:
    """List a folder's lessons by number, skipping hidden files that editors and macOS leave."""
    return sorted(folder.glob("[!.]*.[mM][dD]"), key=_by_number)


def lesson_files() -> dict[str, Path]:
    """Return each lesson's file by name: the course, then the folder that KMEOT_LESSONS names."""
    folders = filter(None, (COURSE, _teachers_folder()))
    return {path.stem: path for folder in folders for path in _lessons_in(folder)}


def fault_of_the_folder() -> str:
    folder = _teachers_folder()
    if folder is None or _lessons_in(folder):
        return ""
    named = f"KMEOT_LESSONS names “{folder.name or folder}”"
    if folder.is_dir():
        return f"{named}, but no file in that folder ends in .md."
    if folder.exists():
        return f"{named}, which is a file. Name the folder that holds it."
    other = nearest(folder.name, (each.name for each in folder.parent.glob("*/")), cutoff=0.5)
    said = f"{named}, but there is no such folder."
    return f"{said} The nearest is “{other}”." if other else said


def title_of(name: str) -> str:
    return name.replace("-", ". ", 1).replace("-", " ") if name[0].isdigit() else name
