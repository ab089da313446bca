"""Parquet files, whose columns come with their names and types."""

import io

import numpy as np

from .numerals import to_number
from .sheet import Sheet, check_shape, check_unpacked


def parquet_sheet(data: bytes, decimal: str | None) -> Sheet:
    import pandas as pd
    from pyarrow.parquet import read_metadata

    about = read_metadata(io.BytesIO(data))
    check_shape(about.num_rows, about.num_columns)
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    values = (group.column(i).num_values for group in groups for i in range(about.num_columns))
    check_unpacked(max(8 * sum(values), sum(group.total_byte_size for group in groups)))
    frame = pd.read_parquet(io.BytesIO(data))
    if not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(names=[name or "Unnamed: 0" for name in frame.index.names])
    numbers, typed = np.empty(frame.shape), {}
    for index, (_, column) in enumerate(frame.items()):
        if column.dtype.kind != "f":  # A long id would lose digits as a float.
            typed[index] = column.to_numpy(object, na_value="")
        if column.dtype.kind in "iuf":
            numbers[:, index] = column.to_numpy(float, na_value=np.nan)
        else:
            numbers[:, index] = [to_number(str(cell), decimal or ".") for cell in typed[index]]

    def cell(row: int, column: int) -> str:
        if column in typed:
            return str(typed[column][row]).strip()
        number = float(numbers[row, column])
        return "" if np.isnan(number) else repr(number).removesuffix(".0")

    return Sheet(numbers, list(map(str, frame.columns)), cell)
