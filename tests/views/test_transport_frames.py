import itertools
import math

import numpy as np
import pytest

from kmeot_core import Problem, solve_emd
from kmeot_core.solution import target_potential
from kmeot_ui.catalog.clouds import Clouds
from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.engine.runner import Job, Order, Weight
from kmeot_ui.engine.work import Task
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.two_clouds.scenes.plan_scenes import plan_order
from kmeot_ui.two_clouds.scenes.plane import Plane
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.workers.pool import POOL

REGULARIZERS = PAGES["regularizers"]


def layer(frame, item, name):
    return next(each for each in frame.items[item].layers if getattr(each, "name", "") == name)


@pytest.mark.parametrize(
    ("change", "redrawn"),
    [({"sigma": 0.5}, {"kme"}), ({"epsilon": 0.3}, {"sinkhorn"}), ({"noise": 0.3}, set()),
     ({"seed": 1}, {"emd", "kme", "sinkhorn"})],
)  # fmt: skip
def test_only_what_a_setting_affects_is_recomputed(change, redrawn):
    bench = Workbench()
    before = TRANSPORT.frame({"size": 20}, bench).solutions
    after = TRANSPORT.frame({"size": 20} | change, bench).solutions
    assert {name for name in before if before[name] is not after[name]} == redrawn


@pytest.fixture
def ready_pool():
    order = Order(Weight.SOLVE)
    POOL.place(order, [Job(None, Task(abs, (1,)))], math.inf)
    order.done.result(120)
    return POOL


@pytest.mark.parametrize("in_worker", [False, True])
def test_sliced_work_ends_where_a_fresh_visit_does(in_worker, request):
    runner = request.getfixturevalue("ready_pool") if in_worker else None
    bench, data = Workbench(runner=runner), {"size": 30, "seed": 81}
    for sigma in (0.2, 0.3, 0.4):
        bench.start_frame(at_rest=False)
        frame = TRANSPORT.frame(data | {"sigma": sigma}, bench)
        assert frame.items["kme-arrows"].remark == "still refining"
    while bench.progress is not None:
        bench.wait()
        bench.start_frame(at_rest=True)
        frame = TRANSPORT.frame(data | {"sigma": 0.4}, bench)
    assert bool(bench.solves.found) == in_worker
    fresh = TRANSPORT.frame(data | {"sigma": 0.4})
    np.testing.assert_array_equal(frame.solutions["kme"].plan, fresh.solutions["kme"].plan)


def test_a_visitor_gets_at_once_what_a_worker_solved_for_another(ready_pool):
    first, values = Workbench(runner=ready_pool), {"size": 20, "seed": 82}
    for at_rest in itertools.chain([False], itertools.repeat(True)):
        first.start_frame(at_rest)
        solved = TRANSPORT.frame(values, first)
        if first.progress is None:
            break
        first.wait()
    for change, is_shared in (({}, True), ({"seed": 83}, False), ({"nu": 3.0}, False)):
        second = Workbench(runner=ready_pool)
        second.start_frame(at_rest=False)
        frame = TRANSPORT.frame(values | change, second)
        assert (frame.solutions.get("kme") is solved.solutions["kme"]) == is_shared


@pytest.mark.parametrize("data", ["slide", "to-split", "moons", "outliers"])
@pytest.mark.parametrize(
    ("column", "name", "setting"),
    [("second", "sinkhorn", "epsilon"), ("third", "quadratic", "gamma")],
)
def test_a_close_draft_stands_in_only_while_many_points_change(data, column, name, setting):
    bench, start = (
        Workbench(),
        {"data": data, "fourth": "kme-simplified", "size": 140, "view": "none"},
    )

    def shown(*, at_rest=False, **changes):
        bench.start_frame(at_rest=at_rest)
        return REGULARIZERS.frame(start | changes, bench, with_sweeps=False)

    assert name in shown(size=50).solutions
    frame = shown()
    final = METHODS[name].solve(frame.clouds.problem, frame.values[setting])
    assert frame.items[f"{column}-score"].comparison == "refining…"
    draft = layer(frame, f"{column}-arrows", "barycentric map").end
    apart = np.linalg.norm(draft - final.transported, axis=1)
    assert np.median(apart) < 0.01 * np.sqrt(final.problem.target.var(axis=0).sum())
    while name not in frame.solutions:
        frame = shown(at_rest=True)
    np.testing.assert_array_equal(frame.solutions[name].plan, final.plan)
    assert name in shown(**{setting: 2 * frame.values[setting]}).solutions


@pytest.mark.parametrize("name", ["sinkhorn", "quadratic"])
@pytest.mark.parametrize("softness", [1e-9, 1, 1e9])
@pytest.mark.parametrize(("sources", "stray"), [(20, 1), (40, 1e12)])
def test_a_draft_from_emds_prices_is_a_plan_at_any_scale(name, softness, sources, stray):
    random = np.random.default_rng(0)
    source, target = random.normal(size=(sources, 2)), random.normal(size=(30, 2))
    source[1] *= stray
    problem = Problem(source, target, np.arange(sources), np.arange(30))
    prices = target_potential(solve_emd(problem))
    draft = METHODS[name].draft(problem, prices, softness)
    assert not draft.converged
    assert draft.plan.sum() == pytest.approx(1, abs=1e-3)
    assert np.isfinite(draft.transported[~draft.unmapped]).all()


def test_all_plans_share_an_order_in_which_emd_is_the_diagonal():
    frame = TRANSPORT.frame({"size": 30, "data": "moons", "by_class": False})
    emd, *others = (layer(frame, f"{name}-plan", "plan") for name in ("emd", "kme", "sinkhorn"))
    np.testing.assert_array_equal(emd.levels, 255 * np.eye(30))
    for other in others:
        np.testing.assert_array_equal([other.rows, other.columns], [emd.rows, emd.columns])


def test_a_plan_has_an_order_when_all_points_are_equally_far_apart():
    for size in range(4, 70):
        clouds = Clouds(Problem(np.eye(size), np.eye(size)))
        rows, columns, _ = plan_order(solve_emd(clouds.problem), Plane.of(clouds))
        assert sorted(rows) == list(range(size))
        assert rows.tolist() == columns.tolist()


def test_one_dimension_is_two_lines_and_many_are_a_labelled_projection():
    line = TRANSPORT.frame({"size": 10, "dimension": 1})
    arrows = layer(line, "emd-arrows", "barycentric map")
    assert (set(arrows.start[:, 1]), set(arrows.end[:, 1])) == ({1}, {0})
    assert "PCA" in TRANSPORT.frame({"size": 10, "dimension": 7}).items["emd-arrows"].axis_names[0]


def test_points_that_send_nothing_are_marked_and_counted():
    frame = TRANSPORT.frame(
        {"data": "gaussians", "size": 30, "lam": 1, "nu": 1, "form": "simplified"}
    )
    count = frame.solutions["kme"].unmapped.sum()
    assert len(layer(frame, "kme-arrows", "sends no mass").xy) == count > 0
    assert len(layer(frame, "kme-arrows", "barycentric map").end) == 30 - count
    assert frame.items["kme-score"].comparison == f"leaving out {count} of 30 points"


def test_the_true_map_is_claimed_only_under_squared_cost():
    frame = TRANSPORT.frame({"size": 10, "cost": "cityblock"})
    assert "error" not in [entry.label for entry in frame.items["emd-readout"].entries]
    assert frame.items["emd-score"].figure.startswith("Cost")
    assert "truth" not in frame.active
