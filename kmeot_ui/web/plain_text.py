"""Messages that may quote a user. Streamlit's own would read them as Markdown."""

from html import escape
from typing import Literal

import streamlit as st


def say(text: str, tone: Literal["note", "notice"] = "note") -> None:
    role = "alert" if tone == "notice" else "note"
    st.html(f'<p class="kmeot-{tone}" role="{role}">{escape(text)}</p>')
