"""Give a sheet's columns their roles: coordinates, labels, weights, source or target."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..basics.checks import MAX_MAGNITUDE, Array, Indices, InputError, Mask, as_choice
from .files import File, Source, naming
from .numerals import is_missing, stands_for_number
from .sheet import Sheet

Column = str | int  # A name in any letter case, or a position counted from 0.

_LABEL_NAME = re.compile(r"(.+ )?(labels?|class(es?)?)( (id|name))?|target|categor(y|ie)")
_INDEX_NAME = re.compile(r"(.+ )?id|index|idx|row( ?(names?|number|no))?|no|nr|#|unnamed 0")
_SIDES = {"source": True, "src": True, "target": False, "tgt": False}


@dataclass(frozen=True, eq=False)
class Table:
    """Points from a file. `columns` names the coordinates; `notes` says what was assumed."""

    points: Array
    labels: NDArray[Any] | None
    columns: list[str]
    notes: list[str]
    weights: Array | None = None
    name: str = ""
    label_column: str | None = None
    # Set where a column says which rows are the source.
    is_source: Mask | None = None

    def sample_rows(self, count: int, seed: int = 0, by_class: bool = True) -> Indices:
        """At most `count` rows in file order, for `take`. By class, each class gets its share, and
        at least one row if all fit. A sample skips rows of zero weight.
        """
        if len(self.points) <= count:
            return np.arange(len(self.points))
        usable = (
            np.arange(len(self.points)) if self.weights is None else np.flatnonzero(self.weights)
        )
        shuffled = np.random.default_rng(seed).permutation(usable)
        if self.labels is None or not by_class:
            return np.sort(shuffled[:count])
        codes = np.unique(self.labels, return_inverse=True)[1][shuffled]
        shares = [np.arange(size) / max(size, 1) for size in np.bincount(codes)]
        share_before = np.empty(len(shuffled))
        share_before[np.argsort(codes, kind="stable")] = np.concatenate(shares)
        return np.sort(shuffled[np.argsort(share_before, kind="stable")[:count]])

    def take(self, rows: Mask | Indices) -> "Table":
        labels = None if self.labels is None else self.labels[rows]
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self, points=self.points[rows], labels=labels, weights=weights, is_source=None
        )


def read_points(
    path: Source | File,
    *,
    coordinates: Sequence[Column] | None = None,
    labels: Column | Literal[False] | None = None,
    weights: Column | None = None,
    transpose: bool = False,
    header: bool | None = None,
    decimal: str | None = None,
    part: str | None = None,
) -> Table:
    """Read points from CSV, TSV, whitespace text, .xlsx, .npy, .npz or .mat.

    Labels are a text column, or one named like label, class or target (`labels=False`: none).
    Coordinates are the other columns of numbers, less any index. `part` picks a sheet or variable.
    """
    file = File.open(path)
    if decimal is not None:
        as_choice(decimal, "decimal", (".", ","))
    sheet = file.sheet(part, header, decimal, transpose)
    return Columns(sheet, file.name).table(coordinates, labels, weights)


def plain_name(name: str) -> str:
    """A name without its letter case, spacing or punctuation between words."""
    return re.sub(r"[\s_.:-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def typed_labels(cells: list[str]) -> NDArray[Any] | None:
    """Integers where all are written as integers. Otherwise text, as typed."""
    if not any(cells):
        return None
    if all(re.fullmatch(r"[+-]?(0|[1-9]\d{0,14})([.,]0*)?", cell) for cell in set(cells)):
        return np.array([int(float(cell.replace(",", "."))) for cell in cells])
    return np.array(cells, dtype=object)


class Columns:
    def __init__(self, sheet: Sheet, file_name: str) -> None:
        self.sheet, self.file_name = sheet, file_name
        self.rows, count = sheet.numbers.shape
        self.names: list[str] = []
        taken: set[str] = set()
        for index, given in enumerate(sheet.header or [""] * count):
            name = given or f"column {index + 1}"
            self.names.append(f"{name} ({index + 1})" if name in taken else name)
            taken.add(name)
        self.numeric: list[int] = []
        self.wordy: list[int] = []
        for index, gaps in enumerate(np.isnan(sheet.numbers).mean(axis=0)):
            filled = [cell for cell in self._cells(index, 200) if cell] if gaps > 0.5 else ["0"]
            # "NA" may be a missing number or North America, so it has no vote.
            votes = [stands_for_number(cell) for cell in filled if not is_missing(cell)]
            if filled:
                (self.numeric if 2 * sum(votes) >= len(votes) else self.wordy).append(index)

    def _cells(self, column: int, at_most: int | None = None) -> list[str]:
        step = max(1, self.rows // at_most) if at_most else 1
        return [self.sheet.cell(row, column) for row in range(0, self.rows, step)]

    def _find(self, column: Column) -> int:
        if isinstance(column, int | np.integer) and 0 <= column < len(self.names):
            return int(column)
        if column in self.names:
            return self.names.index(str(column))
        plain = [plain_name(name) for name in self.names]
        if isinstance(column, str) and plain_name(column) in plain:
            return plain.index(plain_name(column))
        raise InputError(f"it has no column {column!r}. It has: {', '.join(self.names[:20])}.")

    def _is_index(self, column: int) -> bool:
        header, values = self.sheet.header, self.sheet.numbers[:, column]
        name = header[column] if header else ""
        if name:
            return bool(_INDEX_NAME.fullmatch(plain_name(name)) or re.search("[a-z]I[dD]$", name))
        is_first = column == min(self.numeric + self.wordy)
        counts = bool(values[0] in (0, 1) and (np.diff(values) == 1).all())
        if header and self.sheet.lines and header.count("") <= len(header) / 2:
            # pandas and R leave their index unnamed, and it need not be in order.
            return counts or (is_first and bool((np.isnan(values) | (values % 1 == 0)).all()))
        return is_first and counts and self.rows >= 8 and len(self.numeric) > 2

    def _side_column(self) -> int | None:
        for column in self.wordy:
            sample = [cell.lower() in _SIDES for cell in self._cells(column, 200)]
            if 2 * sum(sample) > len(sample):
                return column
        return None

    def _label_column(self, free: list[int]) -> int | None:
        named = [c for c in free if _LABEL_NAME.fullmatch(plain_name(self.names[c]))]
        wordy = [c for c in free if c in self.wordy and not self._is_index(c)]
        by_variety = sorted(wordy, key=lambda column: len(set(self._cells(column, 200))))
        return next(iter(named + by_variety), None)

    def guess_labels(self) -> int | None:
        side = self._side_column()
        return self._label_column([c for c in sorted(self.numeric + self.wordy) if c != side])

    def _numbers(self, columns: list[int], least: float, wanted: str) -> Array:
        values = self.sheet.numbers[:, columns]
        usable = (values >= least) & (values <= MAX_MAGNITUDE)
        if not usable.all():
            row, position = divmod(int(usable.argmin()), len(columns))
            self._refuse(row, columns[position], wanted)
        return values

    def _refuse(self, row: int, column: int, wanted: str) -> None:
        cell = self.sheet.cell(row, column)
        found = f"holds “{cell[:40]}”" if cell else "is empty"
        raise InputError(
            f"{self.sheet.place(row, column)} {found}. Give {wanted} there, or remove that row."
        )

    def _sides(self, column: int) -> Mask:
        cells = [cell.lower() for cell in self._cells(column)]
        for row, cell in enumerate(cells):
            if cell not in _SIDES:
                self._refuse(row, column, "“source” or “target”")
        return np.array([_SIDES[cell] for cell in cells])

    def table(
        self,
        coordinates: Sequence[Column] | None,
        labels: Column | Literal[False] | None,
        weights: Column | None,
    ) -> Table:
        with naming(self.file_name):
            return self._table(coordinates, labels, weights)

    def _table(
        self,
        coordinates: Sequence[Column] | None,
        labels: Column | Literal[False] | None,
        weights: Column | None,
    ) -> Table:
        notes = list(self.sheet.notes)
        if isinstance(coordinates, str | int):
            coordinates = [coordinates]
        chosen = None if coordinates is None else [self._find(column) for column in coordinates]
        weight = None if weights is None else self._find(weights)
        side = self._side_column()
        taken = {weight, side, *(chosen or ())}
        free = [c for c in sorted(self.numeric + self.wordy) if c not in taken]
        guessed = self._label_column(free)
        label = guessed if labels is None else None if labels is False else self._find(labels)
        if chosen is None:
            numeric = set(self.numeric) - {label, guessed}
            chosen = [c for c in free if c in numeric and not self._is_index(c)]
            if unused := sorted(set(free) - {label, *chosen}):
                listed = ", ".join(self.names[column] for column in unused[:8])
                notes.append(f"Not used as coordinates (an index, an id or text): {listed}.")
        if not chosen:
            raise InputError("it has no column of coordinates. Choose one, or add one.")
        points = self._numbers(chosen, -MAX_MAGNITUDE, "a finite number")
        cells = [] if label is None else self._cells(label)
        if len(set(cells)) > len({cell.casefold() for cell in cells}):
            notes.append("Some labels differ only in letter case. They count as different.")
        return Table(
            points,
            typed_labels(cells),
            [self.names[column] for column in chosen],
            notes,
            None if weight is None else self._numbers([weight], 0, "a weight of 0 or more")[:, 0],
            label_column=None if label is None else self.names[label],
            name=self.file_name,
            is_source=None if side is None else self._sides(side),
        )
