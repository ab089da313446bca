"""The Semi-discrete page's numbers, its colours and its script."""

import re

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

from kmeot_ui.views.semi_discrete.page import SEMI_DISCRETE
from kmeot_ui.views.semi_discrete.scenes import soft_cells_scene

from course import layer, numbers_in

GRID = (np.indices((80, 80)).reshape(2, -1).T + 0.5) / 80


@pytest.mark.parametrize("targets", SEMI_DISCRETE.settings["targets"].options)
def test_the_last_step_is_optimal_and_kme_costs_more(targets, capsys):
    frame = SEMI_DISCRETE.frame({"targets": targets, "sigma": 0.15})
    problem = frame.data.problem
    least = ot.emd2([], problem.target_weights, ot.dist(GRID, problem.target))
    exact, soft = (numbers_in(frame.items[name].remark)[0] for name in ("cells", "kme-cells"))
    assert exact == pytest.approx(least, abs=1e-3)
    assert numbers_in(frame.items["finding"].text)[0] == pytest.approx(
        100 * (soft / least - 1), abs=1.5
    )
    exec(SEMI_DISCRETE.exports(frame).script, {})
    for line, panel in zip(
        capsys.readouterr().out.splitlines(), ("masses", "kme-masses"), strict=True
    ):
        drawn = layer(frame, panel, "gets").end[:, 1]
        assert_allclose(numbers_in(line), drawn, atol=2e-3)
        assert_allclose(drawn, problem.target_weights, atol=2e-3)


@pytest.mark.parametrize("step", [0, 1, 4])
def test_the_target_that_is_named_gains_the_most_potential(step):
    now, later = (SEMI_DISCRETE.frame({"ascent": each}) for each in (step, step + 1))
    before, after = (
        [row["potential"] for row in each.tables["targets"]()] for each in (now, later)
    )
    named = re.match(r"\w", now.items["finding"].lead)[0]
    assert named == "ABCDE"[np.subtract(after, before).argmax()]


def test_a_soft_cells_colour_counts_by_its_share_whatever_lies_over_it():
    shares = np.random.default_rng(0).dirichlet(np.ones(4), (3, 3))
    seen = np.zeros_like(shares)
    for place, raster in enumerate(soft_cells_scene(shares, np.zeros((4, 2)), 0).layers[:4]):
        seen *= 1 - raster.levels[..., None] / 255
        seen[..., place] = raster.levels / 255
    assert_allclose(seen / seen.sum(axis=2, keepdims=True), shares, atol=0.01)
