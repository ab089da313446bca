from urllib.parse import urlencode

import streamlit as st

from kmeot_core import InputError
from kmeot_ui.course import read_lesson, shelf
from kmeot_ui.course.contents import contents_html, thumbnails
from kmeot_ui.course.layout import lesson_layout
from kmeot_ui.course.shown import quiz_data, steps_data, words_of
from kmeot_ui.course.spelling import unknown
from kmeot_ui.drawing.wire import encode
from kmeot_ui.stored.sharing import Opened
from kmeot_ui.web.board import board
from kmeot_ui.web.component import mount
from kmeot_ui.web.plain_text import say


def show_contents() -> None:
    html = contents_html(lambda name: f"?{urlencode({'lesson': name})}")
    mount("course/words.js", "course-contents", {"html": html})
    # The pictures must be solved once, so they follow the words.
    mount("course/contents.js", "course-thumbnails", encode(thumbnails()))


def show_lesson(name: str, notices: list[str]) -> None:
    with st.container(key="lesson"):
        parts = ("steps", "words", "figure", "quiz")
        steps, words, picture, quiz = (st.container(key=f"lesson-{part}") for part in parts)
    with steps:
        mount("course/steps.js", "course-steps", steps_data(name))
    with words:
        for notice in filter(None, notices):
            say(notice, "notice")
        try:
            lesson = read_lesson(files[name])
        except InputError as error:
            return say(str(error), "notice")
        mount("course/words.js", "course-words", {"html": words_of(lesson)})
    with picture:
        board(lesson_layout(lesson), name, Opened(lesson.values, lesson.notices))
    with quiz:
        mount("course/quiz.js", f"course-quiz-{name}", quiz_data(name, lesson))


files, fault = shelf.lesson_files(), shelf.fault_of_the_folder()
first = next(iter(files))
asked = shelf.present_name(st.query_params.get("lesson", first))
if asked in files:
    show_lesson(asked, [fault])
elif asked == shelf.CONTENTS:
    show_contents()
else:
    show_lesson(first, [fault, f"{unknown('lesson', asked, files)} You see the first."])
