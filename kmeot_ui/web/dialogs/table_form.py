"""The controls with which a visitor says how one file is to be read."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from kmeot_core import InputError, Table
from kmeot_core.reading.cells.columns import Columns
from kmeot_core.reading.formats.separators import SEPARATORS

from .draft import Draft, later
from .lifecycle import uploader_key

_HEADERS = {None: "Detect", True: "Names", False: "Data"}
_DECIMALS = {None: "Detect", ".": "Point", ",": "Comma"}
_SEPARATORS = {None: "Detect"} | {each: name.capitalize() for each, name in SEPARATORS.items()}
_ENCODINGS = {
    None: "Detect",
    "utf-8": "UTF-8",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
}


def _take_choice(draft: Draft, role: str, name: str, key: str, options: list[Any] | None) -> None:
    """Keep what a widget was set to. A menu's value is a position among its `options`."""
    value = st.session_state[key]
    draft.set(role, **{name: (value or None) if options is None else options[value]})


class TableForm:
    def __init__(self, draft: Draft, role: str) -> None:
        self.draft, self.role = draft, role
        self.chosen = draft.chosen[role]
        self.options = self.chosen.options

    def _bound(self, name: str, options: list[Any] | None = None, guess: str = "") -> Any:
        """Return the keywords by which a widget sets the choice of this name."""
        key = f"{self.role}-{name}-{self.draft.revision}{guess}"
        return {"key": key, "on_change": later(_take_choice, self.role, name, key, options)}

    def _menu(self, label: str, name: str, texts: Mapping[Any, str]) -> None:
        # The options are positions, since Streamlit reads None as no choice and merges equal texts.
        values, now = list(texts), self.options.get(name)
        st.selectbox(
            label,
            range(len(values)),
            values.index(now) if now in values else 0,
            format_func=lambda position: texts[values[position]],
            width=150,
            # The browser remembers a choice by its text, so a new guess needs a new menu.
            **self._bound(name, values, guess=texts[values[0]]),
        )

    def _switch(self, label: str, name: str, about: str) -> None:
        st.toggle(label, self.options.get(name, False), help=about, **self._bound(name))

    def _several(self, label: str, name: str, names: list[str], placeholder: str) -> None:
        now = [each for each in names if each in self.options.get(name, ())]
        st.multiselect(label, names, now, placeholder=placeholder, **self._bound(name))

    def show(self, columns: Columns | None, table: Table | None) -> None:
        """Show the controls, given what was read of the file, or None where that failed."""
        if columns is not None:
            self._roles(columns.names, table)
        self._layout()

    def _roles(self, names: list[str], table: Table | None) -> None:
        def options(name: str, found: str | None) -> dict[Any, str]:
            is_guess = table is not None and name not in self.options
            guess = f"Detect: {found or 'none'}" if is_guess else "Detect"
            return {None: guess, False: "(none)"} | dict(zip(names, names, strict=True))

        self._several("Coordinates", "coordinates", names, "All other columns of numbers")
        self._several("Leave out", "skip_columns", names, "No column")
        with st.container(horizontal=True):
            self._menu("Labels", "labels", options("labels", table.label_column if table else None))
            self._menu("Id", "ids", options("ids", table.id_column if table else None))
            self._menu(
                "Weights", "weights", {None: "All equal"} | dict(zip(names, names, strict=True))
            )
        self._switch("Skip incomplete rows", "skip_missing", "Those with an empty cell, NA or ?.")
        self._labels_file()

    def _labels_file(self) -> None:
        role = self.role
        if file := self.options.get("labels_file"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"Labels from {file.name}")
                remove = later(Draft.set, role, labels_file=None)
                st.button("Remove", f"{role}-unlabel", type="tertiary", on_click=remove)
            return
        st.file_uploader(
            "Labels in a file of their own",
            key=uploader_key(f"{role}-labels-file"),
            help="One label for each row, or else ids and labels in two columns.",
        )

    def _layout(self) -> None:
        try:
            parts = self.chosen.file.parts
        except InputError:
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if len(parts) > 1:
                self._menu(
                    "Sheet or variable", "part", {None: "Detect"} | {each: each for each in parts}
                )
            self._menu("First row", "header", _HEADERS)
            self._menu("Decimal mark", "decimal", _DECIMALS)
            if not parts:
                self._menu("Separator", "separator", _SEPARATORS)
                self._menu("Encoding", "encoding", _ENCODINGS)
            self._switch("Transpose", "transpose", "One point a column.")
