"""The layout of a lesson's controls and panels."""

from ..engine.layout import (
    EXPORT,
    PRESENT,
    Box,
    Button,
    Controls,
    Layout,
    Link,
    Part,
    Place,
    Tools,
    titled,
)
from ..menu import title_of
from .lesson import Lesson


def lesson_layout(lesson: Lesson) -> Layout:
    link = Link(f"Open in {title_of(lesson.page.name)} →")
    actions: list[Part] = [Tools("undo"), Button("Start again", "reset"), PRESENT, EXPORT, link]
    stage: list[Part] = [Box("stack above", titled(*lesson.above))] if lesson.above else []
    stage.append(Box("row", [Box("stack", titled(*column)) for column in lesson.columns]))
    return Layout(
        lesson.page,
        head=[],
        rail=[Controls(lesson.controls), Box("actions", actions)],
        stage=[*stage, Box("keys", [*map(Place, lesson.keys)]), *titled(*lesson.below)],
    )
