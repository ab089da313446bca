"""The dialog in which a visitor takes results away, or opens a saved experiment."""

from urllib.parse import urlencode

import streamlit as st

from kmeot_core import InputError
from kmeot_core.reading.files import File

from ...engine.frames import Frame
from ...engine.page import Files
from ...engine.workbench import MissingUpload
from ...live.request import Request
from ...stored.sharing import experiment_of, link_query
from ...two_clouds.exports.csv_tables import files_on_screen
from ...two_clouds.exports.libraries import Script, notes_on_units, scripts_in_other_libraries
from ...two_clouds.frame import CloudFrame
from ...views.transport.page import TRANSPORT
from ..component import mount
from ..plain_text import say
from ..visitors import VISITORS, Visitor
from . import lifecycle

# The browser fills these tabs itself, from what it has on screen.
_FORMS = {"Interactive page": "page", "Figure": "figure", "GIF or video": "film"}
_GROUPS = {"-plan.csv": "Plans", "-moved.csv": "Moved points"}
_ABOUT_THE_GROUPS = (
    "A plan says how much each source point sends to each target. The moved points are your source "
    "after the move: every row that was read, with its row number, its id and its file's units. If "
    "the rows were sampled, the method's map moves the others, and EMD has no such map."
)


# Dismissing reruns the page, which stops a wait for results that nobody wants any more.
@st.dialog("Export", width="large", on_dismiss=lifecycle.finish)
def export_dialog(request: Request, token: str, *, is_lesson: bool) -> None:
    """Show the exports, from the tab's own `Visitor`, which holds the results on screen."""
    visitor = lifecycle.kept("visitor", token, lambda: VISITORS.get(token) or Visitor())
    try:
        _exports(request, visitor, is_lesson)
    except MissingUpload:
        say(
            "What you uploaded is no longer on the server, so there is nothing to export. Load it "
            "again, and your settings come back with it.",
            "notice",
        )
        _open(request)
    except InputError as error:
        say(str(error), "notice")
        _open(request)


def _exports(request: Request, visitor: Visitor, is_lesson: bool) -> None:
    frame, progress = visitor.advance(request)
    # A lesson is shared by its address, and is no experiment to save.
    sharing = [] if is_lesson else ["Share and save"]
    titles = [*sharing, *_FORMS, "Tables", "Show the Python"]
    tabs = dict(zip(titles, st.tabs(titles), strict=True))
    for title in sharing:
        with tabs[title]:
            _share(frame, request)
            _open(request)
    for title, form in _FORMS.items():
        with tabs[title]:
            mount("export/forms.js", f"export-{form}", {"form": form})
    tables, python = (tabs[title].empty() for title in titles[-2:])
    while progress is not None:
        for place in (tables, python):
            place.progress(progress, "Finishing the solve")
        visitor.bench.wait()
        frame, progress = visitor.advance(request)
    if frame.refusal:
        for place in (tables, python):
            with place:
                say(frame.refusal, "notice")
        return
    exports = request.page.exports(frame)
    with python.container():
        _python(exports.script, frame)
    with tables.container():
        _tables(exports.files)
        sweeps = st.empty()
        if any(name.endswith(tuple(_GROUPS)) for name in exports.files):
            st.caption(_ABOUT_THE_GROUPS)
    frame, is_finished = visitor.advance_sweeps(request)
    while not is_finished:
        sweeps.caption("The sweeps and curves on screen are still being worked out.")
        visitor.bench.wait()
        frame, is_finished = visitor.advance_sweeps(request)
    with sweeps.container():
        _buttons("On screen", files_on_screen(frame))


def _share(frame: Frame, request: Request) -> None:
    page, upload = request.page, request.upload
    # Streamlit drops the first page's last slash, without which a path prefix leads nowhere.
    address = f"{st.context.url}/" if page is TRANSPORT else st.context.url
    link = f"{address}?{urlencode(link_query(page, frame, upload))}"
    st.caption("This link opens the page as it is now, for anyone who can reach this server.")
    st.code(link, language=None, wrap_lines=True)
    experiment = experiment_of(page, frame, upload)
    fits = experiment.fits_a_file
    if experiment.tables:
        advice = (
            "A saved experiment holds both."
            if fits
            else "They are too large to save too: pass them on with the link."
        )
        say(f"A link carries the settings but cannot carry your files. {advice}", "notice")
    elif page.shows_upload(frame.values):
        say("Links and saved experiments carry the settings, but not your photographs.", "notice")
    st.download_button(
        "Save the experiment", experiment.to_json, "kmeot-experiment.json", "application/json",
        on_click="ignore", disabled=not fits, type="primary",
    )  # fmt: skip


def _open(request: Request) -> None:
    if upload := st.file_uploader("Open a saved experiment", key="experiment"):
        lifecycle.open_experiment(File(upload.name, upload.getvalue()), request)


def _tables(files: Files) -> None:
    groups: dict[str, Files] = {"Results": {}, **{title: {} for title in _GROUPS.values()}}
    for name, file in files.items():
        title = next((title for end, title in _GROUPS.items() if name.endswith(end)), "Results")
        groups[title][name] = file
    for title, group in groups.items():
        _buttons(title, group)


def _buttons(title: str, files: Files) -> None:
    if files:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{title}**", width=110)
            for name, file in files.items():
                st.download_button(name, file, name, on_click="ignore")


def _python(script: str, frame: Frame) -> None:
    about = "It solves at the present settings. The numbers of sweeps and curves are under Tables."
    scripts = [Script("kmeot", script, [about]), *scripts_in_other_libraries(frame)]
    has_files = isinstance(frame, CloudFrame) and frame.own
    if units := "\n".join(notes_on_units(frame)):
        say(units)
    places = st.tabs([each.library for each in scripts]) if scripts[1:] else [st.container()]
    for each, place in zip(scripts, places, strict=True):
        with place:
            notes = each.notes + ["Run it in the folder that holds your files."] * bool(
                has_files and each.code
            )
            if notes:
                say(" ".join(notes))
            if each.code:
                st.code(each.code, height=330)
                name = f"{each.library.lower().replace('-', '_')}_script.py"
                st.download_button("Download the script", each.code, name, on_click="ignore")
