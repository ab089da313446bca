"""Matching the methods' smoothing, and what the sweeps offer."""

import pytest

from kmeot_ui.engine.workbench import Pointer, Workbench
from kmeot_ui.menu import PAGES

REGULARIZERS = PAGES["regularizers"]


def proposal_for(values):
    bench = Workbench()
    bench.pointer = Pointer(matching=True)
    return REGULARIZERS.frame(values | {"view": "none"}, bench).proposal


def test_matched_methods_spread_as_widely_as_the_first_that_smooths():
    values = {"size": 20, "view": "none", "epsilon": 0.4, "fourth": "kme-separable"}
    proposal = proposal_for(values)
    assert proposal.values.keys() == {"gamma", "sigma"}
    solutions = REGULARIZERS.frame(values | proposal.values).solutions
    for name in ("quadratic", "kme-separable"):
        assert solutions[name].spread == pytest.approx(solutions["sinkhorn"].spread, rel=0.02)


def test_methods_that_share_a_slider_cannot_be_matched_and_say_so():
    values = {"size": 10, "third": "unbalanced", "fourth": "none"}
    assert "each with a slider of its own" in proposal_for(values).notice
    assert "Unbalanced shares its ε" in proposal_for(values | {"fourth": "quadratic"}).notice


def test_the_map_is_of_a_method_on_screen_over_settings_that_bear_on_it():
    values = {"size": 8, "data": "moons", "view": "map", "third": "partial", "fourth": "none"}
    frame = REGULARIZERS.frame(values, with_sweeps=False)
    used = [frame.values[name] for name in ("mapped", "across", "up", "metric")]
    assert used == ["partial", "mass", "size", "transport_cost"]
    assert frame.items["mapped-title"].lead == "Partial"
    assert "sigma" not in frame.offered["across"] + frame.active
