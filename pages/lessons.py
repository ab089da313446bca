import streamlit as st

from kmeot_core import InputError
from kmeot_ui.drawing.wire import encode
from kmeot_ui.engine.layout import PRESENT, Box, Button, Controls, Link, Part, Place, Tools, titled
from kmeot_ui.views import pages
from kmeot_ui.views.lessons import Lesson, read_lesson, shelf
from kmeot_ui.views.lessons.glossary import glossary
from kmeot_ui.views.lessons.spelling import unknown
from kmeot_ui.web.board import board
from kmeot_ui.web.component import mount
from kmeot_ui.web.plain_text import say
from kmeot_ui.web.sharing import Opened


def chosen(names: list[str]) -> str:
    asked = st.query_params.get("lesson", names[0])
    for name in (asked, shelf.FORMER_NAMES.get(asked)):
        if name in names:
            return name
    say(f"{unknown('lesson', asked, names)} You see the first.", "notice")
    return names[0]


def figure(name: str, lesson: Lesson) -> None:
    link = Link(f"Open in {pages.title_of(lesson.page.name)} →")
    actions: list[Part] = [Tools("undo"), Button("Start again", "reset"), PRESENT, link]
    stage: list[Part] = [Box("stack above", titled(*lesson.above))] if lesson.above else []
    stage.append(Box("row", [Box("stack", titled(*column)) for column in lesson.columns]))
    board(
        lesson.page,
        head=[],
        rail=[Controls(lesson.controls), Box("actions", actions)],
        stage=[*stage, *map(Place, lesson.keys), *titled(*lesson.below)],
        preset=(name, Opened(lesson.values, lesson.notices)),
    )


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
    figure(name, lesson)
with quiz:
    following = next(iter(contents[list(files).index(name) + 1 :]), None)
    asked = {"lesson": name, "questions": encode(lesson.questions), "next": following}
    mount("course/quiz.js", f"course-quiz-{name}", asked)
