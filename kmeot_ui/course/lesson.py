"""The reader of lesson files. A mistake that leaves something to show is only a notice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from kmeot_core import InputError

from ..engine.layout import has_control, has_panel
from ..engine.page import AnyPage
from ..engine.panels import Picture, Plot
from ..engine.settings import Choice
from ..menu import PAGES
from ..stored.migration import from_a_lesson
from .head import Head, head_and_body
from .markup import Markup
from .questions import Question, read_question
from .shelf import title_of
from .spelling import nearest, unknown

_NEEDED = {
    "page": 'page = "transport"',
    "controls": 'controls = ["sigma"]',
    "columns": 'columns = [["kme-arrows"], ["kme-plan"]]',
}
_KEYS = (*_NEEDED, "above", "below", "thumbnail", "settings", "recorded", "questions")
# A key with this similarity to one of ours counts as misspelt. Other keys are the teacher's notes.
_ALIKE = 0.75
_MOST_FAULTS = 6
_HEADING = re.compile(r"#+ *(.+)|(.+)\n[=-]+ *$", re.MULTILINE)


@dataclass(frozen=True)
class Lesson:
    # The lesson's heading, and the text below it.
    claim_html: str
    text_html: str
    page: AnyPage
    values: dict[str, Any]
    controls: tuple[str, ...]
    columns: list[list[str]]
    # Panels as wide as the whole figure.
    above: list[str]
    below: list[str]
    # The picture that stands for it in the contents, if it has one.
    thumbnail: str | None
    # By control, the values that a recording must hold. For a choice it holds no others.
    recorded: dict[str, list[Any]]
    questions: list[Question]
    # At most one notice, which names the first few of the lesson's lesser mistakes.
    notices: list[str]

    @property
    def panels(self) -> list[str]:
        return [*self.above, *(name for column in self.columns for name in column), *self.below]

    @property
    def keys(self) -> list[str]:
        """The legends for the lesson's panels, without any that the lesson lists itself."""
        for_plans = "plan-key" if has_panel(self.page, "plan-key") else "legend"
        wanted = {
            for_plans if panel.name.endswith("-plan") else "legend"
            for panel in self.page.panels
            if panel.name in self.panels and isinstance(panel, Picture | Plot)
        }
        return sorted(key for key in wanted - set(self.panels) if has_panel(self.page, key))


def read_lesson(path: Path) -> Lesson:
    faults: list[str] = []
    try:
        head, body = head_and_body(path, faults)
        page = _page(head)
        values, controls = _values(head, page), _controls(head, page)
        faults += _stray_keys(head, page)
        columns = [_panels(column, page, faults) for column in _columns(head, faults)]
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    above, below = (_panels(head.get(key, []), page, faults) for key in ("above", "below"))
    wanted = chain(_panels(head.get("thumbnail"), page, faults), *columns, above, below)
    pictures = {panel.name for panel in page.panels if isinstance(panel, Picture)}
    recorded, markup = _recorded(head, page, controls, faults), Markup(path.parent, faults)
    values, controls, recorded = from_a_lesson(values, controls, recorded, page)
    claim, text = _claim_and_text(body.strip(), path, faults)
    claim_html, text_html = markup.line(claim), markup.blocks(text)
    questions = _questions(head, markup, faults)
    faults = list(dict.fromkeys(faults))[:_MOST_FAULTS]
    return Lesson(
        claim_html=claim_html,
        text_html=text_html,
        page=page,
        values=values,
        controls=controls,
        columns=columns,
        above=above,
        below=below,
        thumbnail=next((name for name in wanted if name in pictures), None),
        recorded=recorded,
        questions=questions,
        notices=[f"{path.name}: {' '.join(faults)}"] if faults else [],
    )


def _claim_and_text(body: str, path: Path, faults: list[str]) -> tuple[str, str]:
    if heading := _HEADING.match(body):
        return (heading[1] or heading[2]).strip(), body[heading.end() :].strip()
    faults.append("It has no heading. Begin its text with a line such as “# What it shows”.")
    return title_of(path.stem), body


def _needed(head: Head, key: str) -> Any:
    if key in head:
        return head[key]
    if slip := nearest(key, head.keys() - _KEYS, _ALIKE):
        raise InputError(unknown("key", slip, [key]))
    if any(isinstance(table, dict) and key in table for table in head.values()):
        raise InputError(f"Its line for “{key}” must come before any [table].")
    raise InputError(f"It needs a line for “{key}”, such as {_NEEDED[key]}.")


def _page(head: Head) -> AnyPage:
    given = _needed(head, "page")
    if (name := "-".join(str(given).casefold().split())) not in PAGES:
        raise InputError(unknown("page", given, PAGES))
    return PAGES[name]


def _values(head: Head, page: AnyPage) -> dict[str, Any]:
    given, values = head.get("settings", {}), {}
    if not isinstance(given, dict):
        raise InputError("Its settings must stand under one line [settings].")
    for name, value in given.items():
        if (setting := page.settings.get(name)) is None:
            raise InputError(unknown("setting", name, page.settings))
        try:
            values[name] = setting.parse(value)
        except InputError as wanted:
            if isinstance(setting, Choice):
                raise InputError(unknown(f"{name} called", value, setting.options)) from None
            raise InputError(f"{name} = “{str(value)[:30]}” is not {wanted}.") from None
    return values


def _listed(given: Any) -> list[Any]:
    """Return a value as a list, since one name may stand without its brackets."""
    return given if isinstance(given, list) else [given] if given else []


def _controls(head: Head, page: AnyPage) -> tuple[str, ...]:
    names = tuple(map(str, _listed(_needed(head, "controls"))))
    for name in names:
        if not has_control(page, name):
            known = (each for each in page.settings if has_control(page, each))
            raise InputError(unknown("control", name, known))
    return names


def _stray_keys(head: Head, page: AnyPage) -> Iterator[str]:
    for key, value in head.items():
        if key in page.settings:
            yield f"Its line for “{key}” has no effect, since it must stand under [settings]."
        elif key not in _KEYS and (isinstance(value, dict) or nearest(key, _KEYS, _ALIKE)):
            yield unknown("table" if isinstance(value, dict) else "key", key, _KEYS)


def _columns(head: Head, faults: list[str]) -> list[Any]:
    columns = _listed(_needed(head, "columns"))
    if flat := [each for each in columns if not isinstance(each, list)]:
        faults.append(
            f"Each of its columns must be a list, so “{str(flat[0])[:40]}” needs brackets of its "
            f"own, as in {_NEEDED['columns']}."
        )
    return columns


def _panels(given: Any, page: AnyPage, faults: list[str]) -> list[str]:
    known = [panel.name for panel in page.panels if has_panel(page, panel.name)]
    names = list(map(str, _listed(given)))
    faults += [unknown("panel", name, known) for name in names if name not in known]
    return [name for name in names if name in known]


def _recorded(
    head: Head, page: AnyPage, controls: tuple[str, ...], faults: list[str]
) -> dict[str, list[Any]]:
    given, recorded = head.get("recorded", {}), {}
    # Anything but a table is a note of the teacher's.
    for name, values in given.items() if isinstance(given, dict) else ():
        if name not in controls:
            faults.append(f"Under [recorded], “{name[:30]}” is not one of its controls.")
            continue
        listed = values if isinstance(values, list) else [values]
        try:
            parsed = map(page.settings[name].parse, listed)
            recorded[name] = [value for value in parsed if value is not None]
        except InputError as wanted:
            faults.append(f"Under [recorded], each value of {name} must be {wanted}.")
    return recorded


def _questions(head: Head, markup: Markup, faults: list[str]) -> list[Question]:
    questions = []
    for number, given in enumerate(_listed(head.get("questions")), 1):
        try:
            questions.append(read_question(given, markup.plain))
        except InputError as error:
            faults.append(f"Question {number} is left out. {error}")
    return questions
