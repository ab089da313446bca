"""Parquet files, whose columns come with their names and types."""

import io
from itertools import accumulate
from typing import Any

import numpy as np

from ..cells.numerals import to_numbers
from ..cells.raw import LIST, MAX_BYTES, RawCells, check_shape, check_unpacked


def _frame(data: bytes) -> Any:
    from pyarrow.parquet import ParquetFile, read_metadata

    about = read_metadata(io.BytesIO(data))
    check_shape(about.num_rows, about.num_columns)
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(about.num_columns)]
    check_unpacked(sum(max(8 * each.num_values, each.total_uncompressed_size) for each in chunks))
    # A dictionary holds a repeated text once. Delta-coded text has none, so it is measured first.
    coded = [each for each in chunks if "BYTE_ARRAY" in " ".join(each.encodings)]
    names = {each.path_in_schema for each in coded}
    others = {each.path_in_schema for each in chunks} - names
    file = ParquetFile(io.BytesIO(data), read_dictionary=others)
    rows = 1 + MAX_BYTES // (1 + sum(each.total_uncompressed_size for each in coded))
    for size in accumulate(each.nbytes for each in file.iter_batches(rows, columns=list(names))):
        check_unpacked(size)
    lists = {field.name: LIST for field in file.schema_arrow if field.type.num_fields}
    flat = [name for name in file.schema_arrow.names if name not in lists]
    return file.read(flat).to_pandas().assign(**lists)


def parquet_cells(data: bytes, decimal: str | None) -> RawCells:
    import pandas as pd

    frame = _frame(data)
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(names=[name or "Unnamed: 0" for name in frame.index.names])
    numbers, typed, text_size = np.empty(frame.shape), {}, 0
    for index, (_, column) in enumerate(frame.items()):
        if column.dtype.kind != "f":  # A long id would lose digits as a float.
            codes, distinct = pd.factorize(column)
            texts = [x.decode() if isinstance(x, bytes) else str(x) for x in (*distinct, "")]
            text_size += int(np.take(list(map(len, texts)), codes).sum())
            typed[index] = np.array([text.strip() for text in texts], object)[codes]
        if column.dtype.kind in "iuf":
            numbers[:, index] = column.to_numpy(float, na_value=np.nan)
        else:
            numbers[:, index] = np.take(to_numbers(texts, decimal or "."), codes)
    check_unpacked(text_size)

    def cell(row: int, column: int) -> str:
        if column in typed:
            return typed[column][row]
        number = float(numbers[row, column])
        return "" if np.isnan(number) else repr(number).removesuffix(".0")

    return RawCells(numbers, list(map(str, frame.columns)), cell, text_size=text_size)
