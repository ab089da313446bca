"""A lesson's formulas, folds and pictures, and what stays plain text."""

import re
from base64 import b64decode
from html import unescape
from html.parser import HTMLParser

import pytest
from PIL import Image

from kmeot_ui.course import read_lesson
from kmeot_ui.course.glossary import glossary
from kmeot_ui.drawing.formulas import typeset

HEAD = '+++\npage = "by-hand"\ncontrols = []\ncolumns = []\n{}\n+++\n# A claim\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lessons" / "figures").mkdir(parents=True)
    return tmp_path / "lessons"


@pytest.fixture
def read(folder):
    def read_text(text="", ask=None):
        question = "" if ask is None else f"[[questions]]\nask = {ask}\nanswer = 1"
        (folder / "mine.md").write_text(HEAD.format(question) + text, encoding="utf-8")
        return read_lesson(folder / "mine.md")

    return read_text


def text_of(html):
    return unescape(re.sub("<.*?>", "", html)).strip()


@pytest.mark.parametrize(
    "form",
    [
        "${}$",
        "$ {} $",
        "$${}$$",
        "So\n$$\n{}\n$$",
        r"\({}\)",
        r"\[{}\]",
        "- ${}$",
        "| ${}$ |\n| - |",
        "::: ${}$\n:::",
    ],
)
def test_markdown_does_not_touch_a_formula(read, form):
    lesson = read(form.format(r"\|x\|_1 * \{a_1\} * b"))
    [formula] = re.findall("<math.*?</math>", lesson.text_html)
    assert (text_of(formula), lesson.notices) == ("‖x‖1∗{a1}∗b", [])


def test_macros_and_equation_numbers_carry_on_through_a_lesson(read):
    equation = r"\begin{equation}\ww\end{equation}"
    lesson = read(rf"$\newcommand{{\ww}}{{W_2}}$ {equation}" + f"\n\n{equation}")
    assert (text_of(lesson.text_html).split(), lesson.notices) == (["W2(1)", "W2(2)"], [])
    assert read(r"$\ww$").notices


@pytest.mark.parametrize(
    ("written", "shown"),
    [("$5 or $6", "$5 or $6"), (r"\$x\$", "$x$"), (r"\[1\] Monge", "[1] Monge"), ("`$x$`", "$x$")],
)
def test_what_only_looks_like_a_formula_stays_text(read, written, shown):
    lesson = read(written)
    assert (text_of(lesson.text_html), lesson.notices) == (shown, [])


@pytest.mark.parametrize("tex", [r"\nu", r"\tau + \beta", r"\frac{\rho}{2}", r"\sigma", r"\|x\|"])
@pytest.mark.parametrize("quotes", ['"', '"""'])
def test_a_formula_between_double_quotes_is_shown_as_meant_with_the_cure(read, tex, quotes):
    meant, slipped = read(ask=f"'${tex}$?'"), read(ask=f"{quotes}${tex}$?{quotes}")
    doubled = read(ask=f"{quotes}${tex}$?{quotes}".replace("\\", "\\\\"))
    assert meant.questions == slipped.questions == doubled.questions
    assert meant.notices == doubled.notices == []
    assert "Use single ones" in slipped.notices[0]


def test_a_question_keeps_its_escapes_and_its_stars_outside_formulas(read):
    lesson = read(ask=r'"Is 2*3*4 $5?\nOr $6, for $\u03c3$?"  # "$\nu$"')
    assert (text_of(lesson.questions[0].ask), lesson.notices) == ("Is 2*3*4 $5?\nOr $6, for σ?", [])


def test_no_text_becomes_an_element_of_its_own_choosing(read):
    markup = '"></script><img src=x onerror=f()>'
    forms = ["{}", "::: {}\n:::", r"$\text{{{}}}$", "${}^$", "![{}](a.png)", "```{}\n```"]
    text = "\n\n".join(form.format(markup) for form in forms) + "\n\n[a](javascript:f())"
    lesson, found = read(text, ask=f"'{markup}'"), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *dict(attributes)])
    parser.feed(lesson.text_html + lesson.questions[0].ask)
    assert "details" in found
    assert not {"script", "img", "a", "onerror"} & set(found)


@pytest.mark.parametrize(
    ("name", "written", "kind"),
    [
        ("a.png", "a.png", "png"),
        ("figures/é b.JPG", "<./figures/é b.JPG>", "jpeg"),
        ("figures/c.webp", r"figures\c.webp", "webp"),
    ],
)
def test_a_picture_beside_the_lesson_is_embedded(read, folder, name, written, kind):
    Image.new("RGB", (3, 2)).save(folder / name)
    lesson = read(f"![A *plot*]({written})")
    found = re.search(r'<img src="data:image/(\w+);base64,(.*?)" alt="A plot">', lesson.text_html)
    assert (found[1], b64decode(found[2])) == (kind, (folder / name).read_bytes())


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("../outside.png", "outside"),
        ("figures/%2E%2E/%2E%2E/outside.png", "outside"),
        ("link.png", "outside"),
        ("{}/outside.png", "outside"),
        ("http://127.0.0.1:9/a.png", "outside"),
        ("plots.png", "The nearest file is “plot.png”"),
        ("plot.png", "cannot be read"),
        ("mine.md", "cannot be read"),
        ("a%00.png", "“a"),
        ("large.svg", "over 5 MB"),
    ],
)
def test_any_other_picture_is_named_and_not_read(read, folder, written, cause):
    Image.new("RGB", (3, 2)).save(folder.parent / "outside.png")
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    (folder / "plot.png").write_text("No picture.")
    (folder / "large.svg").write_bytes(bytes(5_000_001))
    lesson = read(f"![A plot]({written.format(folder.parent)})")
    assert cause in lesson.notices[0]
    assert "<img" not in lesson.text_html
    assert text_of(lesson.text_html) == "A plot"


def test_the_glossary_is_typeset_and_a_slip_in_our_own_formulas_is_an_error():
    assert not any("$" in term.meaning for term in glossary())
    assert "log" in text_of(next(term.meaning for term in glossary() if term.anchor == "kl"))
    with pytest.raises(ValueError, match="alpah"):
        typeset(r"$\alpah$")
