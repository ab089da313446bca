import streamlit as st

from kmeot_core import InputError
from kmeot_ui.engine.layout import PRESENT, Box, Controls, Link, Place, titled
from kmeot_ui.views.lessons import keys_for, lesson_files, read_lesson
from kmeot_ui.web.board import board
from kmeot_ui.web.plain_text import say
from kmeot_ui.web.sharing import Opened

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
columns = [Box("stack", titled(*column)) for column in lesson.columns]
with figure:
    board(
        lesson.page,
        head=[],
        rail=[
            Controls(lesson.controls),
            Box("actions", [Link(f"Open in {lesson.page.name.capitalize()} →"), PRESENT]),
        ],
        stage=[Box("row", columns), *map(Place, keys_for(lesson))],
        preset=(name, Opened(lesson.values, lesson.notices)),
    )
