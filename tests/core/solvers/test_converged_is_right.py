"""Whatever the data, a result with a green tick agrees with an independent oracle.

An oracle would be thrown by a stray or by extreme units too. So each case is built from a small,
tame twin, which the oracle solves, and whose optimum carries over to the case in closed form.
"""

from dataclasses import dataclass

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from kmeot_core import Problem
from kmeot_ui.catalog.methods import METHODS

from oracles import constrained_optimum, kme_optimum, mapping_optimum, plan_optimum

SIZE = 8
LABELS = np.arange(SIZE) % 2
# The twin's strays lie this far off, which is enough for no mass to travel to or from them.
NEAR = 30.0


@dataclass
class Case:
    problem: Problem
    twin: Problem
    unit: float

    @classmethod
    def of(cls, source, target, strays, code, unit):
        def clouds(far):
            for cloud in (np.array(source, float), np.array(target, float)):
                cloud[:strays, 0] = far
                yield cloud

        return cls(Problem(*(unit * cloud for cloud in clouds(code))), Problem(*clouds(NEAR)), unit)


def mostly_ties_and_codes(with_strays):
    """Of the costs above the least, over half are enormous."""
    source = [[0, 0], [0, 1], [0, 0], [0, 0], [0, 1], [1, 2], [0, -1], [-1, -1]]
    target = [[0, -1], [0, 1], [0, -1], [0, -1], [0, 1], [1, 2], [1, 2], [2, 1]]
    return Case.of(source, target, 5 if with_strays else 0, 99999, 1.0)


@st.composite
def cases(draw, with_strays):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    source, target = random.normal(size=(SIZE, 2)), random.normal(size=(SIZE, 2)) + 1
    if draw(st.booleans()):  # Repeated rows, and tied costs.
        source, target = np.round(source), np.round(target)
    # Up to five of the eight rows, so that even the median cost can be enormous.
    strays = draw(st.sampled_from([0, 1, 1, 2, 5] if with_strays else [0]))
    code = draw(st.sampled_from([1e3, 99999, 99999999, 1e15]))
    unit = 2.0 ** draw(st.sampled_from([0, -30, 30, -100, 100]))

    return Case.of(source, target, strays, code, unit)


def entropy(plan):
    return cp.sum(cp.kl_div(plan, np.full(plan.shape, SIZE**-2.0)))


def groups(plan):
    return sum(cp.sum(cp.norm(plan[label == LABELS], axis=0)) for label in (0, 1))


def misses(plan):
    return sum(cp.sum(cp.kl_div(cp.sum(plan, axis=axis), 1 / SIZE)) for axis in (0, 1))


def under_the_weights(plan):
    return [cp.sum(plan) == 0.7, *(cp.sum(plan, axis=axis) <= 1 / SIZE for axis in (0, 1))]


def kme(form, tolerance):
    given = {"sigma": 0.4, "lam": 30.0, "nu": 30.0}
    return given, lambda twin: kme_optimum(twin, *given.values(), form), tolerance


def sinkhorn(twin):
    return plan_optimum(twin, lambda plan: 0.5 * entropy(plan))


# For each method: its settings in the twin's units, its oracle, and the accuracy that it claims.
ORACLES = {
    "emd": ({}, plan_optimum, 1e-6),
    "sinkhorn": ({"epsilon": 0.5}, sinkhorn, 1e-5),
    "truncated": ({"epsilon": 0.5, "steps": 1000}, sinkhorn, 1e-3),
    "quadratic": (
        {"gamma": 20.0},
        lambda twin: plan_optimum(twin, lambda plan: 10 * cp.sum_squares(plan)),
        1e-3,
    ),
    "unbalanced": (
        {"epsilon": 0.05, "tau": 3.0},
        lambda twin: plan_optimum(
            twin, lambda plan: 0.05 * entropy(plan) + 3 * misses(plan), lambda plan: []
        ),
        1e-5,
    ),
    "partial": (
        {"mass": 0.7},
        lambda twin: plan_optimum(twin, constraints=under_the_weights),
        1e-6,
    ),
    "group-lasso": (
        {"epsilon": 0.5, "eta": 1.0},
        lambda twin: plan_optimum(twin, lambda plan: 0.5 * entropy(plan) + groups(plan)),
        1e-2,
    ),
    "kme": kme("full", 1e-2),
    "kme-full": kme("full", 1e-2),
    "kme-separable": kme("separable", 1e-5),
    "kme-simplified": kme("simplified", 1e-5),
    "kme-constrained": (
        {"sigma": 0.4, "delta": 0.1, "zeta": 0.1},
        lambda twin: constrained_optimum(twin, 0.4, 0.1),
        1e-3,
    ),
    "otlin": ({"mu": 0.5, "otlin_ridge": 0.1}, lambda twin: mapping_optimum(twin, 0.5, 0.1), 1e-2),
    "otker": (
        {"mu": 0.5, "ridge": 0.1, "width": 1.0},
        lambda twin: mapping_optimum(twin, 0.5, 0.1, 1.0),
        1e-2,
    ),
}
# A fitted map has to reach the strays, so its optimum depends on where they lie.
FITS_A_MAP = ("otlin", "otker")


def in_units(given, unit):
    lengths = ["sigma", "width"]
    costs = ["epsilon", "gamma", "tau", "eta", "lam", "nu", "otlin_ridge"]
    factors = dict.fromkeys(lengths, unit) | dict.fromkeys(costs, unit**2)
    return {key: value * factors.get(key, 1) for key, value in given.items()}


@pytest.mark.parametrize("name", METHODS)
def test_a_converged_result_agrees_with_its_oracle(name):
    method, (values, oracle, tolerance), verdicts = METHODS[name], ORACLES[name], []

    @settings(max_examples=25, phases=[Phase.explicit, Phase.generate])
    @example(mostly_ties_and_codes(with_strays=name not in FITS_A_MAP))
    @given(cases(with_strays=name not in FITS_A_MAP))
    def check(case):
        arguments = method.arguments(in_units(values, case.unit))
        solution = method.solve(case.problem, *[LABELS] * method.needs_labels, **arguments)
        verdicts.append(solution.converged)
        if solution.converged:
            optimum, objective = oracle(case.twin), solution.objective / case.unit**2
            assert objective == pytest.approx(optimum, rel=tolerance, abs=1e-5)
            if solution.gap is not None:
                assert objective - solution.gap / case.unit**2 <= optimum + 1e-5 * (1 + optimum)

    check()
    assert np.mean(verdicts) >= 0.8  # Giving up on everything would be honest too.
