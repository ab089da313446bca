"""The only module that uses what Streamlit does not make public.

Any minor release may change those parts, so requirements.txt admits only the one that is tested.
"""

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.server_util import get_display_address, get_url
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

is_origin_allowed = _is_origin_allowed


def browser_address(host: str) -> str:
    return f"{get_url(get_display_address(host))}/"


def drop_closed_sessions() -> None:
    """Have Streamlit drop the sessions of closed tabs, which it does only when they are listed."""
    runtime.get_instance()._session_mgr.list_sessions()


def forget_session_files() -> None:
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def forget_file(file_id: str) -> None:
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]
