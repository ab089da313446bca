"""Points from a file, each still tied to its record there."""

import re
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..basics.advice import Advice
from ..basics.checks import Array, Indices, Mask, as_count
from ..basics.sampling import sampled_rows
from .scaling import Scaling


@dataclass(frozen=True, eq=False)
class Table:
    r"""Points from a file, each still tied to its record there.

    `read_points` and `read_pair` return tables. To solve on two of them, pass their `points` and
    `weights` to `Problem`.

    Attributes
    ----------
    points : ndarray of shape (m, d)
        The coordinates, after any scaling.
    labels : ndarray of shape (m,) or None
        Each point's label. They are integers if all are written as integers, and otherwise text.
    columns : list of str
        The names of the coordinates.
    notes : list of str
        Sentences on what the reader assumed, and on what deserves a look.
    weights : ndarray of shape (m,) or None
        Each point's weight, not scaled to sum to 1. None means equal weights.
    name : str
        The name of the file.
    label_column : str or None
        The name of the column that held the labels.
    is_source : ndarray of bool or None
        Which rows are the source, where a column says so.
    ids : ndarray of str or None
        Each point's id, as text.
    id_column : str or None
        The name of the column that held the ids.
    row_numbers : ndarray of int or None
        What `rows` returns. None means the file's rows 1, 2, 3 and so on.
    lines : ndarray of int or None
        Each point's line in a text file or a workbook's sheet. Other formats have none.
    headings : list of str or None
        The file's own column names, if `columns` holds those of the other file of a pair.
    scaling : Scaling or None
        The scaling that `read_pair` applied, which `in_file_units` undoes.
    concerns : tuple of Advice
        What may spoil transport between this table and its partner. The `notes` repeat it.

    Examples
    --------
    A part of a table still knows where it came from.

    >>> from io import BytesIO
    >>> from kmeot_core import read_points
    >>> table = read_points(BytesIO(b"id,height\nash,1.5\nelm,4.0\noak,2.5\n"))
    >>> tall = table.take(table.points[:, 0] > 2)
    >>> tall.ids.tolist(), tall.rows.tolist()
    (['elm', 'oak'], [2, 3])
    """

    points: Array
    labels: NDArray[Any] | None
    columns: list[str]
    notes: list[str]
    weights: Array | None = None
    name: str = ""
    label_column: str | None = None
    is_source: Mask | None = None
    _: KW_ONLY
    ids: NDArray[Any] | None = None
    id_column: str | None = None
    row_numbers: Indices | None = None
    lines: Indices | None = None
    headings: list[str] | None = None
    scaling: Scaling | None = None
    concerns: tuple[Advice, ...] = ()

    @property
    def rows(self) -> Indices:
        """Each point's row in the file, counted from 1 below the header."""
        return np.arange(1, len(self.points) + 1) if self.row_numbers is None else self.row_numbers

    @property
    def unscaled(self) -> Array:
        """The points as the file has them, before any scaling."""
        return self.points if self.scaling is None else self.scaling.unscaled

    @property
    def notes_on_reading(self) -> list[str]:
        """The `notes` on how the file was read, without those that repeat the `concerns`."""
        concerns = {concern.worded() for concern in self.concerns}
        return [note for note in self.notes if note not in concerns]

    def in_file_units(self, moved: Array) -> Array:
        """Undo the table's scaling on new places for its points.

        Parameters
        ----------
        moved : ndarray of shape (m, d)
            One place for each of the table's points, in the units of `points`.

        Returns
        -------
        ndarray of shape (m, d)
            The same places in the file's units. Without a scaling this is `moved` itself.
        """
        return moved if self.scaling is None else self.scaling.undone(moved)

    def sample_rows(self, count: int, seed: int = 0, by_class: bool = True) -> Indices:
        """Draw a sample of rows, which `take` weights so that it stands for the whole table.

        A row that outweighs an average row of the sample is always kept. The others are drawn with
        chances in proportion to their weights.

        Parameters
        ----------
        count : int
            The most rows to draw, 1 or more. A table with no more rows than that is kept whole.
        seed : int, default 0
            The seed of the draw.
        by_class : bool, default True
            Whether each class keeps its share of the mass. The labels are ignored if rare classes
            would need over half of the sample.

        Returns
        -------
        ndarray of int
            Positions in `points`, counted from 0 and in rising order. Pass them to `take` just as
            they are, since a slice or a copy loses the sample's weights.
        """
        if (size := len(self.points)) <= count:
            return np.arange(size)
        count = as_count(count, "count", 1, size)
        labels = self.labels if by_class and self.labels is not None else np.zeros(size)
        weights = np.ones(size) if self.weights is None else self.weights
        return sampled_rows(weights, np.unique(labels, return_inverse=True)[1], count, seed)

    def take(self, rows: Mask | Indices) -> "Table":
        """Return a table of some of the rows, which stay tied to their records in the file.

        Parameters
        ----------
        rows : ndarray of int or bool
            Positions in `points`, counted from 0, or a mask with an entry for each point.

        Returns
        -------
        Table
            Those rows, with their labels, ids and weights. Rows drawn by `sample_rows` get the
            weights with which they stand for the whole table. `is_source` is not kept.
        """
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
    """Convert cells to integer labels if all are written as integers, or else keep the text.

    It returns None if all cells are empty.
    """
    if not any(cells):
        return None
    distinct = {cell: cell for cell in cells}
    if all(re.fullmatch(r"[+-]?(0|[1-9]\d{0,14})([.,]0*)?", cell) for cell in distinct):
        return np.array([int(float(cell.replace(",", "."))) for cell in cells])
    return np.array([distinct[cell] for cell in cells], dtype=object)  # A class shares one string.
