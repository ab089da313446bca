import streamlit as st

from kmeot_core import InputError
from kmeot_ui.board import Box, Controls, Link, Panel, Part, Plot, Text, board
from kmeot_ui.lessons import lesson_files, read_lesson
from kmeot_ui.plain_text import say


def place(name: str) -> Part:
    group, _, kind = name.rpartition("-")
    if kind in ("readout", "formula", "effect", "verdict", "findings", "legend"):
        return Text(name)
    if kind in ("chart", "curve", "sankey"):
        return Plot(name)
    return Panel(name, group if kind in ("arrows", "plan") else "", True, kind == "arrows")


files = lesson_files()
names, asked = list(files), st.query_params.get("lesson")
if asked is not None and asked not in files:
    say(f"There is no lesson “{asked[:40]}”, so this is the first.", "notice")
words, figure = st.columns([3, 8], gap="medium")
name = words.selectbox(
    "Lesson",
    names,
    names.index(asked) if asked in names else 0,
    format_func=lambda stem: (
        stem.replace("-", ". ", 1).replace("-", " ") if stem[0].isdigit() else stem
    ),
    key="lesson-chooser",
    label_visibility="collapsed",
)
st.query_params["lesson"] = name
try:
    lesson = read_lesson(files[name])
except InputError as error:
    say(str(error), "notice")
    st.stop()
words.subheader(lesson.claim, anchor=False)
words.markdown(lesson.text)
with figure:
    board(
        lesson.page,
        rail=[Controls(lesson.controls), Link(f"Open in {lesson.page.name.capitalize()} →")],
        stage=[
            Box("row", [Box("step", [place(each) for each in column]) for column in lesson.columns])
        ],
        preset=(name, lesson.values),
    )
