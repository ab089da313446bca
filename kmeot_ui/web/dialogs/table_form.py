"""The form in which a visitor says how a file is to be read, and sees its first rows."""

from typing import Any

import streamlit as st

from kmeot_core import InputError, Table
from kmeot_core.reading.files import File
from kmeot_core.reading.table import Columns

from ...exports.python_script import call
from ..plain_text import say
from .lifecycle import kept

# A table, and the Python that reads it again.
Reading = tuple[Table, str]

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 12
_HEADERS = {None: "Detect", True: "Names", False: "Data"}
_DECIMALS = {None: "Detect", ".": "Point", ",": "Comma"}


def table_form(file: File, role: str) -> Reading | None:
    preview, choices = st.container(), st.expander("Columns and layout")
    try:
        with choices:
            reading = _read_as_chosen(file, role)
    except InputError as error:
        with preview:
            say(str(error), "notice")
        return None
    with preview:
        _preview(reading[0])
    return reading


def _read_as_chosen(file: File, role: str) -> Reading:
    def remembered(name: str, *context: object) -> dict[str, Any]:
        return {"key": f"{role}-{name}-{hash((file, *context))}", "persist_state": "session"}

    part = None
    if len(file.parts) > 1:
        likely = file.parts.index(file.part_for(role) or file.parts[0])
        part = st.selectbox("Sheet or variable", file.parts, likely, **remembered("part"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        header = st.selectbox(
            "First row", _HEADERS, format_func=_HEADERS.__getitem__, **remembered("header")
        )
        decimal = st.selectbox(
            "Decimal mark", _DECIMALS, format_func=_DECIMALS.__getitem__, **remembered("decimal")
        )
        transpose = st.toggle("Transpose", help="One point a column.", **remembered("transpose"))
    layout = part, header, decimal, transpose
    sheet = kept(f"{role} sheet", (file, layout), lambda: file.sheet(*layout))
    columns = Columns(sheet, file.name)
    guess = columns.guess_labels()
    with st.container(horizontal=True):
        labels = st.selectbox(
            "Labels", [None, *columns.names], 0 if guess is None else guess + 1,
            **remembered("labels", layout),
        )  # fmt: skip
        weights = st.selectbox(
            "Weights", columns.names, None, placeholder="All equal", **remembered("weights", layout)
        )
    coordinates = st.multiselect(
        "Coordinates", columns.names, placeholder="All other columns of numbers",
        **remembered("coordinates", layout),
    )  # fmt: skip
    roles: tuple[Any, ...] = coordinates or None, False if labels is None else labels, weights
    table = kept(f"{role} table", (sheet, roles), lambda: columns.table(*roles))
    names = ("part", "header", "decimal", "transpose", "coordinates", "labels", "weights")
    given = dict(zip(names, (part, header, decimal, transpose or None, *roles), strict=True))
    options = {name: value for name, value in given.items() if value is not None}
    return table, call("read_points", repr(file.name), **options)


def _preview(table: Table) -> None:
    rows, dimension = table.points.shape
    coordinates = "1 coordinate" if dimension == 1 else f"{dimension:,} coordinates"
    say(f"{rows:,} points with {coordinates}. {' '.join(table.notes)}")
    shown: dict[str, Any] = dict(
        zip(table.columns[:_PREVIEW_COLUMNS], table.points.T, strict=False)
    )
    if table.labels is not None:
        shown[f"{table.label_column} (labels)"] = table.labels
    if table.weights is not None:
        shown["(weights)"] = table.weights
    if table.is_source is not None:
        shown["(cloud)"] = [
            "source" if is_source else "target" for is_source in table.is_source[:_PREVIEW_ROWS]
        ]
    st.dataframe(
        {name: list(cells[:_PREVIEW_ROWS]) for name, cells in shown.items()}, row_height=26
    )
