"""What the pages say in words is true of their results."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeot_core import Problem, Table, datasets, solve_partial, solve_sinkhorn
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.drawing.items import Readout, Score, Sentence
from kmeot_ui.drawing.numerals import short
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.two_clouds.verdicts import against_emd, misplaced, shrinkage
from kmeot_ui.views.adaptation.class_names import short_names
from kmeot_ui.views.colour.page import COLOUR
from kmeot_ui.views.dimension.page import DIMENSION
from kmeot_ui.views.transport.page import TRANSPORT

ADAPTATION = PAGES["adaptation"]
QUICK = {"data": "slide", "size": 30, "form": "separable"}
SLIDE = datasets.slide(12)


def test_misplaced_mass_and_shrinkage_have_their_closed_forms(random_problem):
    assert misplaced(solve_partial(random_problem(1), 0.7)) == pytest.approx(0.3)
    # Between two pairs of points at ±1, each point goes to ±tanh(2 / ε).
    pair = Problem([[-1], [1]], [[-1], [1]])
    assert shrinkage(solve_sinkhorn(pair, 3)) == pytest.approx(1 - np.tanh(2 / 3))


@pytest.mark.parametrize(
    ("number", "figure", "tone"),
    [(0.1, "50%", "good"), (0.201, "", "plain"), (0.3, "50%", "warning"), (1, "5", "warning")],
)
def test_a_number_is_compared_with_emds(number, figure, tone):
    words, found = against_emd(number, 0.2)
    assert ("".join(re.findall(r"[\d%]", words)), found) == (figure, tone)


@pytest.mark.parametrize(
    ("number", "spelled"),
    [(112, "110"), (0.00523, "0.0052"), (-1234, "-1,200"), (0, "0"), (1.14e-7, "1.1 × 10⁻⁷")],
)
def test_a_sentence_spells_a_number_without_a_programmers_exponent(number, spelled):
    assert short(number, 2) == spelled


def test_no_sentence_has_a_programmers_exponent_in_any_unit():
    for unit in (1e-4, 30, 1e5):
        own = OwnData(
            *(Table(unit * each, None, ["x", "y"], []) for each in (SLIDE.source, SLIDE.target))
        )
        items = TRANSPORT.frame(QUICK | {"data": "own"}, Workbench(own)).items.values()
        said = repr([item for item in items if isinstance(item, Score | Readout | Sentence)])
        assert "Cost" in said and not re.search(r"\de[+-]\d", said)


def test_a_cost_below_emds_is_put_down_to_the_misplaced_mass():
    frame = TRANSPORT.frame(QUICK | {"data": "moons", "lam": 1})
    plan, score = frame.solutions["kme"].plan, frame.items["kme-score"]
    astray = max(np.abs(plan.sum(axis) - 1 / 30).sum() / 2 for axis in (0, 1))
    assert score.verdict.text.startswith(
        f"Cheaper than EMD only because {astray:.0%} of the mass is misplaced. Raise λ."
    )
    assert (score.tone, score.bar) == ("plain", None)
    assert "No winner" in frame.items["finding"].lead


@pytest.mark.parametrize(
    ("method", "name", "value", "advice"),
    [("kme", "lam", 1, "Raise λ"), ("kme", "sigma", 2, "Lower σ"),
     ("kme", "sigma", 0.025, "Raise σ"), ("sinkhorn", "epsilon", 5, "Lower ε"),
     ("sinkhorn", "epsilon", 0.002, "Raise ε")],
)  # fmt: skip
def test_advice_leads_towards_a_setting_that_needs_none(method, name, value, advice):
    frame = TRANSPORT.frame(QUICK | {name: value})
    assert frame.items[f"{method}-score"].verdict.text.endswith(f"{advice}.")
    assert (frame.automatic[name] > value) == advice.startswith("Raise")
    assert advice not in TRANSPORT.frame(QUICK).items[f"{method}-score"].verdict.text


def test_a_default_that_shrinks_the_cloud_says_so_without_advice():
    frame = TRANSPORT.frame(QUICK | {"dimension": 100})
    said = frame.items["sinkhorn-score"].verdict
    assert shrinkage(frame.solutions["sinkhorn"]) > 0.25
    assert (said.tone, "ε" in said.text) == ("plain", False)


def test_the_finding_names_emd_where_emd_wins():
    finding = TRANSPORT.frame(QUICK | {"sigma": 3, "epsilon": 30}).items["finding"]
    assert finding.lead == "EMD does best here."


@pytest.mark.parametrize("extra", list(ADAPTATION.settings["extra"].options)[1:])
def test_any_method_can_be_scored_and_exported(extra):
    frame = ADAPTATION.frame({"size": 14, "angle": 10, "curve": False, "extra": extra})
    title = ADAPTATION.settings["extra"].options[extra]
    assert title in [name for name, _, _ in frame.items["scores"].rows]
    metrics = ADAPTATION.exports(frame).files["metrics.csv"]().decode()
    assert re.search(rf'"{extra}",.*,{frame.scores["extra"].accuracy}', metrics)


def test_a_method_that_moves_nothing_is_left_out_of_the_scores():
    values = {"size": 14, "curve": False, "extra": "unbalanced", "tau": 1, "edits": "ct_9_0"}
    frame = ADAPTATION.frame(values)
    assert "moves no mass" in frame.items["extra-regions"].message
    assert len(frame.items["scores"].rows) == 6
    assert b'"unbalanced"' in ADAPTATION.exports(frame).files["metrics.csv"]()


@given(st.lists(st.text("ab ", max_size=30), min_size=1, max_size=12, unique=True))
def test_class_names_stay_short_and_distinct(labels):
    names = short_names(labels, 12)
    assert len(set(names)) == len(labels)
    assert max(map(len, names)) <= 15


def test_long_class_names_show_where_they_differ():
    labels = ["Iris setosa, first site", "Iris setosa, second site", "cat"]
    assert short_names(labels, 12) == ["… first site", "…second site", "cat"]


def test_blurring_colours_is_called_smoother_and_further_from_the_target():
    score = COLOUR.frame({"pixels": 30, "epsilon": 5}).items["sinkhorn-score"]
    assert "less grainy" in score.verdict.text
    assert score.tone == "warning"


def test_dimension_opens_on_stored_results_without_solving():
    bench = Workbench()
    bench.start_frame(at_rest=False)
    frame = DIMENSION.frame({}, bench)
    assert bench.progress is None
    assert "kmeot reproduce dimension" in frame.items["origin"].text
    errors = {
        name: np.mean([t[name].in_sample for t in frame.trials[100, 100]])
        for name in ("kme", "still")
    }
    assert f"KME's is {errors['kme']:.2g}" in frame.items["findings"].text
    assert "“fitted Gaussians” has the lowest" in frame.items["findings"].lead
    assert f"not moving ({errors['still']:.2g})" in frame.items["findings"].text
    names = frame.items["dimension-in_sample-chart"].layers[-1]
    assert len(names.texts) == 6 and names.stacked  # The browser then keeps them apart.
