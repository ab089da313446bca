"""Labels that come in a file of their own: one for each row in order, or each beside its id."""

from ..basics.checks import InputError
from .cells.columns import names_labels
from .cells.numerals import is_number
from .cells.raw import check_shape
from .files import File, naming
from .formats.parquet import parquet_cells
from .formats.text import decoded, text_rows
from .formats.workbook import Workbook


def labels_from(
    file: File, count: int, ids: list[str] | None, encoding: str | None
) -> tuple[list[str], str, list[str]]:
    """Read the labels for a table of `count` rows, and return them with their name and notes."""
    with naming(file.name):
        rows, notes = _rows(file, encoding)
        if not rows:
            raise InputError("it is empty. Give one label a line.")
        if max(map(len, rows)) == 1:
            labels, name = _in_order([cells[0] for cells in rows], count)
            said = f"The labels are from {file.name}, row by row."
        else:
            labels, name = _by_id(rows, count, ids)
            said = f"The labels are from {file.name}, matched by id."
            if unlabelled := labels.count(""):
                said += f" It has none for {unlabelled:,} of the rows."
        return labels, name, [said, *(f"{file.name}: {note}" for note in notes)]


def _rows(file: File, encoding: str | None) -> tuple[list[list[str]], list[str]]:
    contents, notes = file.contents(), list[str]()
    if isinstance(contents, dict):
        vectors = [each.ravel() for each in contents.values() if each.squeeze().ndim == 1]
        if len(vectors) != 1:
            raise InputError(f"it holds {len(vectors)} vectors. Give one, with a label a point.")
        check_shape(len(vectors[0]), 1)
        return [[str(label).strip()] for label in vectors[0].tolist()], notes
    if isinstance(contents, Workbook):
        rows = contents.rows(contents.names[0])
    elif contents.startswith(b"PAR1"):
        raw = parquet_cells(contents, None)
        count, width = raw.numbers.shape
        cells = [[raw.cell(row, column) for column in range(width)] for row in range(count)]
        return [raw.header or [], *cells], notes
    else:
        text, notes = decoded(contents, encoding)
        last = text.rstrip().rpartition("\n")[2]
        # A label may hold spaces, so those separate nothing.
        rows, _ = text_rows(text, next((s for s in "\t;," if s in last), "\t"))
    return [cells for _, cells, _ in rows], notes


def _in_order(cells: list[str], count: int) -> tuple[list[str], str]:
    first, rest = cells[0], cells[1:]
    is_a_name = first not in rest and (
        names_labels(first) or (not is_number(first) and bool(rest) and all(map(is_number, rest)))
    )
    # pandas writes a 0 above a column without a name.
    if is_a_name or (len(rest) == count and (first not in rest or first == "0")):
        cells, name = rest, first
    else:
        name = "label"
    if len(cells) != count:
        raise InputError(f"it has {len(cells):,} labels for {count:,} rows. Give one for each row.")
    return cells, name


def _by_id(rows: list[list[str]], count: int, ids: list[str] | None) -> tuple[list[str], str]:
    if max(map(len, rows)) > 2:
        raise InputError("it has over two columns. Give the labels alone, or ids and then labels.")
    pairs = [(cells[0], "".join(cells[1:])) for cells in rows]
    if ids is None and [key for key, _ in pairs[1:]] == [str(row) for row in range(count)]:
        ids = [key for key, _ in pairs[1:]]  # The keys are pandas' index.
    if ids is None:
        raise InputError("it has ids, and the points have none. Give the labels alone.")
    name = "label"
    if pairs[0][0] not in ids:
        name = pairs.pop(0)[1] or name
    by_id: dict[str, str] = {}
    for key, label in pairs:
        if by_id.setdefault(key, label) != label:
            raise InputError(f"it gives the id {key[:40]} two different labels. Remove one.")
    if by_id.keys().isdisjoint(ids):
        raise InputError("its first column holds none of the points' ids. Put the ids first.")
    return [by_id.get(key, "") for key in ids], name
