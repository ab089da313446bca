"""The controls with which a visitor cuts one file into a source and a target."""

from typing import Any

import numpy as np
import streamlit as st

from kmeot_core.reading.cells.columns import Columns
from kmeot_core.reading.split import Split

from .draft import Draft, later

_MOST_VALUES, _FEW_VALUES = 200, 6


def split_form(draft: Draft, columns: Columns) -> None:
    split = draft.chosen["source"].options.get("split")
    column, key = columns.find(split[0]) if split else None, f"split-{draft.revision}"
    st.selectbox(
        "Or split the source's file by one of its columns",
        columns.names,
        column,
        placeholder="Choose a column, such as site or year",
        key=key,
        on_change=later(_take_column, key),
    )
    if split is None or column is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(split) == 2:
            label = "The source has the rows below"
            st.number_input(label, value=split[1], format="%g", **_bound(draft, 1))
        elif values := columns.commonest(column, _MOST_VALUES):
            spelled = [value.lower() for value in values]
            for position, label in ((1, "The source has"), (2, "The target has")):
                chosen = split[position]
                now = values.index(chosen) if chosen in values else spelled.index(chosen.lower())
                st.selectbox(label, values, now, **_bound(draft, position))
        if column in columns.numeric:
            key = f"threshold-{draft.revision}"
            switch = later(_start_split, split[0], at_threshold=len(split) == 3)
            st.toggle("At a threshold", len(split) == 2, key, on_change=switch)


def _bound(draft: Draft, position: int) -> Any:
    key = f"split-part-{position}-{draft.revision}"
    return {"key": key, "on_change": later(_take_part, position, key)}


def _take_part(draft: Draft, position: int, key: str) -> None:
    parts = list(draft.chosen["source"].options["split"])
    parts[position] = st.session_state[key]
    draft.set("source", split=tuple(parts))


def _take_column(draft: Draft, key: str) -> None:
    _start_split(draft, st.session_state[key], at_threshold=None)


def _start_split(draft: Draft, name: str | None, at_threshold: bool | None) -> None:
    columns = draft.columns("source", draft.chosen["source"])
    draft.set("source", split=None if name is None else _likely_split(columns, name, at_threshold))
    draft.revision += 1


def _likely_split(columns: Columns, name: str, at_threshold: bool | None) -> Split:
    """Guess a column's split: by its two commonest values, or at the median of many numbers."""
    column = columns.find(name)
    numbers = columns.raw.numbers[:, column]
    distinct = np.unique(numbers[np.isfinite(numbers)])
    if at_threshold is None:
        at_threshold = column in columns.numeric and len(distinct) > _FEW_VALUES
    if at_threshold and len(distinct) > 1:
        return name, float(max(np.nanquantile(numbers, 0.5, method="higher"), distinct[1]))
    values = columns.commonest(column, 2) or [""]
    return name, values[0], values[-1]
