import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline

from kmeot_core import InputError, Problem, datasets, solve_emd, solve_sinkhorn
from kmeot_core.estimator import SOLVERS, TransportMap
from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.notebook import plot

MOONS = datasets.moons(size=12)
SOURCE, TARGET = (
    pd.DataFrame(each, columns=["<b>u", "v"]) for each in (MOONS.source, MOONS.target)
)
NEW = pd.DataFrame([[0.1, 0.2], [0.5, -0.3]], ["p", "q"], ["<b>u", "v"])


def test_it_has_every_method_that_maps_new_points():
    mapping = {method.solve for method in METHODS.values() if method.maps_new_points}
    assert set(SOLVERS.values()) == mapping


@pytest.mark.parametrize("method", SOLVERS)
def test_it_clones_pickles_and_gives_the_solvers_map(method):
    fitted = clone(TransportMap(method)).fit(MOONS.source, target=MOONS.target)
    expected = SOLVERS[method](Problem(MOONS.source, MOONS.target)).transform(NEW.values)
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).transform(NEW.values), expected)


def test_a_data_frame_keeps_its_names_in_any_order_and_in_a_pipeline():
    steps = make_pipeline(TransportMap("sinkhorn")).set_params(transportmap__epsilon=0.3)
    steps.fit(SOURCE, transportmap__target=TARGET[["v", "<b>u"]])
    moved = steps.transform(NEW[["v", "<b>u"]])
    assert (list(moved.index), list(moved.columns)) == (["p", "q"], ["<b>u", "v"])
    assert list(steps.get_feature_names_out()) == ["<b>u", "v"]
    assert_allclose(moved, solve_sinkhorn(Problem(MOONS.source, MOONS.target), 0.3).transform(NEW))


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        TransportMap().transform(NEW)
    with pytest.raises(InputError, match="target=points"):
        TransportMap().fit(SOURCE, TARGET)
    with pytest.raises(InputError, match="sigma does not apply to sinkhorn"):
        TransportMap("sinkhorn", sigma=1).fit(SOURCE, target=TARGET)


def test_a_figure_shows_the_solution_under_the_users_names():
    solution = solve_emd(Problem(SOURCE, TARGET))
    figure = plot(solution, "moved", theme="dark")
    (moved,) = figure.select_traces({"name": "moved source"})
    assert_array_equal(np.column_stack([moved.x, moved.y]), solution.transported)
    assert figure.layout.xaxis.title.text == "&lt;b&gt;u"
    (arrows,) = plot(solution).select_traces({"name": "barycentric map"})
    assert_array_equal(arrows.x[1::3], solution.transported[:, 0])


def test_a_plan_without_coordinates_has_a_figure_too():
    solution = solve_emd(Problem.from_cost([[0, 2], [2, 0]]))
    assert np.count_nonzero(plot(solution, "plan").data[0].z) == 2
    with pytest.raises(InputError, match="needs coordinates"):
        plot(solution)
