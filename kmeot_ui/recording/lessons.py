"""The controls and the grid of a lesson's recording."""

from ..course import Lesson
from ..course.layout import lesson_layout
from ..engine.settings import Slider, Values
from ..engine.workbench import Upload
from .grid import MOVES, Grid, Kept, grid_of


def all_controls(lesson: Lesson) -> Kept:
    """Return a lesson's controls to keep. If it has none and is played by hand, keep its moves."""
    names = lesson.controls or ((MOVES,) if lesson.page.moves else ())
    return dict.fromkeys(names, ())


def lesson_grid(
    lesson: Lesson, values: Values, kept: Kept, upload: Upload | None = None, *, quick: bool = False
) -> Grid:
    """Return a lesson's grid.

    Wherever its sliders stand now, their stops include the values with which the lesson opens and
    those that its text asks for.
    """
    wanted = {name: list(kept[name] or lesson.recorded.get(name, ())) for name in kept}
    for name, listed in wanted.items():
        is_slider = isinstance(lesson.page.settings[name], Slider)
        if is_slider and lesson.values[name] is not None:
            listed.append(lesson.values[name])
    return grid_of(lesson_layout(lesson), values, wanted, upload, quick=quick)
