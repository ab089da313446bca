"""What the dialogs share. The browser's tab opens a dialog with its settings, and gets the outcome.

The open dialog is part of the component's state, so it outlives a restart of the server.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from streamlit.typing import UploadedFile

from kmeot_core import InputError
from kmeot_core.reading.files import File

from ...engine.workbench import Upload
from ...live.request import Request
from ...menu import script_of
from ...stored.sharing import Opened, read_experiment
from ..plain_text import say
from ..streamlit_internals import forget_file, forget_session_files
from ..uploads import Receipt, keep

T = TypeVar("T")


@dataclass(frozen=True)
class DialogOutcome:
    # The id that the tab gave the dialog.
    dialog: str
    # The page that is to receive the outcome.
    page: str
    receipt: Receipt | None = None
    opened: Opened | None = None


def last_outcome() -> DialogOutcome | None:
    return st.session_state.get("outcome")


def begin(dialog: str, page: str) -> None:
    st.session_state.dismissed = DialogOutcome(dialog, page)
    _rerun_on_reconnect()


@st.fragment(run_every="1h")
def _rerun_on_reconnect() -> None:
    """Do nothing, in a fragment that makes Streamlit rerun the page when its socket is back."""


def finish(
    page: str | None = None, receipt: Receipt | None = None, opened: Opened | None = None
) -> None:
    """Close the dialog, and let go of all that Streamlit's session holds of its files."""
    dismissed: DialogOutcome = st.session_state.dismissed
    st.session_state.outcome = DialogOutcome(
        dismissed.dialog, page or dismissed.page, receipt, opened
    )
    st.session_state.pop("scratch", None)
    forget_session_files()


def uploader_key(name: str) -> str:
    """Return an uploader's key, which changes only once a file is taken, and so empties it."""
    return f"{name}-{st.session_state.get(f'{name} taken', 0)}"


def take_upload(name: str, take: Callable[[File], None]) -> None:
    """Hand over the file in an uploader, if it has one. Streamlit then keeps no copy.

    The arrival of another file may cut this run short, and its callbacks with it. So every run
    calls this, and the file stays until it has been taken.
    """
    upload = st.session_state.get(uploader_key(name))
    if not isinstance(upload, UploadedFile):
        return
    take(File(upload.name, upload.getvalue()))
    st.session_state[f"{name} taken"] = st.session_state.get(f"{name} taken", 0) + 1
    forget_file(upload.file_id)


def kept(slot: str, key: object, compute: Callable[[], T]) -> T:
    """Return a result that lasts while the dialog is open, so that no click works it out again."""
    scratch: dict[str, tuple[object, Any]] = st.session_state.setdefault("scratch", {})
    if slot not in scratch or scratch[slot][0] != key:
        scratch[slot] = key, compute()
    return scratch[slot][1]


def use(kind: str, upload: Upload, request: Request, drafts: Iterable[str] = ()) -> None:
    """Close the dialog with this upload, unless the store has no room for it."""
    try:
        receipt = keep(kind, upload, request.tickets, drafts)
    except InputError as error:
        say(str(error), "notice")
    else:
        finish(receipt=receipt)
        st.rerun()


def open_experiment(file: File, request: Request, drafts: Iterable[str] = ()) -> None:
    """Close the dialog and go to the experiment's page. A bad file changes nothing."""
    try:
        page, opened, own = read_experiment(file)
        receipt = keep("files", own, request.tickets, drafts) if own else None
    except InputError as error:
        say(str(error), "notice")
    else:
        finish(page.name, receipt, opened)
        st.switch_page(script_of(page.name))
