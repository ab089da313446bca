"""The course as a whole: its parts, its glossary, its folds, and the solutions to its exercises."""

import re
from pathlib import Path

import pytest

from kmeot_ui.course import lesson_files, read_lesson, shelf
from kmeot_ui.course.contents import thumbnails
from kmeot_ui.course.glossary import glossary

from course import markdown_of

NAMES = list(lesson_files())


def test_every_lesson_is_in_one_part_and_has_a_test():
    numbers = [name.split("-")[0] for name in NAMES]
    assert numbers == [str(number) for number in range(1, len(NAMES) + 1)]
    assert [name for part in shelf.parts() for name in part.lessons] == NAMES
    assert [part.title for part in shelf.parts()] == [p["title"] for p in shelf.syllabus()["parts"]]
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_part_*"))
    assert set(re.findall(r"def test_(\d+)_", tests)) == set(numbers)


def test_the_lessons_use_the_whole_glossary_and_have_no_mistakes():
    linked = set()
    for lesson in map(read_lesson, lesson_files().values()):
        assert (lesson.notices, lesson.text_html.count("<strong>Try:</strong>")) == ([], 1)
        assert len(lesson.questions) in (1, 2)
        folds = re.findall("<summary>(.*?)</summary>", lesson.text_html)
        assert folds == ["In the textbooks", "Exercise", "Solution"]
        linked |= set(re.findall(r'href="#(.*?)"', lesson.text_html))
    assert linked == {term.anchor for term in glossary()}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_a_solution_prints_what_its_lesson_says(name, capsys):
    given, solution, printed = re.findall(r"```\w+\n(.*?)```", markdown_of(name), re.DOTALL)
    exec(given + solution, {})
    assert capsys.readouterr().out == printed


def test_every_lesson_has_a_small_picture():
    scenes = thumbnails()["scenes"]
    assert [name for name in NAMES if not scenes[name].layers] == []
