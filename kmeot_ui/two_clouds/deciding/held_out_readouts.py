"""The held-out measures of the methods on screen, beside their other numbers."""

from collections.abc import Mapping
from functools import partial

from ...catalog.method import Method
from ...drawing.items import Absent, Entry, Readout
from ...drawing.numerals import short
from ...engine.settings import Values
from ...engine.workbench import Workbench
from ..cells import Cell, Cells, cell_records, held_out_cell
from ..frame import CloudFrame
from ..measures import MEASURES, SPLITS, measures_for, title_of, why_not_measured
from ..solving import refusal_of
from .comparison import mean_and_spread, numbers_of

_HALVES = "The same cost between two halves of the target. A fit near it has arrived."


def draw_held_out(columns: Mapping[str, Method], frame: CloudFrame, bench: Workbench) -> None:
    """Draw each method's held-out measures, which take ten solves, only if they are on screen."""
    every_cell: list[Cell] = []
    for column, method in columns.items():
        panel, clouds = f"{column}-held-out", frame.clouds
        frame.items[panel] = Absent()
        if panel not in (bench.on_screen or ()) or clouds.truth is not None:
            continue
        if why_not_measured(clouds) or refusal_of(method, clouds, frame.values):
            continue
        found = Cells(frame, bench.extras, held_out_cell).want_on_splits(method, {})
        frame.items[panel] = _readout(found, measures_for(clouds), frame.values)
        every_cell += found
    if every_cell:
        frame.tables["held-out"] = partial(cell_records, every_cell)


def _readout(cells: list[Cell], names: list[str], values: Values) -> Readout:
    entries = []
    for name in names:
        figure = " ".join(mean_and_spread(cells, name))
        entries.append(Entry(title_of(name, values), figure, MEASURES[name].meaning))
    floors = numbers_of(cells, "between_halves")
    floor = short(floors.mean()) if len(floors) == len(SPLITS) else "…"
    entries.insert(1, Entry("target's halves", floor, _HALVES))
    if shortfall := max((cell.shortfall for cell in cells), default=""):
        entries.append(Entry("on the halves", shortfall, tone="warning"))
    return Readout(tuple(entries))
