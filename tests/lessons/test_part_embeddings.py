"""Every number, every Try and every answer in lessons 18 to 22, on the lesson's own figure."""

import re

import numpy as np
import pytest

from kmeot_core import InputError, Problem, solve_emd

from charts import heights_at
from course import layer, off_centre
from oracles import gram_matrix


def misplaced(solution):
    """The share of the mass that fails to leave, or to arrive, if that is more."""
    plan, problem = solution.plan, solution.problem
    short = problem.source_weights - plan.sum(axis=1), problem.target_weights - plan.sum(axis=0)
    return max(each.clip(0).sum() for each in short)


def test_18_sigma(lesson):
    def at(sigma):
        return lesson.frame(sigma=sigma).solutions["kme-full"]

    def roughness(sigma):
        shading = layer(lesson.frame(sigma=sigma), "embedding", "wanted source").levels
        return np.abs(np.diff(shading.astype(int))).sum() / shading.sum()

    lesson.gives("{:.1f} targets", at(None).spread)
    lesson.says("σ=0.3 … smoother", roughness(0.3) < roughness(None) / 2)
    lesson.gives("{:.0f} targets", at(0.3).spread)
    lesson.says("2 … middle", off_centre(at(2)) < 0.2)
    sharp, exact = at(0.01).plan, lesson.frame().solutions["emd"].plan
    plans = {"EMD": exact, "evenly": np.full(exact.shape, 1 / exact.size)}
    lesson.choose({word: np.abs(sharp - plan).sum() / 2 < 0.25 for word, plan in plans.items()})


def test_19_lambda_against_nu(lesson):
    def at(**changes):
        return lesson.frame(**changes).solutions["kme"]

    low = at(lam=0, nu=60)
    problem, plan = low.problem, low.plan
    unsent = problem.source_weights - plan.sum(axis=1)
    sides = (problem.source, unsent), (problem.target, problem.target_weights - plan.sum(axis=0))

    def fine(factor):
        width = factor * lesson.frame().values["sigma"]
        return sum(short @ gram_matrix(x, "gaussian", width) @ short for x, short in sides)

    is_so = np.isclose(low.objective, low.transport_cost + 60 * fine(1 / np.sqrt(2)))
    lesson.says(f"{1 / np.sqrt(2):.1f} … wide", is_so)
    by_nu, by_lam = misplaced(at(lam=0)), misplaced(at(nu=0))
    lesson.says("λ=0 … Little", abs(by_nu - misplaced(at())) < 0.01)
    lesson.gives("ν=60 … {:.0%}", misplaced(low))
    lesson.gives("λ=60 … ν=0 … {:.0%}", misplaced(at(lam=60, nu=0)))
    lesson.says("λ=0 … λ=0 … either", max(by_nu, by_lam) < 0.01)
    lesson.yes_or_no(by_nu > 0.05)
    is_left = problem.source[:, 0] < problem.source_weights @ problem.source
    parts = {"left": is_left, "right": ~is_left}
    lesson.choose({word: unsent[part].sum() > 0.1 for word, part in parts.items()})


def test_20_letting_go(lesson):
    def crosses(**changes):
        return layer(lesson.frame(**changes), "second-arrows", "sends no mass").xy

    def outliers(points):
        return (points < -1.5).all(axis=1).sum()

    frame = lesson.frame()
    kme, emd = frame.solutions["kme-separable"], frame.solutions["emd"]
    lesson.gives("{} … lower left", outliers(frame.clouds.problem.source))
    assert outliers(crosses()) == outliers(frame.clouds.problem.source)
    dropped, honest = len(crosses()), len(crosses()) - outliers(crosses())
    lesson.gives("λ={:g} … {} … {} … honest", frame.values["lam"], dropped, honest)
    lesson.gives("λ=100 … {} … 160 … {}", len(crosses(lam=100)), len(crosses(lam=160)))
    lesson.says("200 … every", not any(len(crosses(lam=k)) for k in (200, 500, 1e4)))
    lesson.says("less than EMD", kme.transport_cost < emd.transport_cost)
    lesson.yes_or_no(misplaced(kme) < 0.01)


def test_21_the_bells(lesson):
    def forms(**changes):
        solutions = lesson.frame(**changes).solutions
        return solutions["kme-simplified"], solutions["kme-full"]

    (sparse, full), (still_sparse, blurred) = forms(), forms(sigma=0.3)
    lesson.gives("full … {:.1f} targets", full.spread)
    lesson.gives("simplified … {:.1f} targets", sparse.spread)
    lesson.says("ragged", sparse.plan.sum(axis=1).std() > full.plan.sum(axis=1).std())
    lesson.says("σ=0.3 … blurs", blurred.spread > 3 * full.spread)
    lesson.says(f"sharp … {still_sparse.unmapped.sum()} points", still_sparse.spread < 2)
    marked = layer(lesson.frame(sigma=0.3), "first-arrows", "sends no mass")
    is_same = np.array_equal(marked.xy, sparse.problem.source[still_sparse.unmapped])
    lesson.says("crosses", is_same and marked.marker == "cross")
    # The bells are all that the two forms differ in.
    assert {**sparse.parameters, "form": "full"} == full.parameters
    fined_only = [sparse, forms(lam=2000)[0]]
    lesson.choose(
        {
            "penalties": any(each.spread > 3 for each in fined_only),
            "bells": full.spread > 3 * sparse.spread,
        }
    )


def test_22_maps_in_high_dimension(lesson):
    def errors(dimension=100, of="in_sample"):
        return heights_at(dimension, lesson.frame().items[f"dimension-{of}-chart"])

    def kept(dimension):
        sentence = lesson.frame(at_dimension=dimension).items["findings"].text
        return int(re.search(r"(\d+)%\D*variance", sentence)[1])

    high, new = errors(), errors(of="out_of_sample")
    lesson.gives("EMD … dimensions=100 … {:.2f}", high["EMD"])
    lesson.gives("KME … {:.2f}", high["KME"])
    lesson.says("shrinks", kept("100") < 80)
    lesson.gives("Sinkhorn … {:.2f}", high["Sinkhorn"])
    lesson.says("EMD cannot", new.keys() & {"EMD", "KME", "Sinkhorn"} == {"KME", "Sinkhorn"})
    with pytest.raises(InputError):
        solve_emd(Problem([0, 1], [2, 3])).transform([0.5])
    lesson.gives("not moving … {:.2f}", high["not moving"])
    lesson.gives("sentence … {}%", kept("100"))
    lesson.gives("dimension=2 … {}%", kept("2"))
    lesson.choose(
        {"Nothing": high["EMD"] == min(high.values()), "Simple": high["not moving"] < high["EMD"]}
    )
