"""The frames that a recording holds: a grid over the controls that it keeps.

Every combination is drawn, so a sentence about all the methods is always the right one. But a
method is solved only once for each value of the sliders that act on it.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from kmeot_core import InputError

from ..engine.frames import Frame
from ..engine.layout import Layout
from ..engine.page import AnyPage, Moves
from ..engine.pins import AXES, FOLLOW
from ..engine.resolving import unpinned
from ..engine.settings import OWN, Choice, Number, Scaled, Slider, Switch, Values
from ..engine.workbench import Upload
from .stops import stop_count, stops_of

MOST_SOLVES, MOST_FRAMES, MOST_POSITIONS = 2_000, 200_000, 30_000
# On a page that is played by hand, the clicks count as a control with this name.
MOVES = "edits"
# For each kept control, the values that a slider's stops must include, or a choice's only options.
Kept = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Axis:
    name: str
    # None stands for a default that follows the data.
    stops: tuple[Any, ...]


def size_of(axes: Iterable[Axis]) -> int:
    return math.prod(len(axis.stops) for axis in axes)


@dataclass(frozen=True, eq=False)
class Chapter:
    """The grid for one data set and one view, which have units and sliders of their own."""

    start: Values
    # The sliders that act on every method, such as the number of points.
    shared: Sequence[Axis]
    # The other sliders, grouped so that no two groups act on one method. The slowest is first.
    groups: Sequence[Sequence[Axis]]
    choices: Sequence[Axis]
    moves: Moves | None = None

    @property
    def outer(self) -> list[Axis]:
        return [*self.shared, *(self.groups[0] if self.groups else ())]

    @property
    def inner(self) -> list[Axis]:
        """The axes that go through all their stops for each stop of the outer ones."""
        return [*self.choices, *(axis for group in self.groups[1:] for axis in group)]

    @property
    def axes(self) -> list[Axis]:
        return [*self.outer, *self.inner]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.stops) for axis in self.axes)

    @property
    def frames(self) -> int:
        return size_of(self.axes)

    @property
    def solves(self) -> int:
        """The number of settings to solve for, counting those of each method apart."""
        return 1 if self.moves else size_of(self.shared) * max(sum(map(size_of, self.groups)), 1)

    @property
    def results_in_use(self) -> int:
        """The number of results that each slot of the workbench must hold for the inner axes."""
        return size_of(self.choices) * max(map(size_of, self.groups[1:]), default=1) + 1

    def changes_at(self, number: int) -> dict[str, Any]:
        places = np.unravel_index(number, self.shape)
        return {axis.name: axis.stops[at] for axis, at in zip(self.axes, places, strict=True)}


@dataclass(frozen=True, eq=False)
class Grid:
    layout: Layout
    # The first chapter is the one on screen.
    chapters: Sequence[Chapter]
    # The recorded options of each choice that is kept.
    options: Mapping[str, Sequence[str]]
    upload: Upload | None = None

    @property
    def start(self) -> Values:
        return self.chapters[0].start

    @property
    def chapter_choices(self) -> list[str]:
        """The kept choices whose options have a chapter each."""
        return [name for name in _parting(self.layout.page) if name in self.options]

    @property
    def controls(self) -> set[str]:
        return {*self.options, *(axis.name for each in self.chapters for axis in each.axes)}

    @property
    def frames(self) -> int:
        return sum(chapter.frames for chapter in self.chapters)

    @property
    def solves(self) -> int:
        return sum(chapter.solves for chapter in self.chapters)


def grid_of(
    layout: Layout, values: Values, kept: Kept, upload: Upload | None = None, *, quick: bool = False
) -> Grid:
    """Return the grid over the `kept` controls, or refuse one that is too large.

    A `quick` grid has two stops for each control, which only shows that recording works.
    """
    page, data = layout.page, layout.page.data_choice
    if MOVES in kept and len(kept) > 1:
        raise InputError("The moves by hand can be kept only alone, for one puzzle and one task.")
    start = page.defaults | dict(values)
    if start.get(FOLLOW.name):  # In a recording the defaults follow the data, as they would live.
        start = unpinned(start, page.scaled, _idle_frame(page, start, upload).automatic)
    if page.view_choice in kept:
        kept = {**kept, **dict.fromkeys(_for_other_views(layout, start, kept, upload), ())}
    options = {
        name: _options(setting, start[name], kept[name])[: 2 if quick else None]
        for name, setting in page.settings.items()
        if name in kept and isinstance(setting, Choice)
    }
    options = {name: chosen for name, chosen in options.items() if len(chosen) > 1}
    other_data = [{data.name: each} for each in options.get(data.name, [])[1:]] if data else []
    starts = [start, *(_on_other_data(page, start, choice) for choice in other_data)]
    if views := options.get(page.view_choice):
        starts = [{**each, page.view_choice: view} for view in views for each in starts]
    choices = [
        Axis(name, tuple(each)) for name, each in options.items() if name not in _parting(page)
    ]
    choices += [
        Axis(name, (False, True)) for name in kept if isinstance(page.settings[name], Switch)
    ]
    chapters = [_chapter(layout, each, kept, choices, upload, quick) for each in starts]
    grid = Grid(layout, chapters, options, upload)
    _check_size(grid)
    return grid


def _parting(page: AnyPage) -> list[str]:
    """List the choices that part a grid into chapters."""
    return [page.data_choice.name if page.data_choice else "", page.view_choice]


def _options(choice: Choice, current: str, only: Sequence[str]) -> list[str]:
    """List the options to record, the current one first. An upload counts only if it is current."""
    wanted = [each for each in choice.options if (each in only or not only) and each != OWN]
    return list(dict.fromkeys([current, *wanted]))


def _for_other_views(layout: Layout, start: Values, kept: Kept, upload: Upload | None) -> list[str]:
    """List the controls that the other views need, and that the view on screen does not offer."""
    page, name = layout.page, layout.page.view_choice
    views = _options(cast(Choice, page.settings[name]), start[name], kept[name])
    on_screen, *others = (_idle_frame(page, {**start, name: each}, upload) for each in views)
    decided = {*kept, *layout.controls_in_use(on_screen)}
    return [
        control
        for frame in others
        for control in layout.controls_in_use(frame)
        if control in frame.worth_keeping and control not in decided
    ]


def _idle_frame(page: AnyPage, values: Values, upload: Upload | None) -> Frame:
    frame = page.idle_frame(values, upload)
    if frame.refusal:
        raise InputError(frame.refusal)
    return frame


def _on_other_data(page: AnyPage, start: Values, choice: Values) -> dict[str, Any]:
    stay_behind = [
        name
        for name, setting in page.settings.items()
        if name in (MOVES, AXES.name)
        or isinstance(setting, Scaled)
        or (isinstance(setting, Number) and setting.stays_with_data)
    ]
    return {**start, **{name: page.defaults[name] for name in stay_behind}, **choice}


def _chapter(
    layout: Layout,
    start: Values,
    kept: Kept,
    choices: Sequence[Axis],
    upload: Upload | None,
    quick: bool,
) -> Chapter:
    page = layout.page
    if MOVES in kept and page.moves:
        moves = page.moves(start, 20 if quick else MOST_POSITIONS + 1)
        return Chapter(start, [Axis(MOVES, moves.positions)], [], [], moves)
    frame = _idle_frame(page, start, upload)
    settings = (page.settings[name] for name in layout.controls_in_use(frame) if name in kept)
    sliders = {each.name: each for each in settings if isinstance(each, Slider)}
    groups = _by_method(sliders.keys(), frame.settings_of.values())
    shared = [name for name in sliders if not any(name in group for group in groups)]

    def axes(names: Sequence[str], together: int) -> list[Axis]:
        made = [_axis(sliders[name], frame, together, kept[name]) for name in names]
        return [_two_stops(axis, start[axis.name]) for axis in made] if quick else made

    return Chapter(
        start,
        axes(shared, len(shared) + max(map(len, groups), default=0)),
        [axes(group, len(shared) + len(group)) for group in groups],
        choices,
    )


def _by_method(sliders: Iterable[str], methods: Iterable[Sequence[str]]) -> list[list[str]]:
    """Group the sliders by the method that they act on, joining methods that share one.

    The largest group is first, and among equals the one that the page solves last.
    """
    groups: list[set[str]] = []
    for settings in methods:
        if group := set(sliders) & set(settings):
            joined = [each for each in groups if each & group]
            groups = [group.union(*joined), *(each for each in groups if each not in joined)]
    return sorted(map(sorted, groups), key=len, reverse=True)


def _axis(slider: Slider, frame: Frame, together: int, wanted: Sequence[Any]) -> Axis:
    needed = [frame.values[slider.name], *wanted]
    stops = stops_of(slider, frame.automatic, stop_count(slider, together), needed)
    return Axis(slider.name, (*stops, None) if isinstance(slider, Scaled) else tuple(stops))


def _two_stops(axis: Axis, start: Any) -> Axis:
    others = [stop for stop in axis.stops if stop not in (start, None)]
    numbers = sorted({others[len(others) // 3], start} - {None})
    return replace(axis, stops=(*numbers, None) if start is None else tuple(numbers))


def _check_size(grid: Grid) -> None:
    if any(each.moves and each.frames > MOST_POSITIONS for each in grid.chapters):
        raise InputError(
            f"This task has more than {MOST_POSITIONS:,} positions, which is the most that a page "
            "can hold. Choose a smaller puzzle, or leave out the moves."
        )
    for count, most, what in (
        (grid.solves, MOST_SOLVES, "problems to solve"),
        (grid.frames, MOST_FRAMES, "combinations of settings"),
    ):
        if count > most:
            raise InputError(
                f"These controls make {count:,} {what}, and a page can hold {most:,}. Keep fewer "
                "of them. Those that act on the same method multiply, and the settings of the "
                "points act on every method."
            )
