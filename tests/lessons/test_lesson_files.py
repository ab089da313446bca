"""A teacher's lesson files: their order, their addresses, and one clear message for a mistake."""

import pytest
from PIL import Image

from kmeot_core import InputError
from kmeot_ui.course import lesson_files, read_lesson, reference, shelf

GOOD = """+++
page = "transport"
controls = ["sigma"]
columns = [["kme-plan"], ["emd-plan"]]

[settings]
data = "moons"
size = 12

[[questions]]
ask = "Is σ a width?"
choices = ["Yes", "No"]
answer = "Yes"
+++
# My claim
Café, +++ and [[1, 2]].
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "mine.md").write_bytes(text.encode(encoding))
        return read_lesson(tmp_path / "mine.md")

    return read_text


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("\n", "\r\n", "utf-8-sig"),
        ("\n", "\r", "utf-16"),
        ('"transport"', '"Transport"', "utf-8"),
        ('["sigma"]', '"sigma"', "utf-8"),
        ("# My claim", "My claim\n========", "utf-8"),
        ("# My claim", "\n##My claim", "utf-8"),
        ("+++\npage", 'A title\n\n+++\nauthor = "Me"\npage', "utf-8"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_lesson(read, old, new, encoding):
    clean = read(GOOD)
    assert (clean.claim_html, clean.notices) == ("My claim", [])
    assert clean.text_html == "<p>Café, +++ and [[1, 2]].</p>\n"
    assert read(GOOD.replace(old, new), encoding) == clean


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"kme-plan"', '"kme-plna"', "no panel “kme-plna”. The nearest is “kme-plan”."),
        ("[settings]", "[setings]", "no table “setings”. The nearest is “settings”."),
        ("[[questions]]", "[[question]]", "no key “question”. The nearest is “questions”."),
        ('[["kme-plan"], ["emd-plan"]]', '["kme-plan", "emd-plan"]', "“kme-plan” needs brackets"),
        ("[settings]\n", "", "“data” has no effect, since it must stand under [settings]."),
        ('answer = "Yes"', 'answer = "yse"', "no choice “yse”. The nearest is “Yes”."),
        ("choices =", "choises =", "Question 1 is left out. There is no key “choises”."),
        ('choices = ["Yes", "No"]', "", "must be a number without quotes"),
        ("# My claim\n", "", "It has no heading. Begin"),
        ("Café", "[Café](#plna)", "no glossary word “#plna”. The nearest is “#plan”."),
        ("Café", r"$\alpah$", r"The formula “\alpah” cannot be typeset."),
        ("My claim", "$x^$", "The formula “x^” cannot be typeset."),
        ('"Is σ a width?"', r"'$\frac{1}$?'", r"The formula “\frac{1}” cannot be typeset."),
        ("Café", r"$\alpha", r"“$\alpha” has no closing $"),
        ("Café", "![A plot](plot.png)", "“plot.png” is missing. Put it in the lesson's folder."),
        ("Café", "![A plot](my plot.png)", "needs its file's name between < and >"),
        ("Is σ", r"Is $\nu$", r"In line 11, TOML cannot keep the backslash of “\nu”"),
    ],
)
def test_a_lesser_mistake_gives_one_notice_and_the_rest_opens(read, old, new, words):
    lesson = read(GOOD.replace(old, new))
    [notice] = lesson.notices
    assert notice.startswith("mine.md: ")
    assert words in notice
    assert lesson.columns[1] == ["emd-plan"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("+++\npage", "page", "the first is missing"),
        ("+++\n# My", "# My", "the second is missing"),
        ("+++", "---", "both are missing"),
        ('"transport"', '"transprot"', "no page “transprot”. The nearest is “transport”."),
        ('"sigma"', '"sgima"', "no control “sgima”. The nearest is “sigma”."),
        ("size =", "sise =", "no setting “sise”. The nearest is “size”."),
        ('"moons"', '"mons"', "no data called “mons”. The nearest is “moons”."),
        ("= 12", "= 2", "size = “2” is not a whole number from 5 to 1000."),
        ("columns =", "colums =", "no key “colums”. The nearest is “columns”."),
        ('page = "transport"', "", "needs a line for “page”"),
        ("controls =", "[more]\ncontrols =", "“controls” must come before any [table]"),
        ('"moons"', "moons", "line 7"),
    ],
)
def test_a_mistake_that_leaves_nothing_to_show_names_its_cause(read, old, new, words):
    with pytest.raises(InputError) as refusal:
        read(GOOD.replace("+++ and", "and").replace(old, new))
    assert str(refusal.value).startswith("mine.md: ")
    assert words in str(refusal.value)


def test_a_teachers_lessons_follow_the_course_in_the_order_of_their_numbers(tmp_path, monkeypatch):
    monkeypatch.setenv("KMEOT_LESSONS", str(tmp_path))
    assert "no file in that folder ends in .md" in shelf.fault_of_the_folder()
    for name in ("10-Last.md", "9-First.MD", "week 10.md", "Week 2.md", "._9-First.md", "a.txt"):
        (tmp_path / name).touch()
    assert list(lesson_files())[25:] == ["9-First", "10-Last", "Week 2", "week 10"]
    assert shelf.fault_of_the_folder() == ""
    assert shelf.parts()[-1].lessons == list(lesson_files())[25:]


def test_a_teachers_version_of_a_lesson_replaces_it_under_its_former_name(tmp_path, monkeypatch):
    monkeypatch.setenv("KMEOT_LESSONS", str(tmp_path))
    (mine := tmp_path / "7-Reading-a-large-plan.md").touch()
    assert (len(lesson_files()), lesson_files()["6-Reading-a-large-plan"]) == (25, mine)


def test_a_missing_folder_is_named_with_its_nearest_neighbour(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    monkeypatch.setenv("KMEOT_LESSONS", str(tmp_path / "lesons"))
    assert shelf.fault_of_the_folder() == (
        "KMEOT_LESSONS names “lesons”, but there is no such folder. The nearest is “lessons”."
    )
    assert len(lesson_files()) == 25


def test_the_manuals_example_opens(read, tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "sketch.png")
    manual = reference.PATH.with_name("lessons.md").read_text(encoding="utf-8")
    lesson = read(manual.split("```markdown\n")[1].split("```")[0])
    assert (lesson.notices, len(lesson.questions)) == ([], 2)


def test_the_list_of_panels_and_settings_is_up_to_date():
    assert reference.PATH.read_text(encoding="utf-8") == reference.reference()
