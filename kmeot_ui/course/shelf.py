"""The list of lessons, with their order and their addresses."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .. import ROOT
from .spelling import nearest

COURSE = ROOT / "assets" / "lessons"
# In an address, this stands for the page of contents.
CONTENTS = "contents"


@dataclass(frozen=True)
class CoursePart:
    title: str
    about: str
    lessons: list[str]


@cache
def syllabus() -> dict[str, Any]:
    return tomllib.loads((ROOT / "assets" / "course.toml").read_text(encoding="utf-8"))


def present_name(name: str) -> str:
    """Return a lesson's present name, given that name or a former one."""
    return syllabus()["former_names"].get(name, name)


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
    return {present_name(path.stem): path for folder in folders for path in _lessons_in(folder)}


def parts() -> list[CoursePart]:
    """Return the course's parts that have lessons, and then one for the teacher's own."""
    names, found = list(lesson_files()), []
    ours = len(_lessons_in(COURSE))
    for part in syllabus()["parts"]:
        first, last = part["lessons"]
        found.append(CoursePart(part["title"], part["about"], names[:ours][first - 1 : last]))
    found.append(CoursePart("More lessons", "", names[ours:]))
    return [part for part in found if part.lessons]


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
