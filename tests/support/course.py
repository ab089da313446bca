"""Goes through a lesson's text, and ticks off each statement that its figure bears out."""

import re

from kmeot_ui.course import lesson_files, read_lesson
from kmeot_ui.engine.workbench import Workbench

_NUMBER = r"\d|\b(three|four|five|six|seven|eight|nine|ten|twice|half|halve|fifth)\b"


class Marking:
    def __init__(self, number):
        self.lesson = lesson = read_lesson(list(lesson_files().values())[number - 1])
        asked = (f"{each.ask} {each.hint} {each.why}" for each in lesson.questions)
        plain = re.sub(r"\[(.*?)\]\(#.*?\)", r"\1", f"{lesson.claim}. {lesson.text}")
        self.to_try = " ".join(plain.partition("**Try:**")[2].split())
        self.text = " ".join(" ".join([plain, *asked]).split())
        self.unanswered = list(lesson.questions)
        self.bench = Workbench()
        self.bench.on_screen = frozenset([*lesson.panels, *lesson.keys])

    def frame(self, *steps, **changes):
        """After steps and changes that the lesson's own figure allows."""
        lesson = self.lesson
        assert changes.keys() <= set(lesson.controls)
        values = lesson.values | {n: lesson.page.settings[n].parse(v) for n, v in changes.items()}
        if steps:
            values["edits"] = "*".join(filter(None, [values["edits"], *steps]))
        frame = lesson.page.frame(values, self.bench)
        assert (frame.refusal, frame.notices) == (None, [])
        assert all(frame.items[name] is not None for name in self.bench.on_screen)
        return frame

    def says(self, words, is_true=True):
        """Numbers that come from a result are written into `words`."""
        assert words in self.text
        assert is_true, words
        self.text, self.to_try = (each.replace(words, "✓", 1) for each in (self.text, self.to_try))

    def answer(self, answer):
        """To the next question."""
        question = self.unanswered.pop(0)
        assert question.hint and question.why
        if question.choices:
            assert answer == question.answer
        else:
            assert abs(answer - question.answer) <= question.within

    def what_is_left(self):
        """Numbers, sentences under Try, and questions that nothing has checked."""
        sentences = re.split(r"(?<=[.?]) ", self.text)
        numbers = [each for each in sentences if re.search(_NUMBER, each)]
        untried = [each for each in re.split(r"(?<=[.?]) ", self.to_try) if "✓" not in each]
        return [*numbers, *untried, *self.unanswered]
