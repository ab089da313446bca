"""Every number, every Try and every answer in the course, on that lesson's own figure."""

import re
from itertools import permutations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import cumulative_trapezoid, trapezoid
from scipy.optimize import linprog
from scipy.signal import find_peaks

from kmeot_core import InputError, Problem, solve_emd
from kmeot_ui.course import lesson_files, read_lesson
from kmeot_ui.course.glossary import glossary

from course import Marking
from oracles import gram_matrix


@pytest.fixture
def lesson(request):
    """The one whose number is in the test's name. The test must leave nothing of it unchecked."""
    marking = Marking.of_number(int(request.node.name.split("_")[1]))
    yield marking
    assert marking.what_is_left() == []


def layer(frame, panel, name):
    return next(each for each in frame.items[panel].layers if getattr(each, "name", "") == name)


def numbers_in(text):
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", text)]


def table(frame, panel):
    """The numbers in a table's cells, without its headings and margins."""
    rows = (row[1:] for row in frame.items[panel].rows[1:])
    cells = ([each.text for each in row if each.look != "margin"] for row in rows)
    return np.array(
        [[each.replace("−", "-").rstrip("✓✕") for each in row] for row in cells if row], int
    )


def steppers(frame, panel):
    return [[int(each.value) for each in group] for group in frame.items[panel].groups]


def totals(frame):
    return [int(number) for _, _, number in frame.items["totals"].rows]


def cheapest_plan(costs, has, wants):
    """Tries every plan in whole units, of which just one must be the cheapest."""
    units = np.repeat(range(len(has)), has)
    plans = []
    for targets in set(permutations(np.repeat(range(len(wants)), wants))):
        plans.append(np.zeros_like(costs))
        np.add.at(plans[-1], (units, targets), 1)
    best, second, *_ = sorted(np.unique(plans, axis=0), key=lambda plan: np.vdot(plan, costs))
    assert np.vdot(best, costs) < np.vdot(second, costs)
    return best


def trip_costs(frame):
    source, target = (layer(frame, "points", side).xy for side in ("source", "target"))
    return ((source[:, None] - target) ** 2).sum(axis=2).astype(int)


def error(moved, truth):
    return ((moved - truth) ** 2).sum(axis=1).mean()


def misplaced(solution):
    """The share of the mass that fails to leave, or to arrive, if that is more."""
    plan, problem = solution.plan, solution.problem
    short = problem.source_weights - plan.sum(axis=1), problem.target_weights - plan.sum(axis=0)
    return max(each.clip(0).sum() for each in short)


def off_centre(solution):
    """How far the arrows end from the targets' mean, as a share of how far the targets lie."""
    target = solution.problem.target
    middle = target.mean(axis=0)
    return np.sqrt(error(solution.transported, middle) / error(target, middle))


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
    def trip(row, column):
        return f"{row + 1}→{'ABC'[column]}"

    frame = lesson.frame()
    costs = table(frame, "costs")
    assert_allclose(costs, trip_costs(frame))
    x, y = layer(frame, "points", "target").xy[0] - layer(frame, "points", "source").xy[0]
    lesson.gives("1 … A … {:g} … across … {:g} up", x, y)
    lesson.gives("{:g}² + {:g}² = {}", x, y, costs[0, 0])
    free, picks = costs.astype(float), []
    for _ in costs:
        row, column = np.unravel_index(free.argmin(), free.shape)
        free[row] = free[:, column] = np.inf
        picks.append((row, column))
    names = [name for row, column in picks for name in (row + 1, "ABC"[column])]
    lesson.gives("greedy … {} … {} … {} … {} … {} … {}", *names)
    paid, least = totals(lesson.frame(*(f"ks_{row}*kt_{column}" for row, column in picks)))
    lesson.gives("costs … {}", paid)
    plan = cheapest_plan(costs, [1] * 3, [1] * 3)
    lesson.says("cheaper", least == np.vdot(plan, costs) < paid)
    lesson.answer(least)
    trips = [trip(*each) for each in np.argwhere(plan)]
    lesson.gives("{} … {} … {} … {} + {} + {}", *trips, *costs[plan > 0])
    lesson.yes_or_no(plan[picks[0]] > 0)
    lesson.gives("cheapest … {}", trip(*picks[0]))
    lesson.says("1 or 3 … long … B", costs[[0, 2], 1].min() >= 2 * costs[plan > 0].max())


def test_2_splitting(lesson):
    frame = lesson.frame()
    costs, (has, wants) = table(frame, "costs"), steppers(frame, "masses")
    lesson.gives("source … {} … target … {}", *set(has), *set(wants))
    partly = lesson.frame("p_0_0*p_0_0")
    margin, sent = partly.items["plan"].rows[1][-1].text, table(partly, "plan")[0].sum()
    lesson.gives("{} … {} … {}", margin, sent, has[0])
    plan = cheapest_plan(costs, has, wants)
    clicked = lesson.frame(*(f"p_{i}_{j}" for i, j in np.argwhere(plan) for _ in range(plan[i, j])))
    lesson.says("click … moved", clicked.items["finding"].tone == "good")
    lesson.gives("cost … {}", totals(clicked)[0])
    has_now, wants_now = steppers(lesson.frame("us_0"), "masses")
    lesson.says("+ … source 1", np.subtract(has_now, has).tolist() == [1, 0])
    lesson.says("Target A … more", np.subtract(wants_now, wants).tolist() == [1, 0, 0])
    lesson.choose(dict(zip("ABC", (plan > 0).all(axis=0), strict=True)))
    is_so = costs[1, 0] >= 2 * costs[0, 0] and costs[0, 2] >= 2 * costs[1, 2]
    lesson.says("A … nearer … 1 … C … 2", is_so)
    lesson.gives("{} … left … B", *set(plan[:, 1]))
    columns = table(clicked, "plan").sum(axis=0)
    lesson.choose(
        {
            "target": columns.tolist() == wants,
            "source": np.isin(columns, has).all(),
            "cost": np.isin(columns, [totals(clicked)[0], *(plan * costs).sum(axis=0)]).all(),
        }
    )


def test_3_quantiles(lesson):
    def dots(**changes):
        frame = lesson.frame(**changes)
        return [layer(frame, "quantiles", name).xy[0, 0] for name in ("start", "end")]

    def share_left_of(place, heap):
        return np.interp(place, heap[1:, 0], cumulative_trapezoid(heap[:, 1], heap[:, 0]))

    source, target = (layer(lesson.frame(), "densities", side).xy for side in ("source", "target"))
    lesson.gives("whole … {:.0%}", share_left_of(np.inf, source))
    x, y = dots()
    shares = share_left_of(x, source), share_left_of(y, target)
    lesson.gives("{:.0%} … source … {:.0%} … target", *shares)
    played = np.array([dots(level=level) for level in range(10, 91, 2)])
    steps = np.diff(played, axis=0)
    lesson.says("Play", lesson.lesson.page.settings["level"].plays)
    lesson.says("dots … right", (steps > 0).all())
    start = steps[:, 1].argmax()
    quickest = played[start : start + 2, 1].mean()
    left, right = layer(lesson.frame(), "densities", "target's handles").xy
    is_low = np.interp(quickest, *target.T) < 0.3 * min(left[1], right[1])
    lesson.says("blue … valley", is_low and left[0] < quickest < right[0])
    x, y = dots(level=50)
    lesson.answer(y)
    shares = share_left_of(x, source), share_left_of(y, target)
    lesson.gives("source's {:.0%} … 50 … target's {:.0%}", *shares)
    problem = Problem([0, 1], [2, 3])
    after = solve_emd(problem).plan > 0
    crossed, in_order = problem.cost_matrix[~after], problem.cost_matrix[after]
    lesson.gives("0 to 3 … 1 to 2 … {:g} + {:g} … {:g} + {:g}", *crossed, *in_order)
    lesson.answer(crossed.sum() - in_order.sum())


def test_4_moving_and_mixing(lesson):
    def now(panel, *steps, **changes):
        return layer(lesson.frame(*steps, **changes), panel, "now").xy[1:-1]

    def heap(side, *steps):
        return layer(lesson.frame(*steps), "mixing", side).xy

    def place_and_width(curve):
        xs, heights = curve.T
        place = trapezoid(xs * heights, xs)
        return np.array([place, np.sqrt(trapezoid((xs - place) ** 2 * heights, xs))])

    def tops(curve):
        return curve[find_peaks(curve[:, 1], prominence=0.01)[0], 0]

    source, target, mixed = heap("source"), heap("target"), now("mixing")
    lesson.says("half … density", np.allclose(mixed, (source + target) / 2))
    left, right = tops(mixed)
    between = mixed[(left < mixed[:, 0]) & (mixed[:, 0] < right), 1]
    lesson.says("two … bumps … between", between.min() < 0.05 * between.max())
    moving, halfway = now("moving"), (place_and_width(source) + place_and_width(target)) / 2
    is_halfway = np.allclose(place_and_width(moving), halfway, atol=0.02)
    lesson.says("halfway … place … width", is_halfway and len(tops(moving)) == 1)
    lesson.says("Play", lesson.lesson.page.settings["time"].plays)
    slides, fades = ([tops(now(p, time=t))[0] for t in (0, 0.1, 0.2)] for p in ("moving", "mixing"))
    lesson.says("slides … fades", min(np.diff(slides)) > 0.4 and np.ptp(fades) < 0.05)
    x, y = layer(lesson.frame(), "densities", "target's handles").xy[0]
    raised = f"mt_0_{x:g}_{y + 0.3:g}"
    for words, before, after in (
        ("ring up … narrower", target, heap("target", raised)),
        ("moving bump", moving, now("moving", raised)),
    ):
        lesson.says(words, place_and_width(after)[1] < 0.9 * place_and_width(before)[1])
    apart = "ms_0_-4_1*mt_0_4_1"
    (start,), (end,) = tops(heap("source", apart)), tops(heap("target", apart))
    place = place_and_width(now("moving", apart, time=0.75))[0]
    lesson.gives("source … {:.0f} … target … {:.0f} … time=0.75", start, end)
    lesson.answer(round(place, 1))
    lesson.gives("{:.0f} … {:.0f} … {:.0f}", end - start, place - start, start)
    lesson.gives("mixture … {:.0f} … {:.0f}", *tops(now("mixing", apart, time=0.75)))


def test_5_prices(lesson):
    def look(*steps):
        return lesson.frame(*steps).items["charges"].rows[2][1].look

    def price(*steps):
        return steppers(lesson.frame(*steps), "prices")[1][0]

    costs, twice, thrice = trip_costs(lesson.frame()), ["ht_0"] * 2, ["ht_0"] * 3
    lesson.gives("A … price … {}", price(*twice))
    lesson.says("2→A … tick", look(*twice) == "level" != look("ht_0"))
    lesson.says(f"{price(*thrice)} … cross", look(*thrice) == "over")
    for steps, mark in ((twice, "✓"), (thrice, "✕")):  # Colour is not all that tells them apart.
        assert lesson.frame(*steps).items["charges"].rows[2][1].text.endswith(mark)
    raised = lesson.frame(*twice, *["hs_0"] * 8, *["ht_1"] * 10, *["ht_2"] * 5)
    earned, least = totals(raised)
    is_allowed = (table(raised, "charges") <= costs).all()
    lesson.says(f"{price(*twice)} … meet", is_allowed and earned == least)
    best, charged = lesson.frame("b"), [np.r_[f, g] for f, g in product(np.eye(3), repeat=2)]
    most = -linprog(-np.ones(6), charged, costs.ravel(), bounds=(None, None)).fun
    assert totals(best)[0] == pytest.approx(most)
    lesson.answer(most)
    excess = (table(best, "charges") - costs)[cheapest_plan(costs, [1] * 3, [1] * 3) > 0]
    lesson.choose({"Less": any(excess < 0), "Exactly": all(excess == 0), "More": any(excess > 0)})


def test_6_distances(lesson):
    def distance(name, **changes):
        layers = lesson.frame(**changes).items["curves"].layers
        dots = (each for each in layers if hasattr(each, "marker") and each.name == name)
        return next(dots).xy[0, 1]

    def pull(name, **changes):
        """The mean of the arrows, along the way to the target."""
        frame = lesson.frame(**changes)
        arrows = layer(frame, f"{name}-pull", "pull")
        return (arrows.end - arrows.start)[:, 0].sum() / len(frame.clouds.problem.source)

    grip = lesson.frame().items["clouds"].layers[-1]
    lesson.says("drag … orange", grip.setting == "gap")
    lesson.gives("gap=3 … MMD … {:.2f}", distance("MMD", gap=3))
    lesson.gives("6 … {:.2f}", distance("MMD", gap=6))
    lesson.says("σ=3 … towards blue", pull("mmd", gap=6, sigma=3) > 0.05)
    lesson.says("on top of W₂", np.isclose(distance("Sinkhorn", gap=6), distance("W₂", gap=6)))
    problem = lesson.frame(gap=5).clouds.problem
    (gap,) = set(np.linalg.norm(problem.target - problem.source, axis=1).round(9))
    lesson.gives("{:g} apart", gap)
    lesson.answer(distance("W₂", gap=5))
    near, far = pull("wasserstein", gap=3), pull("wasserstein", gap=6)
    lesson.says("gap=6 … equally", np.isclose(near, far))
    lesson.choose({"MMD": pull("mmd", gap=6) > 0.01, "W₂": far > 0.01})


def test_7_reading_a_plan(lesson):
    frame = lesson.frame()
    sinkhorn = frame.solutions["sinkhorn"]
    shares = sinkhorn.plan / frame.clouds.problem.source_weights[:, None]
    lesson.gives("row … {:.0%}", *set(shares.sum(axis=1).round(3)))
    for seed in range(4):
        assert_allclose(
            layer(lesson.frame(seed=seed), "first-plan", "plan").levels, 255 * np.eye(5)
        )
    # A row lights the right trips only if it names the source whose shares it shows.
    raster = layer(frame, "second-plan", "plan")
    named = shares[np.ix_(raster.rows, raster.columns)]
    levels = raster.levels.ravel()[named.ravel().argsort()].tolist()
    lesson.says("point … row", levels == sorted(levels) and len(set(levels)) > 5)
    blurred = lesson.frame(epsilon=50).solutions["sinkhorn"]
    shares = blurred.plan / blurred.plan.sum(axis=1, keepdims=True)
    lesson.says(f"ε=50 … 20% … {shares.shape[1]} targets", np.allclose(shares, 0.2, atol=0.02))
    lesson.says("arrows … middle", off_centre(blurred) < 0.05)
    split = solve_emd(Problem([0], [2, 6]))
    lesson.says("half … 2 … half … 6", np.allclose(split.plan, 0.5))
    lesson.answer(split.transported.item())
    arrows = layer(frame, "second-arrows", "barycentric map")
    assert_allclose(arrows.end, 5 * sinkhorn.plan @ sinkhorn.problem.target, atol=1e-4)


def test_8_overfitting(lesson):
    def errors(**changes):
        frame = lesson.frame(**changes)
        assert_allclose(frame.clouds.truth, frame.clouds.problem.source, atol=1e-12)
        solutions = frame.solutions["emd"], frame.solutions["sinkhorn"]
        return [error(each.transported, frame.clouds.truth) for each in solutions]

    lesson.gives("EMD … error … {:.2g}", errors()[0])
    lesson.gives("Sinkhorn … error … {:.2g}", errors()[1])
    others = np.array([errors(seed=seed) for seed in range(1, 6)])
    lesson.says("seed … samples", len(set(others[:, 0])) == 5)
    lesson.says("Sinkhorn … 1 to 5", (others[:, 1] < others[:, 0]).all())
    lesson.gives("seed=0 … 300 points … EMD … {:.2g}", errors(seed=0, size=300)[0])
    solutions = lesson.frame().solutions
    lesson.yes_or_no(solutions["sinkhorn"].transport_cost < solutions["emd"].transport_cost)


def test_9_entropy(lesson):
    def stopped(**changes):
        return lesson.frame(**changes).solutions["truncated"]

    def converged(**changes):
        return lesson.frame(**changes).solutions["sinkhorn"]

    whole = converged()
    lesson.gives("{:.0f} targets", whole.spread)
    lesson.says("cloud … small", off_centre(whole) < 0.9)
    lesson.gives("mass … {:g}", whole.plan.sum().round(6))
    are_level = [
        [np.ptp(stopped(steps=k).plan.sum(axis)) < 1e-9 for axis in (1, 0)] for k in (1, 2, 3)
    ]
    lesson.says("turns … level", are_level == [[True, False], [False, True], [True, False]])
    lesson.says("step=20 … alike", np.abs(stopped(steps=20).plan - whole.plan).sum() < 0.03)
    lesson.says("ε=10 … meet", off_centre(converged(epsilon=10)) < 0.1)
    ends = converged(epsilon=1e3).transported
    source, target = whole.problem.source, whole.problem.target
    places = {
        "nearest": target[whole.problem.cost_matrix.argmin(axis=1)],
        "mean": target.mean(axis=0),
        "start": source,
    }
    lesson.choose({word: np.allclose(ends, place, atol=0.01) for word, place in places.items()})
    sharp, usual = stopped(steps=20, epsilon=0.03), stopped(steps=20)
    lesson.says("steps=20 … ε=0.03", sharp.marginal_error > 10 * usual.marginal_error)
    lesson.choose(
        {
            "steps": stopped(steps=40, epsilon=0.03).marginal_error > usual.marginal_error,
            "blurred": converged(epsilon=0.03).spread > whole.spread,
        }
    )


def test_10_sigma(lesson):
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


def test_11_lambda_against_nu(lesson):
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


def test_12_letting_go(lesson):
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


def test_13_the_bells(lesson):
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


def test_14_rates(lesson):
    def gains(name, frame):
        """By dimension, as the table has them."""
        grid = frame.items["gains"]
        row = next(row for row in grid.rows if row[0] == name)
        cells = zip(grid.header[1:], row[1:], strict=True)
        return {numbers_in(heading)[0]: float(cell) for heading, cell in cells}

    def line(name, dimension):
        """The sizes and the estimates, from their logarithms in the graph."""
        return 10 ** layer(frame, f"{name}-rate", f"d = {dimension:g}").xy.T

    frame = lesson.frame()
    by_transport, by_kernel, by_kl = (gains(name, frame) for name in ("W₂", "MMD", "KL"))
    sizes, _ = line("wasserstein", 1)
    lesson.gives("samples … {:.0f} … {:.0f}", sizes[0], sizes[-1])
    # The mean of MMD² is the true one plus a multiple of 1 / size.
    fits = [np.polyfit(1 / sizes, line("mmd", d)[1] ** 2, 1) for d in by_kernel]
    lesson.says("distance … 0", all(abs(limit) < 0.02 * luck for luck, limit in fits))
    lesson.gives("line … W₂ … {:.1f}", by_transport[1])
    lesson.gives("dimensions={:g} … {:.1f}", *max(by_transport.items()))
    lesson.says("MMD … 4 … every dimension", np.allclose(list(by_kernel.values()), 4, rtol=0.1))
    wider = gains("MMD", lesson.frame(sigma=2))
    lesson.says("σ=2 … steep", all(abs(wider[d] / by_kernel[d] - 1) < 0.25 for d in wider))
    lesson.says("KL … squared", np.isclose(by_kl[1], by_kernel[1] ** 2, rtol=0.25))
    powers = np.log(list(by_kernel.values())) / np.log(sizes[-1] / sizes[0])
    lesson.says("halve … square root", np.allclose(powers, 0.5, atol=0.05))
    lesson.answer(2 ** (1 / powers.mean()))
    lesson.gives("root … 4 … {:.0f}", (4**powers).mean())


def test_15_maps_in_high_dimension(lesson):
    def errors(dimension=100, of="in_sample"):
        traces = lesson.frame().items[f"dimension-{of}-chart"].figure["data"]
        lines = (each for each in traces if "lines" in each["mode"])
        return {each["name"]: each["y"][each["x"].index(dimension)] for each in lines}

    high, low, new = errors(), errors(2), errors(of="out_of_sample")
    lesson.gives("EMD … dimensions=100 … {:.2f}", high["EMD"])
    lesson.gives("KME … {:.2f}", high["KME"])
    kept = re.search(r"(\d+)%\D*variance", lesson.frame().items["findings"].text)[1]
    lesson.says("shrinks", int(kept) < 80)
    lesson.gives("Sinkhorn … {:.2f}", high["Sinkhorn"])
    lesson.says("EMD cannot", new.keys() & {"EMD", "KME", "Sinkhorn"} == {"KME", "Sinkhorn"})
    with pytest.raises(InputError):
        solve_emd(Problem([0, 1], [2, 3])).transform([0.5])
    lesson.gives("not moving … {:.2f}", high["not moving"])
    finding = lesson.frame(at_dimension="2").items["findings"]
    lesson.says("dimension=2", float(f"{low['KME']:.2g}") in numbers_in(finding.text))
    lesson.says("beats … not moving", low["KME"] < low["not moving"])
    lesson.choose(
        {"Nothing": high["EMD"] == min(high.values()), "Simple": high["not moving"] < high["EMD"]}
    )


def test_16_adaptation(lesson):
    def accuracy(name, **changes):
        (percent,) = numbers_in(lesson.frame(**changes).items[f"{name}-regions"].remark)
        return percent / 100

    def moons(points, labels):
        return [points[labels == label] for label in (0, 1)]

    def cost(sources, targets):
        return sum(
            solve_emd(Problem(*two)).transport_cost for two in zip(sources, targets, strict=True)
        )

    def wrong_over_right(angle):
        """The ratio of the two matchings' costs."""
        clouds = lesson.frame(angle=angle).clouds
        sources = moons(clouds.problem.source, clouds.source_labels)
        targets = moons(clouds.problem.target, clouds.target_labels)
        return cost(sources, targets[::-1]) / cost(sources, targets)

    lesson.gives("EMD … {:.0%}", accuracy("emd"))
    lesson.says("over 99%", accuracy("hot") > 0.99)
    lesson.says("until 90°", accuracy("hot", angle=80) > 0.95 > 0.05 > accuracy("hot", angle=100))
    clouds = lesson.frame().clouds
    upper, lower = (x - x.mean(axis=0) for x in moons(clouds.problem.source, clouds.source_labels))
    lesson.says("turned … 180°", cost([-upper], [lower]) < cost([upper], [lower]) / 5)
    lesson.says("90° … same", abs(wrong_over_right(90) - 1) < 0.05)
    lesson.says("angle=90 … wrong … seed=0", accuracy("hot", angle=90, seed=0) < 0.02)
    lesson.says("right … seed=1", accuracy("hot", angle=90, seed=1) > 0.98)
    lesson.says("110° … angle=110 … cheaper", wrong_over_right(110) < 0.9)
    right = accuracy("hot", angle=110)
    lesson.choose({"all": right > 0.95, "half": abs(right - 0.5) < 0.2, "none": right < 0.05})
