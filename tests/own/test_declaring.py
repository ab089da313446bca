"""What `own_method` makes of a function, and what a file of them may be like."""

import doctest
import runpy
import threading

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import kneighbors_graph

from kmeot_core import InputError, Problem, assess, datasets, solve_group_lasso, solve_sinkhorn
from kmeot_ui import methods
from kmeot_ui.catalog.own_methods import as_methods, methods_in
from kmeot_ui.cli import main
from kmeot_ui.methods import own_method

from oracles import plan_optimum
from own import EXAMPLES, blurring, page_with

PAIR = Problem([0, 1], [2, 3])


def test_the_docstrings_example_runs():
    assert doctest.testmod(methods) == (0, 5)


@pytest.mark.parametrize("name", ["laplacian", "total_variation"])
def test_an_example_minimises_its_formula(name, random_problem):
    problem, declared = random_problem(1), runpy.run_path(str(EXAMPLES / "regularizers.py"))[name]
    source, a = problem.source, problem.source_weights
    near = kneighbors_graph(source, 5).toarray()
    edges = [(i, j) for i in range(9) for j in range(i) if near[i, j] or near[j, i]]
    radius = np.sqrt(((source - source.mean(axis=0)) ** 2).sum(axis=1).mean())

    def penalty(plan):
        moves = [plan[i] @ problem.target / a[i] - source[i] for i in range(9)]
        gaps = [moves[i] - moves[j] for i, j in edges]
        terms = map(cp.sum_squares, gaps) if name == "laplacian" else map(cp.norm, gaps)
        return 2 * sum(terms) * (1 if name == "laplacian" else radius) / len(edges)

    solution = declared(problem, 2)
    assert solution.objective == pytest.approx(plan_optimum(problem, penalty), rel=1e-5)
    assert solution.converged and solution.gap is None and solution.parameters == {"weight": 2}


def test_a_bare_plan_claims_nothing_and_a_solution_keeps_its_map(random_problem):
    problem = random_problem(0)
    bare = blurring()(problem)
    assert (bare.converged, bare.gap) == (None, None) and np.isnan(bare.objective)
    wrapped = own_method(lambda problem: solve_sinkhorn(problem, 0.5), title="Wrapped")(problem)
    assert_allclose(wrapped.transform([[0, 0]]), solve_sinkhorn(problem, 0.5).transform([[0, 0]]))
    assert wrapped.gap is None and assess(random_problem(0, 8, 8), blurring()).converged


def test_a_function_gets_neither_weightless_points_nor_the_targets_labels():
    moons = datasets.moons(16)
    problem = Problem(moons.source, moons.target, np.arange(16) != 3, np.arange(16) != 5)
    names = np.array(["b", "a"])[moons.source_labels]

    @own_method
    def grouped(problem, labels):
        assert len(problem.source) == len(labels) < 16
        return solve_group_lasso(problem, labels)

    assert_allclose(grouped(problem, names).plan, solve_group_lasso(problem, names).plan)
    scores = [assess(problem, each, names, names) for each in (grouped, solve_group_lasso)]
    assert scores[0].held_out_fit == pytest.approx(scores[1].held_out_fit)


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        (None, "returned None"),
        ((np.eye(2) / 2, {}), "type tuple"),
        (np.ones(4), r"shape \(4,\)"),
        (np.eye(2), "mass 2"),
        ([[0.6, -0.1], [0, 0.5]], "-0.1"),
        ([[np.inf, 0], [0, 0]], "infinity"),
    ],
)
def test_what_is_no_plan_is_refused(plan, words):
    with pytest.raises(InputError, match=words):
        own_method(lambda problem: plan, title="Mine")(PAIR)


def test_a_slider_suits_its_range():
    def mine(problem, a=1, b=3, c=0.5, *, d):
        pass

    declared = own_method(mine, a=(0.01, 100), b=(1, 9), c=(0, 1), d=(1, 100))
    sliders = as_methods([(declared, "mine")])[0].settings
    found = [(each.default, each.step, each.whole) for each in sliders]
    assert found == [(1, None, False), (3, 1, True), (0.5, 0.01, False), (10, None, False)]


@pytest.mark.parametrize(
    ("function", "sliders", "words"),
    [
        (lambda x: 0, {}, "named plan"),
        (lambda plan: 0, {"weight": (1, 2)}, "no parameter weight"),
        (lambda plan, weight: 0, {}, "weight needs a default"),
        (lambda plan, weight: 0, {"weight": (2, 1)}, "lowest and highest"),
        (lambda plan, weight: 0, {"weight": 3}, "lowest and highest"),
        (lambda plan, weight=5: 0, {"weight": (1, 2)}, "not within"),
        (lambda plan, λ: 0, {"λ": (1, 2)}, "cannot name"),
        ("A title", {}, "title="),
    ],
)
def test_a_faulty_declaration_is_refused(function, sliders, words):
    with pytest.raises(InputError, match=words):
        own_method(function, title="Mine", **sliders)


@pytest.mark.parametrize("title", ["Sinkhorn", "EMD", "first", "hot", "none", "shown", "jdot"])
def test_a_name_that_is_taken_is_refused(title):
    with pytest.raises(InputError, match="another name"):
        page_with("regularizers", own_method(lambda plan: 0, title=title))


def test_a_function_that_cannot_travel_is_refused():
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent"):
        page_with("regularizers", own_method(lambda problem: lock, title="Locked"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def mine(plan): pass", "declares no method"),
        ("x = 1\nimport no_such_package", "ModuleNotFoundError in line 2"),
        ("def mine(:", "SyntaxError.*line 1"),
        ("raise SystemExit", "SystemExit in line 1"),
    ],
)
def test_a_faulty_file_is_refused_in_one_line(text, words, tmp_path):
    (path := tmp_path / "mine.py").write_text(text)
    with pytest.raises(InputError, match=words):
        methods_in(path)


def test_a_file_as_windows_saves_it_can_import_its_neighbour(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "restored")
    (tmp_path / "neighbour_of_mine.py").write_text("SHARE = 0.25")
    text = """from kmeot_ui.methods import own_method
from neighbour_of_mine import SHARE
even = own_method(lambda problem: [[SHARE] * 2] * 2, title="Égal")
if __name__ == "__main__":
    raise SystemExit
"""
    (path := tmp_path / "mine.py").write_text(text, "utf-8-sig", newline="\r\n")
    (method,) = methods_in(path)
    assert method.title == "Égal" and method.solve(PAIR).spread == pytest.approx(2)


def test_only_the_app_and_the_site_take_a_file(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["--methods", "mine.py", "solve", "a.csv"])
    assert "--methods" in capsys.readouterr().err
