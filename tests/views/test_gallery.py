"""The gallery smooths all methods alike, and each one's best case holds over seeds."""

import pytest

from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.views.regularizers.gallery import SHOWCASES

from survey import parsed

REGULARIZERS = PAGES["regularizers"]
# None of these was looked at when the cases were chosen.
SEEDS = range(100, 110)
BALANCED = ("emd", "sinkhorn", "quadratic", "kme-separable")
# By method, the rivals that it must beat in its own case, and on how many of the seeds.
CLAIMS = {
    "emd": ((*BALANCED, "unbalanced"), 10),
    "sinkhorn": (("emd",), 10),
    "quadratic": (BALANCED, 9),
    "kme-separable": (("emd",), 10),
    "unbalanced": (BALANCED, 10),
    "group-lasso": (("sinkhorn", "quadratic", "kme-separable", "unbalanced"), 9),
}


def loss(name, frame, by_class):
    solution, clouds = frame.solutions[name], frame.clouds
    if by_class:
        is_wrong = clouds.source_labels[:, None] != clouds.target_labels
        return solution.plan[is_wrong].sum() / solution.plan.sum()
    return ((solution.transported - clouds.truth) ** 2).sum(axis=1).mean()


@pytest.mark.parametrize("name", SHOWCASES)
def test_a_method_wins_on_the_data_that_its_button_loads(name):
    (rivals, least), by_class, wins = CLAIMS[name], name == "group-lasso", 0
    values = REGULARIZERS.frame({"size": 6}).items[f"{name}-purpose"].values
    for seed in SEEDS:
        frame = REGULARIZERS.frame(values | {"seed": seed})
        others = [loss(each, frame, by_class) for each in rivals if each != name]
        wins += loss(name, frame, by_class) < min(others)
    assert frame.items[f"{name}-purpose"].is_taken
    assert wins >= least


@pytest.mark.parametrize("smoothing", [2, 8, 24])
def test_one_slider_smooths_every_regularizer_alike(smoothing):
    solutions = REGULARIZERS.frame({"smoothing": smoothing, "size": 36}).solutions
    spreads = {name: solution.spread for name, solution in solutions.items()}
    assert spreads.pop("emd") == pytest.approx(1)
    assert spreads == pytest.approx(dict.fromkeys(list(SHOWCASES)[1:], smoothing), rel=0.03)


def test_the_gallerys_exports_have_the_settings_that_each_method_was_solved_at(capsys):
    frame = REGULARIZERS.frame({"size": 15, "smoothing": 4}, Workbench(), with_sweeps=False)
    exports = REGULARIZERS.exports(frame)
    exec(exports.script, {})
    printed = capsys.readouterr().out.splitlines()
    spreads = [float(line.split()[-1]) for line in printed if "targets per source" in line]
    assert sorted(spreads) == pytest.approx([1] + [4] * 5, rel=0.03)
    table = parsed(exports.files["metrics.csv"]()).set_index("method")
    for name in ("sinkhorn", "unbalanced", "group-lasso"):
        assert table.epsilon[name] == frame.solutions[name].parameters["epsilon"]
