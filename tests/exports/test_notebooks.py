import doctest
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from kmeot_core import InputError, Problem, datasets, solve_emd, solve_sinkhorn
from kmeot_core.estimator import SOLVERS, AdaptedClassifier, TransportMap
from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.notebook import plot

MOONS = datasets.moons(size=12)
SOURCE, TARGET = (
    pd.DataFrame(each, columns=["<b>u", "v"]) for each in (MOONS.source, MOONS.target)
)
NEW = pd.DataFrame([[0.1, 0.2], [0.5, -0.3]], ["p", "q"], ["<b>u", "v"])


MAPPING = [name for name in SOLVERS if name in METHODS and METHODS[name].maps_new_points]


def test_it_has_every_method_of_the_app():
    assert {method.solve for method in METHODS.values()} <= set(SOLVERS.values())


@pytest.mark.parametrize("method", ["emd", "quadratic", "partial", "group-lasso", "hot-da"])
def test_a_method_without_a_map_leaves_it_unfitted(method):
    model = TransportMap(method)
    with pytest.raises(InputError, match="AdaptedClassifier"):
        model.fit(MOONS.source, MOONS.source_labels, target=MOONS.target)
    with pytest.raises(NotFittedError):
        model.transform(NEW)


@pytest.mark.parametrize("method", MAPPING)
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


CLASSES = np.repeat(["near", "far"], 8)
BLOBS = np.random.default_rng(0).normal(size=(16, 2)) / 4 + 3.0 * (CLASSES == "far")[:, None]
SHIFTED = BLOBS[::-1] + 3


# Those that are left out let mass stay where the two clouds overlap.
@pytest.mark.parametrize("method", sorted(SOLVERS.keys() - {"truncated", "partial", "unbalanced"}))
def test_an_adapted_classifier_predicts_for_the_target_where_it_lies(method):
    assert KNeighborsClassifier(1).fit(BLOBS, CLASSES).score(SHIFTED, CLASSES[::-1]) == 0.5
    adapted = clone(AdaptedClassifier(KNeighborsClassifier(1), method))
    adapted = pickle.loads(pickle.dumps(adapted.fit(BLOBS, CLASSES, target=SHIFTED)))
    assert adapted.score(SHIFTED, CLASSES[::-1]) == 1


def test_an_adapted_classifier_takes_frames_weights_and_a_pipeline_of_its_own():
    source, target = (pd.DataFrame(each, columns=["u", "v"]) for each in (BLOBS, SHIFTED * [1, 9]))
    labels, weights = pd.Series(CLASSES).iloc[::-1], np.append(0, np.ones(15))
    inner = make_pipeline(StandardScaler(), LogisticRegression())
    adapted = AdaptedClassifier(inner, "hot_da", options={"matching": "one-to-one"})
    adapted.fit(source, labels, target=target, source_weights=weights)
    assert_array_equal(adapted.predict(target[["v", "u"]]), CLASSES[::-1])
    assert_array_equal(adapted.classes_[adapted.predict_proba(target).argmax(1)], CLASSES[::-1])


@pytest.mark.parametrize(
    "steps",
    [
        [TransportMap(), KNeighborsClassifier(1)],
        [StandardScaler(), TransportMap()],
        [StandardScaler(), AdaptedClassifier(KNeighborsClassifier(1))],
    ],
    ids=["moved again", "unscaled", "unscaled for the classifier"],
)
def test_a_pipeline_that_would_spoil_the_target_is_refused(steps):
    pipeline = make_pipeline(*steps)
    (name,) = {"transportmap", "adaptedclassifier"} & pipeline.named_steps.keys()
    with pytest.raises(InputError, match="AdaptedClassifier"):
        pipeline.fit(BLOBS, CLASSES, **{f"{name}__target": SHIFTED})


def test_cross_validation_never_cuts_the_target_in_silence():
    adapted = AdaptedClassifier(KNeighborsClassifier(1), "emd")
    with pytest.raises(ValueError, match="only part of it"):
        cross_val_score(adapted, BLOBS, CLASSES, cv=2, params={"target": SHIFTED})
    assert len(cross_val_score(adapted, BLOBS, CLASSES, cv=2, params={"target": SHIFTED[1:]})) == 2


def test_the_example_in_the_help_of_plot_runs():
    (example,) = doctest.DocTestFinder().find(plot, globs={})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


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
