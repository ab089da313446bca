"""The pruning of a layout to the parts that work without a solver."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

from ..engine.layout import (
    Box,
    Button,
    Column,
    Controls,
    Download,
    Drawer,
    Heading,
    Layout,
    Link,
    Part,
    Place,
    Tabs,
    Tools,
    When,
    parts_in_view,
)
from ..engine.panels import Words
from .grid import MOVES, Grid


def pruned(grid: Grid) -> Layout:
    layout = grid.layout
    head, rail, stage, foot = (
        _kept(parts, grid) for parts in (layout.head, layout.rail, layout.stage, layout.foot)
    )
    return Layout(layout.page, head=head, rail=rail, stage=stage, foot=foot)


def _kept(parts: Iterable[Part], grid: Grid) -> list[Part]:
    kept = [each for part in parts for each in _in_place_of(part, grid)]
    return [
        part
        for part, following in zip_longest(kept, kept[1:])
        if not isinstance(part, Heading) or isinstance(following, Controls)
    ]


def _in_place_of(part: Part, grid: Grid) -> list[Part]:
    controls = grid.controls
    match part:
        case When(name=name, options=options, children=children) if name not in controls:
            return _kept(children, grid) if grid.start[name] in options else []
        case When() | Box() | Column() | Drawer():
            children = _kept(part.children, grid)
            # So few controls are left that they need no drawer.
            if isinstance(part, Drawer) and part in parts_in_view(grid.layout.rail, grid.start):
                return children
            return [replace(part, children=children)] if children else []
        case Controls():
            names = [name for name in part.names if name in controls]
            return [replace(part, names=names)] if names else []
        case Tabs():
            return [Tabs(part.name)] if part.name in controls else []
        case Tools(group="undo"):
            return [part] if MOVES in controls else []
        case Tools(group="play") | Button(action="reset" | "present"):
            return [part]
        case Button(action="export"):
            return [Button("Save a figure", "export")]
        case Place():
            panel = next(each for each in grid.layout.page.panels if each.name == part.name)
            return [] if isinstance(panel, Words) and panel.live_only else [part]
        case Tools() | Button() | Link() | Download():
            return []
    return [part]
