"""Goes through a lesson's opening, and ticks off each statement that its figure bears out.

A statement is named by its numbers and a key word or two, so that it can be reworded. Between
them, " … " stands for any words of one paragraph that hold no unchecked digit. "σ=2" stands for
the name and the value in either order, as in "type 2 for σ" or "widen σ to 2".
"""

import re

import numpy as np

from kmeot_ui.course import lesson_files, read_lesson
from kmeot_ui.course.head import head_and_body
from kmeot_ui.drawing.items import Absent, Refusal
from kmeot_ui.engine.workbench import Workbench

_NUMBER = r"\d|\b(three|four|five|six|seven|eight|nine|ten|twice|half|halve|fifth)\b"
_TICK = "✓"


def markdown_of(name):
    """A lesson's heading and text, as they were written."""
    return head_and_body(lesson_files()[name], [])[1].strip()


def layer(frame, panel, name):
    return next(each for each in frame.items[panel].layers if getattr(each, "name", "") == name)


def numbers_in(text):
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", text)]


def error(moved, truth):
    return ((moved - truth) ** 2).sum(axis=1).mean()


def off_centre(solution):
    """How far the arrows end from the targets' mean, as a share of how far the targets lie."""
    target = solution.problem.target
    middle = target.mean(axis=0)
    return np.sqrt(error(solution.transported, middle) / error(target, middle))


def _whole(words):
    """A group that matches no part of a longer word or number. A lone letter keeps its case."""
    pattern = re.sub(r"[A-Za-z]{2,}", r"(?i:\g<0>)", re.escape(words))
    return rf"(?<![\w.−])({pattern})(?!\w|\.\d)"


def _pattern(words):
    def piece(text):
        if setting := re.fullmatch(r"(\w+)=(\S+)", text):
            name, value = map(_whole, setting.groups())
            return rf"(?:{name}\D{{1,12}}?{value}|{value}\D{{1,12}}?{name})"
        return _whole(text)

    # Inside a lookahead, matches may overlap.
    return "(?=" + r"\D*?".join(map(piece, words.split(" … "))) + ")"


def _pieces(match):
    return [span for span in match.regs[1:] if span[0] >= 0]


def _truth(given):
    """A list, a generator or a number would be true whatever the figure showed."""
    if not isinstance(given, bool | np.bool_):
        raise TypeError(f"A check must be True or False, and not {given!r}.")
    return bool(given)


def _sentences(paragraphs):
    return [each for text in paragraphs for each in re.split(r"(?<=[.?!]) ", text)]


class Marking:
    def __init__(self, lesson, markdown):
        self.lesson = lesson
        plain = re.sub(r"\[(.*?)\]\(#.*?\)", r"\1", markdown.partition("\n:::")[0])
        plain = re.sub(r"\$.*?\$", "", plain)
        told, _, to_try = (re.split(r"\n\s*\n", each) for each in plain.partition("**Try:**"))
        asked = [f"{each.ask} {each.hint} {each.why}" for each in lesson.questions]
        asked = [re.sub("<math.*?</math>", "", each) for each in asked]
        self.paragraphs = [" ".join(each.split()) for each in [*told, *to_try, *asked]]
        self.to_try = slice(len(told), len(told) + len(to_try))
        self.unanswered = list(lesson.questions)
        self.bench = Workbench()
        self.bench.on_screen = frozenset([*lesson.panels, *lesson.keys])

    @classmethod
    def of_number(cls, number):
        name, path = list(lesson_files().items())[number - 1]
        return cls(read_lesson(path), markdown_of(name))

    def frame(self, *steps, **changes):
        """After steps and changes that the lesson's own figure allows."""
        lesson = self.lesson
        assert changes.keys() <= set(lesson.controls)
        values = lesson.values | {n: lesson.page.settings[n].parse(v) for n, v in changes.items()}
        if steps:
            values["edits"] = "*".join(filter(None, [values["edits"], *steps]))
        frame = lesson.page.frame(values, self.bench)
        assert (frame.refusal, frame.notices) == (None, [])
        for name in self.bench.on_screen:
            assert not isinstance(frame.items[name], Absent | Refusal | None), name
        return frame

    def says(self, words, is_true):
        """Ticks off a statement, which `is_true` must bear out."""
        assert _truth(is_true), f"The figure does not bear out “{words}”."
        self._tick(words)

    def gives(self, words, *results):
        """Ticks off a statement of results, each of which is written into one {} of `words`."""
        if not 0 < len(results) == words.count("{"):
            raise TypeError(f"“{words}” needs at least one result, and a {{}} for each.")
        self._tick(re.sub(r"-(?=\d)", "−", words.format(*results)))

    def _tick(self, words):
        """Where the words fit in several places, it takes the one where they stand closest."""
        found = [
            (row, _pieces(match))
            for row, text in enumerate(self.paragraphs)
            for match in re.finditer(_pattern(words), text)
        ]
        assert found, f"The lesson does not say “{words}”."
        row, pieces = min(found, key=lambda each: each[1][-1][1] - each[1][0][0])
        for start, end in pieces:
            text = self.paragraphs[row]
            self.paragraphs[row] = text[:start] + _TICK * (end - start) + text[end:]

    def answer(self, result):
        """Answers the next question with a number, which must round to the key."""
        question = self._next_question()
        assert not question.choices
        decimals = len(f"{question.answer:g}".partition(".")[2])
        assert round(result, decimals) == question.answer
        assert abs(result - question.answer) <= question.within + 1e-9

    def choose(self, verdicts):
        """Answers the next question with whether each choice, named by a key word, is true."""
        question, truths = self._next_question(), {}
        for word, is_true in verdicts.items():
            named = [each for each in question.choices if re.search(_whole(word), each)]
            assert len(named) == 1, f"“{word}” must name one of {question.choices}."
            truths[named[0]] = _truth(is_true)
        assert len(truths) == len(verdicts)
        assert truths == {each: each == question.answer for each in question.choices}

    def yes_or_no(self, is_yes):
        self.choose({"Yes": is_yes, "No": not is_yes})

    def _next_question(self):
        question = self.unanswered.pop(0)
        assert question.hint and question.why
        return question

    def what_is_left(self):
        """Numbers, sentences under Try, and questions that nothing has checked."""
        numbers = [each for each in _sentences(self.paragraphs) if re.search(_NUMBER, each, re.I)]
        untried = [each for each in _sentences(self.paragraphs[self.to_try]) if _TICK not in each]
        return [*numbers, *untried, *self.unanswered]
