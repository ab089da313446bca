"""The dialog that reads a visitor's files."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from kmeot_core import InputError, Table, datasets
from kmeot_core.basics.advice import Advice, advice_of, counted
from kmeot_core.reading.cells.columns import Columns
from kmeot_core.reading.files import File
from kmeot_core.reading.saved import is_saved_experiment

from ...catalog.clouds import OwnData
from ...catalog.own_files import ChosenFile
from ...live.request import Request
from ..plain_text import as_label, say
from . import lifecycle
from .draft import ROLES, Draft, later, ticket
from .split_form import split_form
from .table_form import TableForm

_SCALINGS = {"none": "No scaling", "standardise": "Standardise", "unit": "Unit length"}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 3, 12


def example_file() -> str:
    sample = datasets.moons(size=60)
    assert sample.source_labels is not None
    rows = [
        f"{x:.3f},{y:.3f},{('upper', 'lower')[label]},{side}"
        for side, points in (("source", sample.source), ("target", sample.target))
        for (x, y), label in zip(points, sample.source_labels, strict=True)
    ]
    return "\n".join(["x,y,class,cloud", *rows, ""])


def _dismiss() -> None:
    later(Draft.put_aside)()
    lifecycle.finish()


@st.dialog("Your data", width="large", on_dismiss=_dismiss)
def files_dialog(request: Request) -> None:
    st.caption(
        "The source is the cloud of points that moves, and the target is where it should go. Give "
        "a file for each, or one file with a column that tells them apart. Each row is a point, "
        "in CSV, text, xlsx, Parquet, npy, npz or mat. A saved experiment opens here too. The "
        "server forgets your files ten minutes after you leave."
    )
    draft = Draft.of(request)
    for role in ROLES:
        if experiment := _take_files(draft, role):
            lifecycle.open_experiment(experiment, request, [ticket()])
    left, right = st.columns(2, gap="medium")
    with left:
        columns, source = _file(draft, "source")
    with right:
        _, target = _file(draft, "target")
        if columns is not None and "target" not in draft.chosen:
            split_form(draft, columns)
    own = _paired(draft, source) if source and (target or "target" not in draft.chosen) else None
    try:
        draft.hold()
    except InputError as error:
        say(str(error), "notice")
        own = None
    messages = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        _scaling(draft)
        if st.button("Use these points", type="primary", disabled=own is None) and own:
            with messages:
                lifecycle.use("files", own, request, [ticket()])
        st.download_button("Example file", example_file, "moons.csv", "text/csv", on_click="ignore")


def _scaling(draft: Draft) -> None:
    key, now = f"scale-{draft.revision}", draft.options.get("scale", "none")
    st.selectbox(
        "Scaling", _SCALINGS, list(_SCALINGS).index(now), format_func=_SCALINGS.__getitem__,
        width=170, label_visibility="collapsed", key=key, on_change=later(_take_scaling, key),
    )  # fmt: skip


def _take_scaling(draft: Draft, key: str) -> None:
    draft.options = {**draft.options, "scale": st.session_state[key]}


def _advise(advice: Advice, key: str, mend: Callable[..., None], *arguments: str) -> None:
    """Show the advice's text, and a button for each remedy that needs no more than a click."""
    with st.container(horizontal=True, vertical_alignment="center"):
        say(advice.text, "notice")
        for index, remedy in enumerate(advice.remedies):
            if remedy.is_complete:
                label = as_label(remedy.action[0].upper() + remedy.action[1:])
                st.button(label, f"{key}-{index}", on_click=later(mend, *arguments, remedy))


def _take_files(draft: Draft, role: str) -> File | None:
    """Hand a role's new uploads to the draft, but return one that is a saved experiment."""
    experiments = []

    def take(file: File) -> None:
        if is_saved_experiment(file):
            experiments.append(file)
        else:
            draft.offer(role, ChosenFile(file))

    lifecycle.take_upload(f"{role}-file", take)
    if role in draft.chosen:
        lifecycle.take_upload(f"{role}-labels-file", lambda file: draft.set(role, labels_file=file))
    return next(iter(experiments), None)


def _uploader(draft: Draft, role: str) -> None:
    with st.container(key=f"{role}-upload"):
        st.file_uploader(role.capitalize(), key=lifecycle.uploader_key(f"{role}-file"))
    if role not in draft.refused:
        return
    new, advice = draft.refused[role]
    if role in draft.chosen:
        advice = Advice(f"{advice.text} The file below stays as it was.", advice.remedies)
    _advise(advice, f"{role}-refused", Draft.mend_refused, role)
    if new and role in draft.chosen:
        label = "Take the new file anyway, and choose how to read it"
        st.button(
            label, f"{role}-anyway", type="tertiary", on_click=later(Draft.take_refused, role)
        )


def _file(draft: Draft, role: str) -> tuple[Columns | None, Table | None]:
    """Show a role's file, and return its columns and table, each None if it cannot be read."""
    # Each part has a container, so that the expander keeps its place, and so stays open.
    with st.container():
        _uploader(draft, role)
    if (chosen := draft.chosen.get(role)) is None:
        return None, None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(chosen.file.name)
        st.button(
            "Remove", f"{role}-remove", type="tertiary", on_click=later(Draft.choose, role, None)
        )
    columns, table = None, None
    with st.container():
        try:
            columns = draft.columns(role, chosen)
            table = draft.table(role, chosen)
            _preview(table)
        except InputError as error:
            _advise(advice_of(error), f"{role}-remedy", Draft.mend_file, role)
    with st.expander("Columns and layout"):
        TableForm(draft, role).show(columns, table)
    return columns, table


def _preview(table: Table) -> None:
    rows, dimension = table.points.shape
    say(
        f"{counted(rows, 'point')} with {counted(dimension, 'coordinate')}. {' '.join(table.notes)}"
    )
    shown: dict[str, Any] = {}
    if table.is_source is not None:
        shown["(cloud)"] = [ROLES[not each] for each in table.is_source[:_PREVIEW_ROWS]]
    if table.ids is not None:
        shown[f"{table.id_column} (id)"] = table.ids
    if table.labels is not None:
        shown[f"{table.label_column} (labels)"] = table.labels
    if table.weights is not None:
        shown["(weights)"] = table.weights
    shown |= zip(table.columns[:_PREVIEW_COLUMNS], table.points.T, strict=False)
    st.dataframe(
        {name: list(cells[:_PREVIEW_ROWS]) for name, cells in shown.items()}, row_height=26
    )


def _paired(draft: Draft, source: Table) -> OwnData | None:
    if "target" not in draft.chosen and source.is_source is None:
        say("Now add the target's file, or choose a column by which to split this one.")
        return None
    try:
        own = draft.own_data()
    except InputError as error:
        _advise(advice_of(error), "pair-remedy", Draft.mend)
        return None
    tables = own.source, own.target
    said = [note for role, each in draft.chosen.items() for note in draft.table(role, each).notes]
    news = dict.fromkeys(
        note for each in tables for note in each.notes_on_reading if note not in said
    )
    sizes = f"The source has {counted(len(own.source.points), 'point')}"
    say(f"{sizes}, and the target has {len(own.target.points):,}. {' '.join(news)}")
    for index, concern in enumerate(own.source.concerns):
        _advise(concern, f"concern-{index}", Draft.mend)
    return own
