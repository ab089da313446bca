"""Points from a file, each still tied to its record there."""

import re
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..basics.advice import Advice
from ..basics.checks import Array, Indices, Mask
from ..basics.sampling import sampled_rows
from .scaling import Scaling


@dataclass(frozen=True, eq=False)
class Table:
    """`columns` names the coordinates. `notes` says what was assumed, and what deserves a look."""

    points: Array
    labels: NDArray[Any] | None
    columns: list[str]
    notes: list[str]
    weights: Array | None = None
    name: str = ""
    label_column: str | None = None
    # Set where a column says which rows are the source.
    is_source: Mask | None = None
    _: KW_ONLY
    ids: NDArray[Any] | None = None
    id_column: str | None = None
    # None if the points are the file's rows 1, 2, 3 and so on.
    row_numbers: Indices | None = None
    # Only text files and workbooks have lines.
    lines: Indices | None = None
    # Set where the file spells the names of the `columns` in another way.
    headings: list[str] | None = None
    scaling: Scaling | None = None
    # What may spoil transport between this table and its partner. The notes repeat it.
    concerns: tuple[Advice, ...] = ()

    @property
    def rows(self) -> Indices:
        """Each point's row in the file, counted from 1 below the header."""
        return np.arange(1, len(self.points) + 1) if self.row_numbers is None else self.row_numbers

    @property
    def unscaled(self) -> Array:
        """The points as the file has them."""
        return self.points if self.scaling is None else self.scaling.unscaled

    @property
    def notes_on_reading(self) -> list[str]:
        concerns = {concern.worded() for concern in self.concerns}
        return [note for note in self.notes if note not in concerns]

    def in_file_units(self, moved: Array) -> Array:
        """Undo the scaling on new places for these points, one for each."""
        return moved if self.scaling is None else self.scaling.undone(moved)

    def sample_rows(self, count: int, seed: int = 0, by_class: bool = True) -> Indices:
        """At most `count` rows in file order, which `take` weights to stand for the whole table.

        The heaviest rows are always among them. By class, each class keeps its share of the mass.
        """
        if (size := len(self.points)) <= count:
            return np.arange(size)
        labels = self.labels if by_class and self.labels is not None else np.zeros(size)
        weights = np.ones(size) if self.weights is None else self.weights
        return sampled_rows(weights, np.unique(labels, return_inverse=True)[1], count, seed)

    def take(self, rows: Mask | Indices) -> "Table":
        stands_for = getattr(rows, "weights", None)

        def taken(values: NDArray[Any] | None) -> Any:
            return None if values is None else values[rows]

        return replace(
            self,
            points=self.points[rows],
            labels=taken(self.labels),
            weights=taken(self.weights) if stands_for is None else stands_for,
            is_source=None,
            ids=taken(self.ids),
            row_numbers=self.rows[rows],
            lines=taken(self.lines),
            scaling=self.scaling and self.scaling.take(rows),
        )


def typed_labels(cells: list[str]) -> NDArray[Any] | None:
    """Integers where all are written as integers. Otherwise text, as typed."""
    if not any(cells):
        return None
    distinct = {cell: cell for cell in cells}
    if all(re.fullmatch(r"[+-]?(0|[1-9]\d{0,14})([.,]0*)?", cell) for cell in distinct):
        return np.array([int(float(cell.replace(",", "."))) for cell in cells])
    return np.array([distinct[cell] for cell in cells], dtype=object)  # A class shares one string.
