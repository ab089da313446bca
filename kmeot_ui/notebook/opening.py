"""The layout and the settings with which a notebook's board opens, and the way back to Python."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from kmeot_core import InputError
from kmeot_core.basics.checks import as_choice

from ..catalog.clouds import OwnData
from ..catalog.data_sets import DRAWN_COLUMNS, ROWS
from ..catalog.hot_da import HOT_ARGUMENTS
from ..catalog.own_methods import as_methods
from ..engine.frames import Frame
from ..engine.layout import Button, Group, Layout, Part, Tabs
from ..engine.pins import FOLLOW, SIDES, spelled_pairs
from ..engine.resolving import argument
from ..engine.settings import OWN, Choice, Scaled, Values
from ..menu import LAYOUTS, WITH_OWN_METHODS, layouts_with
from ..two_clouds.verdicts import listed
from ..views.regularizers.settings import COLUMNS

# These need the server, or the whole screen.
_LEFT_OUT = ("files", "photos", "present")
# What the visitor sets by other means than a control.
_WITHOUT_A_CONTROL = ("edits", *(each.name for each in DRAWN_COLUMNS))


def _for_a_notebook(parts: Sequence[Part], has_data: bool) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Group):
            yield replace(part, children=list(_for_a_notebook(part.children, has_data)))
        elif isinstance(part, Tabs) and part.name == "data" and has_data:
            yield replace(part, shown=[OWN])
        elif isinstance(part, Button) and part.action == "export":
            yield replace(part, label="Show the Python")
        elif not (isinstance(part, Button) and part.action in _LEFT_OUT):
            yield part


def _takes_points(layout: Layout) -> bool:
    return bool((choice := layout.page.data_choice) and choice.upload == "files")


def layout_for(page: str | None, declared: Sequence[object], own: OwnData | None) -> Layout:
    page = as_choice(page or ("regularizers" if declared else "transport"), "page", LAYOUTS)
    if declared and page not in WITH_OWN_METHODS:
        pages = listed(list(map(repr, WITH_OWN_METHODS)), "or")
        raise InputError(f"The page {page!r} has no place for your methods. Choose {pages}.")
    names = (getattr(each, "name", getattr(each, "__name__", repr(each))) for each in declared)
    layout = layouts_with(as_methods(zip(declared, names, strict=True)))[page]
    if own and not _takes_points(layout):
        pages = listed([repr(name) for name, each in LAYOUTS.items() if _takes_points(each)], "or")
        raise InputError(f"The page {page!r} has data of its own. For your points choose {pages}.")
    # The gallery has no sliders, and whoever declares some wants to drag them.
    view = {"view": "none"} if declared and page == "regularizers" else {}
    areas: dict[str, Any] = {
        area: list(_for_a_notebook(getattr(layout, area), own is not None))
        for area in ("head", "rail", "stage", "foot")
    }
    return replace(layout, opening={**layout.opening, **view}, **areas)


def _setting_named(keyword: str, layout: Layout) -> str:
    """Find a setting by its name, or by the keyword that `hot_da` or an own method has for it."""
    names = list(layout.page.settings)
    if keyword in names:
        return keyword
    if keyword in HOT_ARGUMENTS and HOT_ARGUMENTS[keyword].name in names:
        return HOT_ARGUMENTS[keyword].name
    ours = LAYOUTS[layout.page.name].page.settings
    theirs = [name for name in names if name not in ours and name.endswith(f"_{keyword}")]
    if len(theirs) == 1:
        return theirs[0]
    near = theirs or get_close_matches(keyword, names)
    advice = f"Do you mean {listed(near, 'or')}?" if near else f"It has {', '.join(names)}."
    raise InputError(f"The page {layout.page.name!r} has no setting {keyword}. {advice}")


def _parsed(given: Mapping[str, Any], layout: Layout) -> dict[str, Any]:
    values, sides = {}, {}
    for name, value in given.items():
        setting = layout.page.settings[name]
        try:
            if isinstance(setting, Scaled) and isinstance(value, tuple) and len(value) == 2:
                first, second = (setting.parse(each) or 0.0 for each in value)
                sides[name], value = (first, second), second
            values[name] = setting.parse(value)
        except InputError as wanted:
            raise InputError(f"{name} is {value!r}, which is not {wanted}.") from None
    # A link keeps a pair in the same way, until its slider is moved.
    pins = {FOLLOW.name: ",".join(sides), SIDES.name: spelled_pairs(sides)} if sides else {}
    return values | pins


def _methods_settings(frame: Frame) -> list[str]:
    return [name for names in frame.settings_of.values() for name in names]


def _without_effect_in_the_gallery(frame: Frame) -> set[str]:
    if frame.values.get("view") != "gallery":
        return set()
    return {*COLUMNS, *_methods_settings(frame)} - {*frame.active}


def opening_values(layout: Layout, own: OwnData | None, given: Values) -> dict[str, Any]:
    """Return the settings to open with, or refuse any that the page would drop."""
    page, choice = layout.page, layout.page.data_choice
    named = {_setting_named(key, layout): each for key, each in given.items() if each is not None}
    chosen = _parsed(named, layout)
    values = {**layout.opening, **({"data": OWN} if own else {}), **chosen}
    if page.shows_upload(values) and own is None:
        raise InputError(f"{OWN!r} stands for your own points. Give a source and a target.")
    if choice and page.shows_upload(values):
        generating = set().union(*choice.shaped_by.values()) - set(choice.shaped_by[OWN])
        if unused := sorted(generating & chosen.keys()):
            raise InputError(
                f"{unused[0]} shapes only generated data. To sample your points, give {ROWS.name}."
            )
    frame = page.idle_frame(values, own)
    if unused := sorted(chosen.keys() & _without_effect_in_the_gallery(frame)):
        if "view" in chosen:
            raise InputError(f'The gallery sets {unused[0]} itself. Drop it, or give view="none".')
        values["view"] = "none"
        frame = page.idle_frame(values, own)
    if frame.refusal or frame.notices:
        fault = frame.refusal or frame.notices[0].replace(", so it is back at its default", "")
        raise InputError(
            fault.replace("Choose a label column under “Your data”, or other data", "Give labels=")
        )
    for name, value in chosen.items():
        if isinstance(page.settings[name], Choice) and frame.values[name] != value:
            as_choice(value, f"For these points and settings, {name}", frame.offered[name])
    return values


def settings_in_use(layout: Layout, values: Values, own: OwnData | None) -> dict[str, Any]:
    """Return the settings that bear on the picture, as `explore` takes them."""
    frame = layout.page.idle_frame(values, own)
    names = [*layout.controls_in_use(frame), *filter(frame.values.get, _WITHOUT_A_CONTROL)]
    # `solutions` has these methods even in a view that shows only one of them.
    names += [*_methods_settings(frame), *filter(frame.values.get, COLUMNS)]
    in_effect = frame.values.keys() - _without_effect_in_the_gallery(frame)
    found = {name: argument(frame.values, name) for name in names if name in in_effect}
    return {name: value for name, value in found.items() if (name, value) != ("data", OWN)}
