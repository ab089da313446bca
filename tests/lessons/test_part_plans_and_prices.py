"""Every number, every Try and every answer in lessons 1 to 5, on the lesson's own figure."""

from itertools import permutations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import cumulative_trapezoid, trapezoid
from scipy.optimize import linprog
from scipy.signal import find_peaks

from kmeot_core import Problem, solve_emd

from course import layer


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
