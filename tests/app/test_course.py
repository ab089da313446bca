"""Every number, every Try and every answer in the course, on that lesson's own figure."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kmeot_core import Problem, mmd, solve_emd
from kmeot_core.solution import map_error
from kmeot_ui.course import lesson_files, read_lesson
from kmeot_ui.course.glossary import glossary
from kmeot_ui.two_clouds.verdicts import misplaced, shrinkage
from kmeot_ui.views.distances.apart import towards_the_target
from kmeot_ui.views.distances.samples import DIMENSIONS, SIZES, gain
from kmeot_ui.views.one_dimension.densities import densities_of, slid

from course import Marking


@pytest.fixture
def lesson(request):
    """The one whose number is in the test's name. The test must leave nothing of it unchecked."""
    marking = Marking(int(request.node.name.split("_")[1]))
    yield marking
    assert marking.what_is_left() == []


def yes_or_no(is_true):
    return "Yes" if is_true else "No"


def test_the_course_is_whole_and_in_order():
    names = list(lesson_files())
    assert [int(name.split("-")[0]) for name in names] == list(range(1, 17))
    assert {f"test_{number}" for number in range(1, 17)} <= {
        "_".join(name.split("_")[:2]) for name in globals()
    }
    linked = set()
    for each in map(read_lesson, lesson_files().values()):
        assert (each.notices, each.text.count("**Try:**"), each.keys[0]) == ([], 1, "legend")
        assert len(each.questions) in (1, 2)
        linked |= set(re.findall(r"\]\(#(.*?)\)", each.text))
    assert linked == {term.anchor for term in glossary()}


def test_1_pairing(lesson):
    puzzle = lesson.frame().sheet.puzzle
    costs, plan = puzzle.costs, puzzle.cheapest
    x, y = np.subtract(puzzle.places[1][0], puzzle.places[0][0])
    lesson.says(f"From 1 to A is {x} squares across and {y} up")
    lesson.says(f"{x}² + {y}² = {costs[0, 0]}")
    greedy = lesson.frame("ks_1*kt_0*ks_2*kt_2*ks_0*kt_1")
    lesson.says("be greedy", costs[2, 2] == costs[np.ix_([0, 2], [1, 2])].min())
    lesson.says("Click 2 and then A, the cheapest trip of all", costs.argmin() == 3)
    lesson.says("pair 3 with C, and 1 with B", not greedy.sheet.left(0).any())
    lesson.says(f"That plan costs {puzzle.cost_of(greedy.sheet.plan)}")
    lesson.says("find a cheaper one", "more than the cheapest" in greedy.items["finding"].lead)
    lesson.answer(puzzle.cost_of(plan))
    lesson.says("1→A, 2→B and 3→C, for {} + {} + {}".format(*costs.diagonal()), plan.trace() == 3)
    lesson.answer(yes_or_no(plan[1, 0]))
    lesson.says("The cheapest trip is 2→A", costs.argmin() == 3)
    lesson.says("source 1 or 3 must make a long trip to B", costs[[0, 2], 1].min() >= 20)


def test_2_splitting(lesson):
    puzzle = lesson.frame().sheet.puzzle
    plan, costs = puzzle.cheapest, puzzle.costs
    lesson.says(
        "has 3 units of mass, and each target wants 2", puzzle.masses == ((3, 3), (2, 2, 2))
    )
    partly = lesson.frame("p_0_0*p_0_0").items["plan"].rows[1][-1].text
    lesson.says(f'"{partly}" would mean 2 sent out of 3')
    clicked = lesson.frame(*(f"p_{i}_{j}" for i, j in np.argwhere(plan) for _ in range(plan[i, j])))
    lesson.says("until all the mass is moved", clicked.items["finding"].tone == "good")
    lesson.says(f"down to {puzzle.cost_of(clicked.sheet.plan)}")
    masses = lesson.frame("us_0").sheet.puzzle.masses
    lesson.says("press + beside source 1", masses[0] == (4, 3))
    lesson.says("Target A then wants a unit more", masses[1] == (3, 2, 2))
    lesson.answer("ABC"[plan.min(axis=0).argmax()])
    is_so = costs[1, 0] >= 2 * costs[0, 0] and costs[0, 2] >= 2 * costs[1, 2]
    lesson.says("A is much nearer to source 1, and C to source 2", is_so)
    lesson.says("has 1 unit left for B", (plan[:, 1] == 1).all())
    assert plan.sum(axis=0).tolist() == list(puzzle.masses[1])
    lesson.answer("What that target wants")


def test_3_quantiles(lesson):
    def dots(**changes):
        layers = lesson.frame(**changes).items["quantiles"].layers
        named = {getattr(layer, "name", ""): layer for layer in layers}
        return [named[name].xy[0, 0] for name in ("start", "end")]

    sheet = lesson.frame().sheet
    (x, y), source, target = np.array(dots())[:, None], sheet.source, sheet.target
    lesson.says(f"holds {source.shares.sum():.0%} of the mass")
    lesson.says(f"with {source.share_below(x)[0]:.0%} of the source")
    lesson.says(f"with {target.share_below(y)[0]:.0%} of the target")
    played = np.array([dots(level=level) for level in range(10, 91, 2)])
    steps = np.diff(played, axis=0)
    lesson.says("press Play", lesson.lesson.page.settings["level"].plays)
    lesson.says("solid dots only ever move to the right", (steps > 0).all())
    start = steps[:, 1].argmax()
    quickest = played[start : start + 2, 1].mean(keepdims=True)
    is_low = target.height_at(quickest) < 0.3 * target.tops[:, 1].min()
    lesson.says(
        "hurries through the valley", is_low and np.searchsorted(target.middles, quickest) == 1
    )
    middle = dots(level=50)[1]
    lesson.answer(round(middle, 1))
    for words in ("the source's 50% quantile", "Set the share to 50", "the target's 50% quantile"):
        lesson.says(words, np.isclose(target.share_below(np.array([middle])), 0.5))
    (to_2, to_3), (from_1_to_2, from_1_to_3) = Problem([0, 1], [2, 3]).cost_matrix.astype(int)
    lesson.says("from 0 to 3 and from 1 to 2")
    lesson.says(f"{to_3} + {from_1_to_2} before, and {to_2} + {from_1_to_3} after")
    lesson.answer(to_3 + from_1_to_2 - to_2 - from_1_to_3)


def test_4_moving_and_mixing(lesson):
    def now(panel, *steps, **changes):
        layers = lesson.frame(*steps, **changes).items[panel].layers
        return next(layer.xy for layer in layers if getattr(layer, "name", "") == "now")[1:-1]

    def top(curve):
        return curve[curve[:, 1].argmax()]

    sheet, mixed = lesson.frame().sheet, now("mixing")
    halves = (sheet.source.height_at(mixed[:, 0]) + sheet.target.height_at(mixed[:, 0])) / 2
    lesson.says("half of each density", np.allclose(mixed[:, 1], halves))
    lesson.says(
        "next to nothing between them", mixed[np.abs(mixed[:, 0] - 0.5) < 0.2, 1].max() < 0.02
    )
    width = (sheet.source.widths[0] + sheet.target.widths[0]) / 2
    expected = [0, 1 / (width * np.sqrt(2 * np.pi))]
    lesson.says(
        "halfway in place and halfway in width",
        np.allclose(top(now("moving")), expected, atol=0.02),
    )
    lesson.says("press Play", lesson.lesson.page.settings["time"].plays)
    slides, fades = ([top(now(p, time=t))[0] for t in (0, 0.1, 0.2)] for p in ("moving", "mixing"))
    lesson.says("the bump slides", min(np.diff(slides)) > 0.4 and np.ptp(fades) < 0.05)
    raised = "mt_0_2.5_0.9"
    lesson.says(
        "drag the blue ring up", lesson.frame(raised).sheet.target.widths < sheet.target.widths
    )
    lesson.says("and so does the moving bump", top(now("moving", raised))[1] > expected[1])
    place = top(slid(*densities_of("one-one", "ms_0_-4_1*mt_0_4_1", (0.5, 0.5)), 0.75))[0]
    lesson.says("at −4 and a target bump at 4")
    lesson.says("at time 0.75")
    lesson.answer(round(place, 1))
    lesson.says(f"is 8 long, so it has come {place + 4:.0f} from −4")
    lesson.says("its bumps at −4 and 4")


def test_5_prices(lesson):
    def look(*steps):
        return lesson.frame(*steps).items["charges"].rows[2][1].look

    twice = ["ht_0"] * 2
    lesson.says("raise A's price to 2", lesson.frame(*twice).sheet.prices[1][0] == 2)
    lesson.says("The trip 2→A turns green", look(*twice) == "level" != look("ht_0"))
    lesson.says("At 3 it turns red", look(*twice, "ht_0") == "over")
    raised = lesson.frame(*twice, *["hs_0"] * 8, *["ht_1"] * 10, *["ht_2"] * 5)
    lesson.says("Go back to 2, and raise other prices", raised.items["finding"].tone == "good")
    best = lesson.frame("b").sheet
    lesson.answer(best.puzzle.income_at(best.prices))
    used = best.puzzle.cheapest > 0
    assert_allclose(np.add.outer(*best.prices)[used], best.puzzle.costs[used])
    lesson.answer("Exactly its cost")


def test_6_distances(lesson):
    near, far = (lesson.frame(gap=gap).readings for gap in (3, 6))
    lesson.says(
        "drag the orange cloud away", lesson.frame().items["clouds"].layers[-1].setting == "gap"
    )
    lesson.says(f"At a gap of 3, MMD is {near['mmd'][0]:.2f}")
    lesson.says(f"At 6 it is still {far['mmd'][0]:.2f}")
    wide = lesson.frame(gap=6, sigma=3).readings
    lesson.says("widen σ to 3", towards_the_target(wide["mmd"][1]) > 0.05)
    lesson.says("on top of W₂", np.isclose(far["sinkhorn"][0], far["wasserstein"][0]))
    lesson.says("lie 5 apart")
    lesson.answer(round(lesson.frame(gap=5).readings["wasserstein"][0], 9))
    assert_allclose(far["wasserstein"][1], near["wasserstein"][1], atol=1e-9)
    lesson.says("Set the gap to 6", abs(towards_the_target(far["mmd"][1])) < 1e-6)
    lesson.answer("W₂'s")


def test_7_reading_a_plan(lesson):
    frame = lesson.frame()
    shares = frame.solutions["sinkhorn"].plan / frame.clouds.problem.source_weights[:, None]
    lesson.says("each row adds up to 100%", np.allclose(shares.sum(axis=1), 1))
    for seed in range(4):
        raster = lesson.frame(seed=seed).items["first-plan"].layers[2]
        assert_allclose(raster.levels, 255 * np.eye(5))
    lesson.says("point at a row", raster.rows is not None)
    blurred = lesson.frame(epsilon=50).solutions["sinkhorn"]
    lesson.says("type 50 for ε", shrinkage(blurred) > 0.95)
    lesson.says("about 20% to each of the 5 targets", np.allclose(5 * blurred.plan, 0.2, atol=0.02))
    lesson.says("half of its mass to a target at 2 on a line, and half to one at 6")
    lesson.answer(solve_emd(Problem([0], [2, 6])).transported.item())


def test_8_overfitting(lesson):
    def errors(**changes):
        frame = lesson.frame(**changes)
        assert_allclose(frame.clouds.truth, frame.clouds.problem.source, atol=1e-12)
        return [
            map_error(frame.solutions[n].transported, frame.clouds.truth)
            for n in ("emd", "sinkhorn")
        ]

    for error in errors():
        lesson.says(f"its error is {error:.2g}")
    others = np.array([errors(seed=seed) for seed in range(1, 6)])
    lesson.says("change the seed", len(set(others[:, 0])) == 5)
    lesson.says("each of the seeds 1 to 5", (others[:, 1] < others[:, 0]).all())
    lesson.says("go back to seed 0 and take 300 points", lesson.lesson.values["seed"] == 0)
    lesson.says(f"falls to {errors(size=300)[0]:.2g}")
    solutions = lesson.frame().solutions
    lesson.answer(yes_or_no(solutions["sinkhorn"].transport_cost < solutions["emd"].transport_cost))


def test_9_entropy(lesson):
    def stopped(**changes):
        return lesson.frame(**changes).solutions["truncated"]

    whole = lesson.frame().solutions["sinkhorn"]
    lesson.says(f"among {whole.spread:.0f} targets", shrinkage(whole) > 0.1)
    lesson.says(f"the whole mass is {whole.plan.sum():.0f}")
    are_level = [
        [np.ptp(stopped(steps=k).plan.sum(axis)) < 1e-9 for axis in (1, 0)] for k in (1, 2, 3)
    ]
    lesson.says(
        "take turns to be level", are_level == [[True, False], [False, True], [True, False]]
    )
    lesson.says("By step 20", np.abs(stopped(steps=20).plan - whole.plan).sum() < 0.03)
    lesson.says("type 10 for ε", shrinkage(lesson.frame(epsilon=10).solutions["sinkhorn"]) > 0.9)
    blurred = lesson.frame(epsilon=1e3).solutions["sinkhorn"]
    assert np.abs(blurred.transported - blurred.problem.target.mean(axis=0)).max() < 0.01
    lesson.answer("At the targets' mean")
    sharp, usual = stopped(steps=20, epsilon=0.03), stopped(steps=20)
    lesson.says("steps at 20, lower ε to 0.03", sharp.marginal_error > 10 * usual.marginal_error)
    lesson.answer("More steps")


def test_10_sigma(lesson):
    def at(sigma):
        return lesson.frame(sigma=sigma).solutions["kme-full"]

    lesson.says(f"among {at(None).spread:.1f} targets")
    lesson.says("type 0.3 for σ")
    lesson.says(f"about {at(0.3).spread:.0f} targets")
    lesson.says("At 2 the moons blur", shrinkage(at(2)) > 0.8)
    exact, sharp = lesson.frame().solutions["emd"], at(0.01)
    assert sharp.spread < 1.5
    assert map_error(sharp.transported, exact.transported) < 0.01
    lesson.answer("EMD's")


def test_11_lambda_against_nu(lesson):
    def at(**changes):
        return lesson.frame(**changes).solutions["kme"]

    low = at(lam=0, nu=60)
    source, sigma = low.problem.source, lesson.lesson.values["sigma"]

    def fine(width):
        problem, plan = low.problem, low.plan
        sides = (
            (source, plan.sum(1), problem.source_weights),
            (problem.target, plan.sum(0), problem.target_weights),
        )
        return sum(mmd(Problem(x, x, got, wanted), width) ** 2 for x, got, wanted in sides)

    is_so = np.isclose(low.objective, low.transport_cost + 60 * fine(sigma / np.sqrt(2)))
    lesson.says(f"about {1 / np.sqrt(2):.1f} times as wide", is_so)
    holds = misplaced(at(lam=0)) < 0.01
    for words in ("type 0 for λ", "Little changes", "lower λ to 0", "type 0 for λ"):
        lesson.says(words, holds)
    lesson.says(f"type 60 for ν, and {misplaced(low):.0%} of the mass")
    swapped = at(lam=60, nu=0)
    lesson.says(f"λ at 60 and ν at 0 instead, the share is {misplaced(swapped):.0%}")
    lesson.answer(yes_or_no(not holds))
    is_left = source[low.unmapped].mean() < source.mean()
    lesson.answer(f"The source's {'left' if is_left else 'right'} part")


def test_12_letting_go(lesson):
    def crosses(**changes):
        return lesson.frame(**changes).solutions["kme-separable"].unmapped

    frame = lesson.frame()
    source, kme = frame.clouds.problem.source, frame.solutions["kme-separable"]
    outliers = (source < -1.5).all(axis=1)
    lesson.says(f"has {outliers.sum()} of them", crosses()[outliers].all())
    lesson.says(f"At λ = {frame.values['lam']:g} it drops {crosses().sum()} points")
    lesson.says(f"so {crosses()[~outliers].sum()} of them are honest")
    lesson.says(f"type 100 for λ, and {crosses(lam=100).sum()} crosses")
    lesson.says(f"At 160 there are still {crosses(lam=160).sum()}")
    lesson.says("At 200 every point moves", not any(crosses(lam=k).any() for k in (200, 500, 1e4)))
    assert kme.transport_cost < frame.solutions["emd"].transport_cost
    lesson.answer(yes_or_no(misplaced(kme) < 0.01))


def test_13_the_bells(lesson):
    def forms(**changes):
        solutions = lesson.frame(**changes).solutions
        return solutions["kme-simplified"], solutions["kme-full"]

    (sparse, full), (still_sparse, blurred) = forms(), forms(sigma=0.3)
    lesson.says(f"among {full.spread:.1f} targets")
    lesson.says(f"only {sparse.spread:.1f} targets")
    lesson.says("bars are so ragged", sparse.plan.sum(axis=1).std() > full.plan.sum(axis=1).std())
    lesson.says("type 0.3 for σ")
    lesson.says("The full plan blurs", blurred.spread > 3 * full.spread)
    lesson.says(f"drops {still_sparse.unmapped.sum()} points", still_sparse.spread < 2)
    layers = lesson.frame(sigma=0.3).items["first-arrows"].layers
    marked = next(each for each in layers if getattr(each, "marker", "") == "cross")
    lesson.says("Those are the crosses", len(marked.xy) == still_sparse.unmapped.sum())
    lesson.answer("Building it from bells")


def test_14_rates(lesson):
    def gains(name, **changes):
        return [gain(means) for means in lesson.frame(**changes).estimates[name].values()]

    by_transport, by_kernel = gains("wasserstein"), gains("mmd")
    assert (min(DIMENSIONS), max(DIMENSIONS)) == (1, 50)
    lesson.says("The right distance is 0")
    lesson.says(f"from {SIZES[0]} to {SIZES[-1]} points")
    lesson.says(f"W₂ gets {by_transport[0]:.1f} times smaller")
    lesson.says(f"In 50 dimensions it gets only {by_transport[-1]:.1f} times smaller")
    lesson.says("about 4 times smaller in every dimension", np.allclose(by_kernel, 4, rtol=0.1))
    lesson.says("type 2 for σ")
    lesson.says("stay about as steep", np.allclose(gains("mmd", sigma=2), 4, rtol=0.25))
    lesson.says("like a distance squared", np.isclose(gains("kl")[0], by_kernel[0] ** 2, rtol=0.25))
    lesson.says("to halve MMD's estimate")
    lesson.answer(2 ** (np.log(16) / np.log(np.mean(by_kernel))))
    lesson.says("The square root of 4 is 2")


def test_15_maps_in_high_dimension(lesson):
    def mean(name, dimension=100, of="in_sample"):
        trials = lesson.frame(at_dimension=str(dimension)).trials[100, dimension]
        return np.mean([getattr(trial[name], of) for trial in trials])

    lesson.says(f"In 100 dimensions its error is {mean('emd'):.2f}")
    lesson.says(f"many targets, and gets {mean('kme'):.2f}", mean("kme", of="variance") < 0.8)
    lesson.says(f"averages too, and gets {mean('sinkhorn'):.2f}")
    lesson.says("which EMD cannot", np.isnan(mean("emd", of="out_of_sample")))
    lesson.says(f'"not moving" gets {mean("still"):.2f}')
    finding = lesson.frame(at_dimension="2").items["findings"]
    lesson.says("set the dimension to 2", "in 2 dimensions" in finding.lead)
    lesson.says("KME beats not moving there", mean("kme", 2) < mean("still", 2))
    assert mean("still") < mean("emd")
    lesson.answer("Simple rules, such as not moving")


def test_16_adaptation(lesson):
    def accuracy(name, **changes):
        return lesson.frame(**changes).scores[name].accuracy

    lesson.says(f"Its accuracy is {accuracy('emd'):.0%}")
    lesson.says("over 99%", accuracy("hot") > 0.99)
    lesson.says("until 90°", accuracy("hot", angle=80) > 0.95)
    clouds = lesson.frame().clouds
    upper, lower = (clouds.problem.source[clouds.source_labels == label] for label in (0, 1))
    turned = Problem(-(upper - upper.mean(axis=0)), lower - lower.mean(axis=0))
    lesson.says("the other one turned by 180°", solve_emd(turned).transport_cost < 0.03)
    lesson.says(
        "at 90° both matchings cost the same", abs(lesson.frame(angle=90).hot.margin) < 0.05
    )
    lesson.says("set the angle to 90")
    lesson.says("nearly all wrong with seed 0", accuracy("hot", angle=90, seed=0) < 0.02)
    lesson.says("nearly all right with seed 1", accuracy("hot", angle=90, seed=1) > 0.98)
    for words in ("At 110°", "Set the angle to 110"):
        lesson.says(words, accuracy("hot", angle=110) < 0.02)
    lesson.answer("Nearly none")
