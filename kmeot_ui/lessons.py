"""Lessons are Markdown files that begin with their settings, in TOML between two +++ lines."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kmeot_core import InputError

from . import ROOT
from .frames import Page
from .server import PAGES
from .settings import parse_values


@dataclass(frozen=True)
class Lesson:
    claim: str
    text: str
    page: Page
    values: dict[str, Any]
    controls: tuple[str, ...]
    columns: list[list[str]]


def lesson_files() -> dict[str, Path]:
    """By name: ours, then those in the folder that KMEOT_LESSONS names."""
    folders = filter(None, (str(ROOT / "assets" / "lessons"), os.environ.get("KMEOT_LESSONS")))
    return {path.stem: path for folder in folders for path in sorted(Path(folder).glob("*.md"))}


def read_lesson(path: Path) -> Lesson:
    try:
        _, head, body = path.read_text(encoding="utf-8-sig").split("+++", 2)
        given, (claim, _, text) = tomllib.loads(head), body.strip().partition("\n")
        page, settings, controls = (
            PAGES[given["page"]],
            given.get("settings", {}),
            tuple(given["controls"]),
        )
        values, problems = parse_values(settings, page.settings)
        problems += [
            f"The page has no setting {name}."
            for name in {*settings, *controls} - page.settings.keys()
        ]
        columns = [[str(name) for name in column] for column in given["columns"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path.name}: it must begin with page, controls and columns "
            f"between two +++ lines ({error})."
        ) from None
    if problems:
        raise InputError(f"{path.name}: {' '.join(problems)}")
    return Lesson(claim.lstrip("# "), text.strip(), page, page.defaults | values, controls, columns)
