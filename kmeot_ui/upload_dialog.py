"""The dialogs that read a visitor's files."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from kmeot_core import InputError, Problem, Table, datasets, read_pair
from kmeot_core.reading.files import File
from kmeot_core.reading.table import Columns

from .clouds import OWN, OwnData
from .photos import Photograph
from .plain_text import say
from .python_script import call
from .visitors import Visitor

T = TypeVar("T")
# A table, and the Python that reads it again.
Reading = tuple[Table, str]

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 12
_SCALINGS = {"none": "No scaling", "standardise": "Standardise", "unit": "Unit length"}
_HEADERS = {None: "Detect", True: "Names", False: "Data"}
_DECIMALS = {None: "Detect", ".": "Point", ",": "Comma"}


def example_file() -> str:
    sample = datasets.moons(size=60)
    assert sample.source_labels is not None
    rows = [
        f"{x:.3f},{y:.3f},{('upper', 'lower')[label]},{side}"
        for side, points in (("source", sample.source), ("target", sample.target))
        for (x, y), label in zip(points, sample.source_labels, strict=True)
    ]
    return "\n".join(["x,y,class,cloud", *rows, ""])


@st.dialog("Your data", width="large")
def upload_dialog(visitor: Visitor) -> None:
    st.caption(
        "One point a row, in CSV, TSV, text, xlsx, npy, npz or mat. Give two files, or one with a "
        "column that says *source* or *target*. Files stay in this server's memory until you leave."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        first = _file("source")
        source = _table(first, "source") if first else None
    with right:
        second = _file("target")
        if second is None and first and source and first.holds_both_parts:
            second = first
        target = _table(second, "target") if second else None
    messages = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        scale = st.selectbox(
            "Scaling", _SCALINGS, format_func=_SCALINGS.__getitem__, width=170,
            label_visibility="collapsed", key="scale", persist_state="session",
        )  # fmt: skip
        with messages:
            own = _paired(source, target, scale) if source and (target or not second) else None
        if st.button("Use these points", type="primary", disabled=own is None) and own:
            visitor.use_files(own)
            st.rerun()
        st.download_button("Example file", example_file, "moons.csv", "text/csv", on_click="ignore")


@st.dialog("Your photos")
def photos_dialog(visitor: Visitor) -> None:
    photos = []
    for role, label in (
        ("source", "The photograph to recolour"),
        ("target", "The colours to take"),
    ):
        if upload := st.file_uploader(label, key=f"{role}-photo"):
            try:
                read = partial(Photograph.read, upload.name, upload.getvalue())
                photos.append(_kept(f"{role} photograph", upload.file_id, read))
            except InputError as error:
                say(str(error), "notice")
    if st.button("Use these photos", type="primary", disabled=len(photos) < 2):
        visitor.bench.photos = photos[0], photos[1]
        visitor.adopt({"photos": OWN}, [])
        st.rerun()


def _kept(slot: str, key: object, compute: Callable[[], T]) -> T:
    """A result for this session alone, so that each click does not read the file again."""
    kept = st.session_state.get(slot)
    if kept is None or kept[0] != key:
        kept = st.session_state[slot] = key, compute()
    return kept[1]


def _file(role: str) -> File | None:
    """The upload, or the last one: Streamlit forgets a file when its dialog closes."""
    slot = f"{role} file"

    def forget() -> None:
        st.session_state.pop(slot, None)

    upload = st.file_uploader(role.capitalize(), key=f"{role}-upload", on_change=forget)
    if upload is not None:
        return _kept(slot, upload.file_id, lambda: File(upload.name, upload.getvalue()))
    if slot not in st.session_state:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(st.session_state[slot][1].name)
        st.button("Remove", key=f"{role}-remove", type="tertiary", on_click=forget)
    return st.session_state[slot][1]


def _table(file: File, role: str) -> Reading | None:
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
    sheet = _kept(f"{role} sheet", (file, layout), lambda: file.sheet(*layout))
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
    table = _kept(f"{role} table", (sheet, roles), lambda: columns.table(*roles))
    names = ("part", "header", "decimal", "transpose", "coordinates", "labels", "weights")
    given = dict(zip(names, (part, header, decimal, transpose or None, *roles), strict=True))
    options = {name: value for name, value in given.items() if value is not None}
    return table, call("read_points", repr(file.name), **options)


def _preview(table: Table) -> None:
    rows, dimension = table.points.shape
    say(
        f"{rows:,} points with {dimension:,} coordinate{'s' * (dimension > 1)}. "
        + " ".join(table.notes)
    )
    shown: dict[str, Any] = dict(
        zip(table.columns[:_PREVIEW_COLUMNS], table.points.T, strict=False)
    )
    if table.labels is not None:
        shown[f"{table.label_column} (labels)"] = table.labels
    if table.weights is not None:
        shown["(weights)"] = table.weights
    if table.is_source is not None:
        shown["(cloud)"] = [
            ("target", "source")[int(side)] for side in table.is_source[:_PREVIEW_ROWS]
        ]
    st.dataframe(
        {name: list(cells[:_PREVIEW_ROWS]) for name, cells in shown.items()}, row_height=26
    )


def _paired(source: Reading, target: Reading | None, scale: str) -> OwnData | None:
    if target is None and source[0].is_source is None:
        say("Now add the target's file.")
        return None
    tables, recipes = zip(*filter(None, (source, target)), strict=True)
    try:
        first, second = read_pair(*tables, scale=scale)
        Problem(first.points, second.points, first.weights, second.weights)
    except InputError as error:
        say(str(error), "notice")
        return None
    for note in second.notes[len(tables[-1].notes) :]:
        say(note)
    return OwnData(first, second, call("read_pair", *recipes, scale=scale))
