"""The dialog in which a visitor takes results away, or opens a saved experiment."""

import time
from collections.abc import Callable
from functools import partial

import streamlit as st

from kmeot_core import InputError
from kmeot_core.reading.files import File

from . import ROOT
from .clouds import OWN
from .csv_tables import Rows, csv_tables, to_csv
from .frames import Frame, Page
from .plain_text import say
from .python_script import python_script
from .server import PAGES
from .sharing import experiment_of, open_experiment, share_link
from .visitors import Visitor


# Dismissing reruns the page, which stops a wait for results that nobody wants any more.
@st.dialog("Export", width="large", on_dismiss="rerun")
def export_dialog(visitor: Visitor, page: Page) -> None:
    share, tables, python = st.tabs(["Share and save", "Tables", "Show the Python"])
    frame, progress = visitor.advance(page)
    with share:
        _share(frame, page)
        _open(visitor)
    waiting = [tab.empty() for tab in (tables, python)]
    while progress is not None:
        for place in waiting:
            place.progress(progress, "Finishing the solve")
        time.sleep(0.2 if visitor.bench.only_waits else 0)
        frame, progress = visitor.advance(page)
    for place, show in zip(waiting, (_tables, _python), strict=True):
        with place.container():
            if frame.refusal:
                say(frame.refusal, "notice")
            else:
                show(frame)


def _share(frame: Frame, page: Page) -> None:
    st.code(share_link(st.context.url or "", frame.values), language=None, wrap_lines=True)
    experiment = experiment_of(page, frame)
    fits = experiment.fits_a_file
    if experiment.tables:
        advice = (
            "A saved experiment holds both."
            if fits
            else "They are too large to save too: pass them on with the link."
        )
        say(f"A link carries the settings but cannot carry your files. {advice}", "notice")
    if frame.values.get("photos") == OWN:
        say("Links and saved experiments carry the settings, but not your photographs.", "notice")
    st.download_button(
        "Save the experiment", experiment.to_json, "kmeot-experiment.json", "application/json",
        on_click="ignore", disabled=not fits, type="primary",
    )  # fmt: skip


def _open(visitor: Visitor) -> None:
    # A new key after each use, or the file would be opened again with the dialog.
    upload = st.file_uploader("Open a saved experiment", key=f"experiment-{visitor.revision}")
    if upload is None:
        return
    try:
        page = open_experiment(File(upload.name, upload.getvalue()), visitor, PAGES)
    except InputError as error:
        say(str(error), "notice")
    else:
        st.switch_page(ROOT / "pages" / f"{page.name}.py")


def _csv(rows: Callable[[], Rows]) -> bytes:
    return to_csv(rows())


def _tables(frame: Frame) -> None:
    tables = csv_tables(frame) if frame.solutions else {}
    files = frame.downloads | {f"{name}.csv": partial(_csv, rows) for name, rows in tables.items()}
    groups: dict[str, list[str]] = {}
    for name in files:
        kind = name.rpartition("-")[2]
        title = {"plan.csv": "Plans", "moved.csv": "Moved points"}.get(kind, "Results")
        groups.setdefault(title, []).append(name)
    for title, names in groups.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{title}**", width=110)
            for name in names:
                st.download_button(name, files[name], name, on_click="ignore")
    st.caption(
        "Rows that a sample left out are moved by the out-of-sample map, which EMD lacks. "
        "For a picture, use the ⤢ in the corner of its panel."
    )


def _python(frame: Frame) -> None:
    script = python_script(frame)
    st.code(script, height=380)
    st.download_button("Download the script", script, "kmeot_script.py", on_click="ignore")
    if frame.clouds.own:
        st.caption("Run it in the folder that holds your files.")
