"""Lessons are Markdown files that begin with their settings, in TOML between two +++ lines."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kmeot_core import InputError

from .. import ROOT
from ..catalog.settings import parse_values
from ..catalog.version_one import FORMER_DEFAULTS
from ..engine.layout import has_control, has_panel
from ..engine.page import AnyPage
from .pages import PAGES


@dataclass(frozen=True)
class Lesson:
    claim: str
    text: str
    page: AnyPage
    values: dict[str, Any]
    controls: tuple[str, ...]
    columns: list[list[str]]
    # A lesson that names a panel wrongly still opens, without that panel.
    notices: list[str]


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
            f"The page has no setting {name}." for name in settings if name not in page.settings
        ]
        problems += [
            f"The page has no control {name}." for name in controls if not has_control(page, name)
        ]
        columns = [[str(name) for name in column] for column in given["columns"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path.name}: it must begin with page, controls and columns "
            f"between two +++ lines ({error})."
        ) from None
    if problems:
        raise InputError(f"{path.name}: {' '.join(problems)}")
    unknown = [name for column in columns for name in column if not has_panel(page, name)]
    known = ", ".join(panel.name for panel in page.panels)
    return Lesson(
        claim=claim.lstrip("# "),
        text=text.strip(),
        page=page,
        values=page.defaults | FORMER_DEFAULTS.get(page.name, {}) | values,
        controls=controls,
        columns=[[name for name in column if name not in unknown] for column in columns],
        notices=[
            f"{path.name}: the page has no panel “{name}”. It has {known}." for name in unknown
        ],
    )


def keys_for(lesson: Lesson) -> list[str]:
    """The panels that explain the marks of those that the lesson shows."""
    shown = [name for column in lesson.columns for name in column]
    keys = {"legend": ("-arrows", "-regions", "-chart"), "plan-key": ("-plan",)}
    return [
        key
        for key, endings in keys.items()
        if has_panel(lesson.page, key)
        and key not in shown
        and any(name.endswith(endings) for name in shown)
    ]
