"""A file's columns, with their names, what they hold, and the role that each seems made for."""

import re
import unicodedata
from collections import Counter
from itertools import chain

import numpy as np

from ...basics.advice import some_of
from ...basics.checks import InputError
from .numerals import is_gap, stands_for_number
from .raw import RawCells

# A column is a name in any letter case, or a position from 0. The text "2" also means "column 2".
Column = str | int

SIDES = {"source": True, "src": True, "target": False, "tgt": False}
_LABEL_NAME = re.compile(r"(.+ )?(labels?|class(es?)?)( (id|name))?|target|categor(y|ie)")
_INDEX_NAME = re.compile(
    r"((.+ )?id|subject|participant|patient|respondent|sample|record)( (number|num|no|nr|code))?"
    r"|index|idx|row( ?(names?|number|no))?|no|nr|#|unnamed 0"
)
_CELLS_LOOKED_AT = 200


def plain_name(name: str) -> str:
    """Strip a name of its letter case, and of the spacing and punctuation between its words."""
    return re.sub(r"[\s_.:-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def names_labels(name: str) -> bool:
    return bool(_LABEL_NAME.fullmatch(plain_name(name)))


class Columns:
    def __init__(self, raw: RawCells) -> None:
        self.raw = raw
        self.rows, count = raw.numbers.shape
        self.names: list[str] = []
        taken: set[str] = set()
        for index, given in enumerate(raw.header or [""] * count):
            name = given or f"column {index + 1}"
            self.names.append(f"{name} ({index + 1})" if name in taken else name)
            taken.add(name)
        unnamed = raw.header.count("") if raw.header else count
        self._is_mostly_named = raw.row_numbers is not None and unnamed <= count / 2
        self.numeric, self.wordy = set[int](), set[int]()
        for index, gaps in enumerate(np.isnan(raw.numbers).mean(axis=0)):
            filled = list(filter(None, self._sample(index))) if gaps > 0.5 else ["0"]
            # "NA" may be a missing number or North America, so it has no vote.
            votes = [stands_for_number(cell) for cell in filled if not is_gap(cell)]
            if filled:
                (self.numeric if 2 * sum(votes) >= len(votes) else self.wordy).add(index)
        self.filled = sorted(self.numeric | self.wordy)

    def cells(self, column: int) -> list[str]:
        return [self.raw.cell(row, column) for row in range(self.rows)]

    def _sample(self, column: int) -> list[str]:
        """Return a column's cells from rows all over the file, or all if those are empty."""
        step = max(1, self.rows // _CELLS_LOOKED_AT)
        sample = [self.raw.cell(row, column) for row in range(0, self.rows, step)]
        return sample if any(sample) else self.cells(column)

    def commonest(self, column: int, most: int) -> list[str]:
        """Return a column's `most` commonest different cells, in the order of the file."""
        counts = Counter(filter(None, self.cells(column)))
        common = dict(counts.most_common(most))
        return [cell for cell in counts if cell in common]

    def find(self, column: Column) -> int:
        if isinstance(column, int | np.integer) and 0 <= column < len(self.names):
            return int(column)
        if column in self.names:
            return self.names.index(str(column))
        if isinstance(column, str):
            plain = [plain_name(name) for name in self.names]
            if plain_name(column) in plain:
                return plain.index(plain_name(column))
            if column.isdecimal() and 1 <= int(column) <= len(self.names):
                return int(column) - 1
        raise InputError(f"it has no column {column!r}. It has: {some_of(self.names, 20)}.")

    def _holds_fractions(self, column: int) -> bool:
        values = self.raw.numbers[:, column]
        return column in self.numeric and bool((values[np.isfinite(values)] % 1).any())

    def counts_rows(self, column: int) -> bool:
        return bool((np.diff(self.raw.numbers[:, column]) == 1).all())

    def is_index(self, column: int) -> bool:
        header = self.raw.header
        if name := header[column] if header else "":
            is_named = _INDEX_NAME.fullmatch(plain_name(name)) or re.search("[a-z]I[dD]$", name)
            return bool(is_named) and not self._holds_fractions(column)
        is_first = column == self.filled[0]
        counts = self.raw.numbers[0, column] in (0, 1) and self.counts_rows(column)
        if self._is_mostly_named:  # pandas and R leave their index unnamed, in order or not.
            return counts or (is_first and not self._holds_fractions(column))
        return is_first and counts and self.rows >= 8 and len(self.numeric) > 2

    def side_column(self) -> int | None:
        """Find a column that mostly says "source" or "target"."""
        for column in sorted(self.wordy):
            sample = [cell.lower() in SIDES for cell in self._sample(column)]
            if 2 * sum(sample) > len(sample):
                return column
        return None

    def label_columns(self, free: list[int]) -> list[int]:
        """Find the columns among `free` that could be the labels.

        That is the first one named like labels, or else each whose texts name a few classes.
        """

        def names_classes(column: int) -> bool:
            sizes = list(Counter(filter(None, self.cells(column))).values())
            return len(sizes) > 1 and sizes.count(1) <= max(2, len(sizes) / 2)

        named = [column for column in free if names_labels(self.names[column])]
        wordy = (column for column in free if column in self.wordy and not self.is_index(column))
        return named[:1] or list(filter(names_classes, wordy))

    def id_column(self, free: list[int]) -> int | None:
        """Find a column that is named like an id, or else the first that tells the rows apart."""

        def is_distinct(column: int) -> bool:
            sample = self._sample(column)
            return len(set(sample)) == len(sample) and not self._holds_fractions(column)

        indices = list(filter(self.is_index, free))
        # pandas' own index says less than the user's.
        indices.sort(key=lambda column: plain_name(self.names[column]) in ("column 1", "unnamed 0"))
        likeliest_first = chain(filter(is_distinct, indices), indices, filter(is_distinct, free))
        return next(likeliest_first, None)
