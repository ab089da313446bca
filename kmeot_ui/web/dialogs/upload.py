"""The dialogs that read a visitor's files."""

from dataclasses import replace
from functools import partial

import streamlit as st

from kmeot_core import InputError, Problem, datasets, read_pair
from kmeot_core.reading.files import File

from ...catalog.clouds import OwnData
from ...catalog.photos import Photograph
from ...catalog.settings import parse_values
from ...engine.workbench import Upload
from ...exports.python_script import call
from ...views.colour.page import COLOUR, photos_on_screen
from ..plain_text import say
from ..uploads import UPLOADS
from ..visitors import Request
from . import lifecycle
from .table_form import Reading, table_form

_SCALINGS = {"none": "No scaling", "standardise": "Standardise", "unit": "Unit length"}


def example_file() -> str:
    sample = datasets.moons(size=60)
    assert sample.source_labels is not None
    rows = [
        f"{x:.3f},{y:.3f},{('upper', 'lower')[label]},{side}"
        for side, points in (("source", sample.source), ("target", sample.target))
        for (x, y), label in zip(points, sample.source_labels, strict=True)
    ]
    return "\n".join(["x,y,class,cloud", *rows, ""])


@st.dialog("Your data", width="large", on_dismiss=lifecycle.finish)
def files_dialog(request: Request) -> None:
    st.caption(
        "One point a row, in CSV, TSV, text, xlsx, npy, npz or mat. Give two files, or one with a "
        "column that says *source* or *target*. Files stay in this server's memory until ten "
        "minutes after you leave."
    )
    in_use = request.upload.files if isinstance(request.upload, OwnData) else {}
    left, right = st.columns(2, gap="medium")
    with left:
        first = _file("source", in_use.get("source"))
        source = table_form(first, "source") if first else None
    with right:
        second = _file("target", in_use.get("target"))
        files = {role: file for role, file in (("source", first), ("target", second)) if file}
        if second is None and first and source and first.holds_both_parts:
            second = first
        target = table_form(second, "target") if second else None
    messages = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        scale = st.selectbox(
            "Scaling", _SCALINGS, format_func=_SCALINGS.__getitem__, width=170,
            label_visibility="collapsed", key="scale", persist_state="session",
        )  # fmt: skip
        with messages:
            own = _paired(source, target, scale) if source and (target or not second) else None
        if st.button("Use these points", type="primary", disabled=own is None) and own:
            with messages:
                _use("files", replace(own, files=files), request)
        st.download_button("Example file", example_file, "moons.csv", "text/csv", on_click="ignore")


@st.dialog("Your photos", on_dismiss=lifecycle.finish)
def photos_dialog(request: Request) -> None:
    in_use = photos_on_screen(parse_values(request.values, COLOUR.settings)[0], request.upload)
    chosen, are_good = {}, True
    for role, label in (
        ("source", "The photograph to recolour"),
        ("target", "The colours to take"),
    ):
        preview, chooser = st.columns([1, 3], vertical_alignment="center")
        if upload := chooser.file_uploader(label, key=f"{role}-photo"):
            try:
                read = partial(Photograph.read, upload.name, upload.getvalue())
                chosen[role] = lifecycle.kept(f"{role} photograph", upload.file_id, read)
            except InputError as error:
                say(str(error), "notice")
                are_good = False
        preview.image(chosen.get(role, getattr(in_use, role)).small.image)
    st.caption("Choose one or both. A photograph that you do not replace stays.")
    if st.button("Use these photos", type="primary", disabled=not (chosen and are_good)):
        _use("photos", replace(in_use, **chosen), request)


def _use(kind: str, upload: Upload, request: Request) -> None:
    drafts = _drafts() if kind == "files" else {}
    try:
        receipt = lifecycle.store(kind, upload, request, drafts.values())
    except InputError as error:
        say(str(error), "notice")
    else:
        drafts.clear()
        lifecycle.finish(receipt=receipt)
        st.rerun()


def _drafts() -> dict[str, str]:
    """By role, the ticket of a file that was chosen and is not in use yet. "" if it was removed."""
    return st.session_state.setdefault("drafts", {})


def _file(role: str, in_use: File | None) -> File | None:
    """The upload, or else the last one: Streamlit forgets a file when its dialog closes."""

    def remove() -> None:
        UPLOADS.release(_drafts().get(role, ""))
        _drafts()[role] = ""

    def as_draft(file: File) -> File:
        _drafts()[role] = UPLOADS.put(file, len(file.data), replacing=[_drafts().get(role, "")])
        return file

    upload = st.file_uploader(role.capitalize(), key=f"{role}-upload", on_change=remove)
    if upload is not None:
        chosen = File(upload.name, upload.getvalue())
        try:
            return lifecycle.kept(f"{role} file", upload.file_id, partial(as_draft, chosen))
        except InputError as error:
            say(str(error), "notice")
            return None
    last = UPLOADS.get(_drafts()[role]) if role in _drafts() else in_use
    if not isinstance(last, File):
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(last.name)
        st.button("Remove", key=f"{role}-remove", type="tertiary", on_click=remove)
    return last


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
