"""The writer of docs/reference.md, which is run as `python -m kmeot_ui.course.reference`."""

from collections.abc import Iterator

from .. import ROOT
from ..engine.page import AnyPage
from ..engine.panels import Guide
from ..engine.settings import Choice, Number, Scaled, Setting, Switch
from ..menu import PAGES, title_of
from .glossary import glossary

PATH = ROOT / "docs" / "reference.md"
_INTRODUCTION = """# Panels and settings

These are the names that [lessons](lessons.md) and [links](app.md#links-and-saved-experiments) use.
Every setting in a table can also be a lesson's control. This page is written from the app's
declarations, by `python -m kmeot_ui.course.reference`.
"""


def _code(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _setting_row(setting: Setting) -> str | None:
    match setting:
        case Choice():
            takes, default = _code(list(setting.options)), f"`{setting.default}`"
        case Number():
            takes, default = f"{setting.low:g} to {setting.high:g}", f"{setting.default:g}"
        case Scaled():
            takes = "0 or more" if setting.or_zero else "over 0"
            default = f"follows `{setting.follows}`" if setting.follows else "from the data"
        case Switch():
            takes, default = "`true`, `false`", f"`{str(setting.default).lower()}`"
        case _:
            return None
    return f"| `{setting.name}` | {setting.help or f'{setting.label}.'} | {takes} | {default} |"


def _section(page: AnyPage) -> Iterator[str]:
    alike: dict[str, list[str]] = {}
    for panel in page.panels:
        if not isinstance(panel, Guide):
            alike.setdefault(panel.about, []).append(panel.name)
    yield f"## {title_of(page.name)}: `{page.name}`\n"
    yield "| Panels | What they show |\n| --- | --- |"
    yield from (f"| {_code(names)} | {about} |" for about, names in alike.items())
    yield "\n| Setting | Meaning | Takes | Default |\n| --- | --- | --- | --- |"
    rows = {name: _setting_row(setting) for name, setting in page.settings.items()}
    yield from filter(None, rows.values())
    if others := [name for name, row in rows.items() if row is None]:
        yield f"\nWithout a control, to be copied from the address: {_code(others)}."
    yield ""


def reference() -> str:
    sections = (line for page in PAGES.values() for line in _section(page))
    anchors = _code([f"#{term.anchor}" for term in glossary()])
    return "\n".join([_INTRODUCTION, *sections, "## The glossary's anchors\n", f"{anchors}\n"])


if __name__ == "__main__":
    PATH.write_text(reference(), encoding="utf-8")
