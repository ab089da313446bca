"""Messages that may quote a user. Streamlit's own would read them as Markdown."""

from html import escape
from typing import Literal

import streamlit as st


def as_label(text: str) -> str:
    """Return text as a button's Markdown label, in a span of code, where nothing is markup."""
    if all(letter.isalnum() or letter in " ," for letter in text):
        return text
    return f"`{' '.join(text.replace('`', ' ').split())}`"


def say(text: str, tone: Literal["note", "notice"] = "note") -> None:
    role = "alert" if tone == "notice" else "note"
    st.html(f'<p class="kmeot-{tone}" role="{role}">{escape(text)}</p>')
