import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kmeot_core import Problem, Solution, datasets, solve_emd, solve_kme
from kmeot_core.kme.forms import FORMS, default_penalty, default_sigma, kme_steps
from kmeot_core.kme.sparse_forms import WarmStart
from kmeot_core.solution import map_error
from kmeot_core.steps import finish

from oracles import gram_matrix, kme_optimum

TOLERANCE = {"full": 5e-3, "separable": 1e-5, "simplified": 1e-5}
SETTINGS = [
    (0.5, 10.0, 10.0, "gaussian"),
    (0.15, 300.0, 0.0, "gaussian"),
    (2.0, 0.0, 50.0, "gaussian"),
    (0.7, 0.5, 0.5, "gaussian"),
    ((0.3, 1.0), (5.0, 5000.0), (20.0, 2.0), "gaussian"),
    (0.5, 40.0, 40.0, ("gaussian", "delta")),
    (0.5, 40.0, 40.0, ("delta", "gaussian")),
    (0.5, 40.0, 40.0, "delta"),
    (0.1, 2.0, 2.0, "gaussian"),
    (0.2, 3e4, 3e4, "gaussian"),
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_matches_cvxpy_and_its_gap_is_a_true_bound(random_problem, form, seed):
    sigma, lam, nu, kernel = SETTINGS[seed]
    problem = random_problem(seed, 14, 11, cost=("sqeuclidean", "euclidean", "cityblock")[seed % 3])
    solution = solve_kme(problem, sigma, lam, nu, form, kernel)
    optimum = kme_optimum(problem, sigma, lam, nu, form, kernel)
    assert solution.converged
    assert solution.objective == pytest.approx(optimum, rel=TOLERANCE[form])
    assert solution.objective - solution.gap <= optimum * (1 + 1e-6)
    assert solution.gap <= TOLERANCE[form] * optimum


@given(st.integers(0, 10**6), st.floats(-1, 0.7), st.floats(-0.5, 3.5))
def test_the_forms_are_ordered(seed, log_sigma, log_penalty):
    random = np.random.default_rng(seed)
    problem = Problem(random.normal(size=(10, 2)), random.normal(size=(12, 2)) + 1)
    penalty = 10**log_penalty
    full, separable, simplified = (
        solve_kme(problem, 10**log_sigma, penalty, penalty, form).objective for form in FORMS
    )
    assert simplified <= full * (1 + 1e-5)
    assert full <= separable * (1 + 5e-3)


@pytest.mark.parametrize("form", FORMS)
def test_delta_kernels_with_a_large_penalty_give_emd(random_problem, form):
    problem = random_problem(1)
    solution = solve_kme(problem, lam=1e7, form=form, kernel="delta")
    assert_allclose(solution.plan, solve_emd(problem).plan, atol=1e-5)


@pytest.mark.parametrize("form", ["full", "separable"])
def test_the_map_of_the_source_is_the_plans_own(random_problem, form):
    problem = random_problem(1, 20, 15)
    solution = solve_kme(problem, lam=500, form=form)
    assert not solution.unmapped.any()
    assert_allclose(solution.transform(problem.source), solution.transported, atol=1e-5)


def test_simplified_maps_new_points_through_its_plan(random_problem):
    problem = random_problem(0)
    solution = solve_kme(problem, sigma=0.6, form="simplified")
    weights = gram_matrix(problem.source, "gaussian", 0.6) @ solution.plan
    expected = weights @ problem.target / weights.sum(axis=1, keepdims=True)
    assert_allclose(solution.transform(problem.source), expected, atol=1e-5)


def test_a_low_penalty_drops_outliers_and_a_high_one_keeps_them():
    sample = datasets.outliers(40)
    problem = Problem(sample.source, sample.target)
    loose, tight = (solve_kme(problem, None, lam, lam, "separable") for lam in (3, 1e5))
    assert loose.unmapped[:2].all()
    assert np.isnan(loose.transported).any(axis=1).tolist() == loose.unmapped.tolist()
    assert not tight.unmapped.any()


def test_default_sigma_makes_gram_rows_sum_to_two_and_a_half(random_problem):
    problem = random_problem(0, 60, 60)
    grams = [
        gram_matrix(x, "gaussian", default_sigma(problem)[0])
        for x in (problem.source, problem.target)
    ]
    assert np.sum(grams, axis=2).mean() == pytest.approx(2.5, rel=1e-4)


@pytest.mark.parametrize(("dimension", "most"), [(10, 0.8), (100, 0.7)])
def test_untuned_full_beats_emd_on_the_papers_gaussians(dimension, most):
    errors = []
    for seed in range(5):
        sample = datasets.paper_gaussians(100, dimension, seed)
        problem, truth = Problem(sample.source, sample.target), sample.true_map(sample.source)
        errors.append(
            [map_error(solve(problem).transported, truth) for solve in (solve_kme, solve_emd)]
        )
    kme, emd = np.mean(errors, axis=0)
    assert kme <= most * emd


@pytest.mark.parametrize("generate", [datasets.gaussians, datasets.moons])
@pytest.mark.parametrize(
    ("wider", "stiffer"), [(1, 1), (0.5, 1), (3, 1), (6, 0.005), (1, 0.001), (1, 10)]
)
def test_the_draft_shown_during_a_drag_is_close(generate, wider, stiffer):
    sample = generate()
    problem = Problem(sample.source, sample.target)
    penalty = stiffer * default_penalty(problem)
    arguments = problem, wider * default_sigma(problem)[0], penalty, penalty
    final, warm_start = solve_kme(*arguments), WarmStart()
    for keep_warm in (False, True, False):
        steps = kme_steps(*arguments, warm_start=warm_start, keep_warm=keep_warm)
        draft = next(news for news in steps if isinstance(news, Solution))
        apart = np.linalg.norm(draft.transported - final.transported, axis=1)
        assert not draft.converged
        assert np.nanmedian(apart) < 0.05 * np.sqrt(sample.target.var(axis=0).sum())


@pytest.mark.parametrize("keep_warm", [False, True])
def test_the_draft_is_a_whole_solve_only_where_more_solves_will_follow(keep_warm):
    sample = datasets.moons(60)
    problem = Problem(sample.source, sample.target)
    steps = kme_steps(problem, warm_start=WarmStart(), keep_warm=keep_warm)
    draft = next(news for news in steps if isinstance(news, Solution))
    whole = solve_kme(problem, form="separable")
    assert np.allclose(draft.plan, whole.plan, atol=1e-7) == keep_warm


@pytest.mark.parametrize("generate", [datasets.gaussians, datasets.moons])
def test_large_clouds_have_a_close_draft_at_every_step_of_a_drag(generate):
    sample, warm_start = generate(160), WarmStart()
    problem = Problem(sample.source, sample.target)
    sigma, penalty = default_sigma(problem)[0], default_penalty(problem)
    narrowing = [(wider * sigma, penalty) for wider in (4, 2, 1)]
    softening = [(sigma, penalty * 0.7**step) for step in range(1, 9)]
    for step, (width, weight) in enumerate(narrowing + softening):
        arguments = problem, width, weight, weight, "separable"
        steps, final = kme_steps(*arguments, warm_start=warm_start), solve_kme(*arguments)
        draft = next(steps)
        assert not draft.converged
        assert draft.plan.sum() == pytest.approx(1)
        assert_allclose(draft.transform(sample.source), draft.transported, atol=1e-6)
        apart = np.linalg.norm(draft.transported - final.transported, axis=1)
        assert np.nanmedian(apart) < 0.05 * np.sqrt(sample.target.var(axis=0).sum())
        if step < len(narrowing):  # The drag comes to rest.
            assert_allclose(finish(steps).plan, final.plan, atol=1e-7)


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
@pytest.mark.parametrize("stray", [1, 1e9])
def test_a_quick_draft_is_close_in_any_unit_and_beside_a_stray(unit, stray):
    sample = datasets.moons(140)
    source = sample.source.copy()
    source[0] *= stray
    problem = Problem(unit * source, unit * sample.target)
    potential = solve_emd(problem).potentials[1]
    steps = kme_steps(problem, form="separable", warm_start=WarmStart(), potential=potential)
    draft = next(steps)
    apart = np.linalg.norm(draft.transported - finish(steps).transported, axis=1)
    assert np.nanmedian(apart) < 0.05 * unit * np.sqrt(sample.target.var(axis=0).sum())


def test_emds_potential_change_no_draft():
    sample = datasets.gaussians(140)
    problem = Problem(sample.source, sample.target)
    helped, alone = (
        next(kme_steps(problem, warm_start=WarmStart(), potential=potential))
        for potential in (solve_emd(problem).potentials[1], None)
    )
    assert np.abs(helped.plan - alone.plan).sum() < 1e-4


@pytest.mark.parametrize(
    ("size", "dimension", "wider", "stiffer"),
    [(160, 2, 12, 1), (160, 5, 3, 1), (160, 10, 12, 1), (100, 10, 10**1.5, 300)],
)
def test_a_wide_kernel_has_a_close_draft(size, dimension, wider, stiffer):
    sample = datasets.gaussians(size, dimension=dimension, seed=1)
    problem = Problem(sample.source, sample.target)
    arguments = (
        problem,
        wider * default_sigma(problem)[0],
        *[stiffer * default_penalty(problem)] * 2,
    )
    steps = kme_steps(*arguments, warm_start=WarmStart())
    draft = next(news for news in steps if isinstance(news, Solution))
    assert_allclose(draft.transform(sample.source), draft.transported, atol=1e-6)
    apart = np.linalg.norm(draft.transported - finish(steps).transported, axis=1)
    assert np.nanmedian(apart) < 0.05 * np.sqrt(sample.target.var(axis=0).sum())


def test_full_converges_where_the_penalty_dwarfs_the_cost():
    sample = datasets.gaussians(dimension=10, seed=1)
    problem = Problem(sample.source, sample.target)
    penalty = 300 * default_penalty(problem)
    solution = solve_kme(problem, 2 * default_sigma(problem)[0], penalty, penalty)
    assert solution.converged
    assert solution.gap <= 0.01 * solution.objective


def test_full_needs_few_iterations_at_the_defaults():
    """Its gap is checked every 50. Without the start and the mean it needs over 14 checks."""
    checks = []
    for seed in range(3):
        sample = datasets.gaussians(seed=seed)
        assert finish(
            kme_steps(Problem(sample.source, sample.target), watch=checks.append)
        ).converged
    assert len(checks) <= 3 * 8


@pytest.mark.parametrize("form", ["separable", "simplified"])
def test_huge_penalties_converge(random_problem, form):
    assert solve_kme(random_problem(0, 30, 25), lam=1e10, form=form).converged


@pytest.mark.parametrize(("form", "penalty"), [("simplified", 30), ("simplified", 3000)])
def test_a_support_large_enough_to_be_rerouted_matches_cvxpy(random_problem, form, penalty):
    problem = random_problem(1, 40, 300, d=3)
    solution = solve_kme(problem, 0.1, penalty, 30 * penalty, form)
    assert np.count_nonzero(solution.plan) in range(260, 340)
    optimum = kme_optimum(problem, 0.1, penalty, 30 * penalty, form)
    assert solution.objective == pytest.approx(optimum, rel=1e-6)


@given(st.integers(0, 10**6), st.sampled_from(FORMS), st.sampled_from(["plain", "grid", "line"]))
def test_a_warm_start_changes_no_result(seed, form, kind):
    random = np.random.default_rng(seed)
    clouds = random.normal([[[0]], [[1]]], size=(2, 15, 1 if kind == "line" else 2))
    if kind == "grid":  # Like cityblock on a line, this ties many plans.
        clouds = np.round(2 * clouds) / 2
    problem = Problem(*clouds, cost="cityblock" if kind == "line" else "sqeuclidean")
    warm_start, settings = WarmStart(), np.array([0.2, 50, 50])
    for _ in range(3):
        settings *= 10 ** random.normal(scale=0.2, size=3)
        warm = finish(kme_steps(problem, *settings, form, warm_start=warm_start))
    assert_allclose(warm.plan, solve_kme(problem, *settings, form).plan, atol=1e-7)


@given(st.integers(0, 10**6), st.floats(-2, 1.5), st.floats(-4, 7), st.booleans())
def test_simplified_meets_the_conditions_for_an_optimum(seed, log_sigma, log_penalty, on_a_grid):
    random = np.random.default_rng(seed)
    clouds = [random.normal(size=(random.integers(1, 40), 2)) for _ in range(2)]
    problem = Problem(*(np.round(cloud) if on_a_grid else cloud for cloud in clouds))
    sigma, penalty = 10**log_sigma, 10**log_penalty
    solution = solve_kme(problem, sigma, penalty, 0, "simplified")
    f, g = (
        2 * penalty * gram_matrix(x, "gaussian", sigma) @ (solution.plan.sum(axis) - 1 / len(x))
        for x, axis in ((problem.source, 1), (problem.target, 0))
    )
    slopes = problem.cost_matrix + f[:, None] + g
    assert solution.converged
    assert np.vdot(slopes, solution.plan) - slopes.min() < 1e-6 * (problem.cost_matrix.mean() or 1)


def test_equal_points_share_their_mass_by_weight():
    problem = Problem([0, 0, 1, 3], [0.5, 2, 2], [1, 3, 2, 2], [2, 1, 4])
    plan = solve_kme(problem, 0.5, 10, 10, "simplified").plan
    assert plan[0].sum() > 0.05
    assert_allclose(3 * plan[0], plan[1])
    assert_allclose(4 * plan[:, 1], plan[:, 2])


@pytest.mark.parametrize("form", FORMS)
def test_a_delta_kernel_maps_its_own_points_even_where_they_send_nothing(form):
    problem = Problem([0, 1, 30], [0.2, 1.1, 2])
    solution = solve_kme(problem, lam=5, nu=0, form=form, kernel="delta")
    assert solution.unmapped.tolist() == [False, False, True]
    assert_allclose(solution.transform([0, 1, 30]), [*solution.transported[:2], [2]])
