"""Each lesson's claim, on that lesson's own settings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kmeot_core import InputError
from kmeot_core.solution import map_error
from kmeot_ui.views.lessons import lesson_files, read_lesson

LESSONS = {int(name[0]): read_lesson(path) for name, path in lesson_files().items()}


def frame_of(number, **changes):
    lesson = LESSONS[number]
    frame = lesson.page.frame(lesson.values | changes)
    assert {name for column in lesson.columns for name in column} <= frame.items.keys()
    return frame


def along(number, method, name, factors):
    default = frame_of(number).values[name]
    return [frame_of(number, **{name: default * factor}).solutions[method] for factor in factors]


def increasing(numbers):
    return bool((np.diff(list(numbers)) > 0).all())


def test_1_a_plan_is_a_table_with_the_right_sums():
    exact, smooth = (frame_of(1).solutions[name] for name in ("emd", "sinkhorn"))
    for plan in (exact.plan, smooth.plan):
        assert_allclose([plan.sum(axis=0), plan.sum(axis=1)], np.full((2, 5), 0.2))
    assert np.count_nonzero(exact.plan) == 5
    assert smooth.transport_cost > exact.transport_cost
    assert smooth.spread > 1.5


def test_2_emd_moves_points_that_need_not_move():
    def errors(**changes):
        frame = frame_of(2, **changes)
        assert_allclose(frame.clouds.truth, frame.clouds.problem.source)
        return [
            map_error(frame.solutions[n].transported, frame.clouds.truth)
            for n in ("emd", "sinkhorn")
        ]

    emd, sinkhorn = errors()
    assert emd > max(sinkhorn, 0.05)
    assert errors(size=400)[0] < emd


def test_3_epsilon_blurs_and_shrinks_and_steps_converge():
    solutions = along(3, "sinkhorn", "epsilon", (0.1, 1, 10, 100))
    assert increasing(each.spread for each in solutions)
    assert increasing(-each.transported.var(axis=0).sum() for each in solutions)
    assert increasing(
        -each.marginal_error for each in along(3, "truncated", "steps", (1, 2, 10, 60))
    )
    sharp, usual = (frame_of(3, steps=20, epsilon=e).solutions["truncated"] for e in (0.03, 0.25))
    assert sharp.marginal_error > usual.marginal_error


def test_4_sigma_spreads_the_plan():
    solutions = along(4, "kme-full", "sigma", (0.126, 0.5, 1, 3, 31))
    assert increasing(each.spread for each in solutions)
    assert solutions[0].spread < 2
    assert solutions[-1].transported.std(axis=0).max() < 0.15


def test_5_low_penalties_drop_the_outliers():
    frame = frame_of(5)
    dropped = frame.solutions["kme-separable"].unmapped
    assert dropped[:5].all()
    assert dropped[5:].any()
    assert not frame.solutions["emd"].unmapped.any()
    low, high = (frame_of(5, lam=lam).solutions["kme-separable"] for lam in (100, 200))
    assert (low.unmapped.any(), high.unmapped.any()) == (True, False)


def test_6_the_cones_spread_the_plan():
    sparse, full = (frame_of(6).solutions[f"kme-{form}"] for form in ("simplified", "full"))
    assert full.spread > 3 * sparse.spread
    assert sparse.objective < full.objective
    assert (sparse.plan > 1e-6).sum() < 200
    assert sparse.unmapped.sum() < along(6, "kme-simplified", "sigma", [3])[0].unmapped.sum()


def test_7_kme_beats_emd_in_high_dimension_by_shrinking():
    for point in ((100, 100), (100, 1000)):
        trials = frame_of(7).trials[point]
        error = {name: np.mean([trial[name].in_sample for trial in trials]) for name in trials[0]}
        assert error["still"] < min(error["kme"], error["sinkhorn"])
        assert max(error["kme"], error["sinkhorn"]) < error["emd"]
        assert all(
            trial["kme"].variance < 0.8 and np.isfinite(trial["kme"].out_of_sample)
            for trial in trials
        )


def test_8_classes_stay_together_until_ninety_degrees():
    def accuracy(name, **changes):
        return frame_of(8, **changes).scores[name].accuracy

    assert accuracy("hot") > 0.98 > 0.85 > accuracy("emd")
    assert accuracy("hot", angle=110) < 0.05
    assert np.ptp([accuracy("hot", angle=90, seed=seed) for seed in range(6)]) > 0.8


def test_a_teacher_adds_a_lesson_without_code(tmp_path, monkeypatch):
    monkeypatch.setenv("KMEOT_LESSONS", str(tmp_path))
    head = '+++\npage = "transport"\ncontrols = ["sigma"]\ncolumns = [["kme-plan"]]\n'
    (tmp_path / "mine.md").write_text(head + "[settings]\nsize = 12\n+++\n# My claim\nWords.")
    lesson = read_lesson(lesson_files()["mine"])
    assert (lesson.claim, lesson.text, lesson.values["size"]) == ("My claim", "Words.", 12)
    for content, message in (
        (head, r"\+\+\+"),
        (head + "[settings]\nsise = 1\n+++", "no setting sise"),
    ):
        (tmp_path / "mine.md").write_text(content)
        with pytest.raises(InputError, match=message):
            read_lesson(tmp_path / "mine.md")
