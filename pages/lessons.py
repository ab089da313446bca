import streamlit as st

from kmeot_core import InputError
from kmeot_ui.course import read_lesson, shelf
from kmeot_ui.course.glossary import glossary
from kmeot_ui.course.layout import lesson_layout
from kmeot_ui.course.spelling import unknown
from kmeot_ui.drawing.wire import encode
from kmeot_ui.stored.sharing import Opened
from kmeot_ui.web.board import board
from kmeot_ui.web.component import mount
from kmeot_ui.web.plain_text import say


def chosen(names: list[str]) -> str:
    asked = st.query_params.get("lesson", names[0])
    for name in (asked, shelf.FORMER_NAMES.get(asked)):
        if name in names:
            return name
    say(f"{unknown('lesson', asked, names)} You see the first.", "notice")
    return names[0]


files = shelf.lesson_files()
contents = [(name, shelf.title_of(name)) for name in files]
with st.container(key="lesson"):
    parts = ("steps", "words", "figure", "quiz")
    steps, words, picture, quiz = (st.container(key=f"lesson-{part}") for part in parts)
with words:
    if fault := shelf.fault_of_the_folder():
        say(fault, "notice")
    name = chosen(list(files))
with steps:
    about = {"lessons": contents, "current": name, "glossary": encode(glossary())}
    mount("course/steps.js", "course-steps", about)
try:
    lesson = read_lesson(files[name])
except InputError as error:
    with words:
        say(str(error), "notice")
    st.stop()
words.subheader(lesson.claim, anchor=False)
words.markdown(lesson.text)
with picture:
    board(lesson_layout(lesson), name, Opened(lesson.values, lesson.notices))
with quiz:
    following = next(iter(contents[list(files).index(name) + 1 :]), None)
    asked = {
        "lesson": name,
        "questions": encode(lesson.questions),
        "next": following,
        "isAlone": False,
    }
    mount("course/quiz.js", f"course-quiz-{name}", asked)
