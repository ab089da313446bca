"""The marking of a lesson lets nothing false or unchecked through, and allows other wording."""

from dataclasses import replace

import numpy as np
import pytest

from course import Marking


def marking(text="**Try:** look.", **question):
    """Of the first lesson, with this text and with one question that has these fields."""
    lesson = Marking.of_number(1).lesson
    asked = replace(lesson.questions[0], ask="Which?", hint="Look.", why="So.", **question)
    return Marking(replace(lesson, questions=[asked] if question else []), text)


@pytest.mark.parametrize("check", [[False], (each for each in [False]), np.array([True]), 1, "no"])
def test_only_a_boolean_passes_for_a_check(check):
    with pytest.raises(TypeError):
        marking().says("look", check)
    with pytest.raises(TypeError):
        marking(choices=("Yes", "No"), answer="Yes").yes_or_no(check)


def test_a_statement_needs_a_check_or_a_result():
    with pytest.raises(AssertionError):
        marking().says("look", np.False_)
    with pytest.raises(TypeError):
        marking().gives("look")
    with pytest.raises(TypeError):
        marking().gives("look", 3)


@pytest.mark.parametrize(
    "text", ["type 2 for σ. The error falls to 0.5.", "widen σ to 2! Errors? The Error is 0.5."]
)
def test_the_same_facts_pass_in_other_words(text):
    lesson = marking(f"{text}\n\n**Try:** look.")
    lesson.gives("σ=2 … error … {}", 0.5)
    assert lesson.what_is_left() == ["look."]


@pytest.mark.parametrize("told", ["is 15", "is 5.5", "is 0.5", "is −5", "is 3, not 5", "\n\n5"])
def test_a_result_matches_no_other_number(told):
    with pytest.raises(AssertionError):
        marking(f"The error {told}.").gives("error … {}", 5)


def test_words_tick_off_only_one_place():
    lesson = marking("Three dots move.\n\n**Try:** watch the dots.\n\n**Try live:** drag one.")
    lesson.says("dots", True)
    assert len(lesson.what_is_left()) == 3


@pytest.mark.parametrize(
    "verdicts",
    [
        {"left": False, "right": True},
        {"left": True, "right": True},
        {"left": False, "right": False},
        {"left": True},
        {"part": True, "right": False},
    ],
)
def test_every_choice_is_judged_and_only_the_key_is_true(verdicts):
    question = {"choices": ("The left part", "The right part"), "answer": "The left part"}
    marking(**question).choose({"left": True, "right": False})
    with pytest.raises(AssertionError):
        marking(**question).choose(verdicts)


def test_a_key_cannot_hide_in_the_students_tolerance():
    marking(answer=3.4, within=0.1).answer(3.43)
    with pytest.raises(AssertionError):
        marking(answer=3.5, within=0.1).answer(3.43)
