"""Whatever a student does, the figures are whole, and the plan and prices are the best."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.optimize import linprog

from kmeot_ui.views.by_hand.page import BY_HAND
from kmeot_ui.views.by_hand.puzzle import PUZZLES

STEPS = st.from_regex(
    r"\A(m[st]_[0-8]_-?\d\.5_\d|[uddhlk][st]_[0-3]|v[st]_[0-3]_-?\d\d|d[st]_0|n[st]|p_[0-8]_[0-3]|[xzb])\Z"
).filter(str.isascii)


def frame(*steps, **values):
    return BY_HAND.frame({"edits": BY_HAND.settings["edits"].parse("*".join(steps)), **values})


def figures(table):
    return [[square.text for square in row] for row in table.rows]


def least_cost(puzzle):
    rows, columns = puzzle.costs.shape
    sums = np.vstack([np.kron(np.eye(rows), np.ones(columns)), np.tile(np.eye(columns), rows)])
    return linprog(puzzle.costs.ravel(), A_eq=sums, b_eq=np.concatenate(puzzle.masses)).fun


@settings(max_examples=120)
@given(
    st.lists(STEPS, max_size=40),
    st.sampled_from(list(PUZZLES)),
    st.sampled_from(["sqeuclidean", "cityblock"]),
    st.sampled_from(["pair", "cheapest", "prices"]),
)
def test_any_steps_leave_a_puzzle_whose_totals_meet(steps, name, cost, task):
    worksheet = frame(*steps, puzzle=name, trip_cost=cost, task=task).worksheet
    puzzle = worksheet.puzzle
    places = [*puzzle.places[0], *puzzle.places[1]]
    assert len(set(places)) == len(places)
    assert max(puzzle.costs.shape) <= 8
    assert_array_equal(puzzle.optimal_coupling.sum(axis=1), puzzle.masses[0])
    assert_array_equal(puzzle.optimal_coupling.sum(axis=0), puzzle.masses[1])
    assert min(*worksheet.left(0), *worksheet.left(1), worksheet.plan.min()) >= 0
    assert (np.add.outer(*puzzle.optimal_potentials) <= puzzle.costs).all()
    primal = puzzle.cost_of(puzzle.optimal_coupling)
    dual = replace(worksheet, own_potentials=None).dual_value
    assert primal == dual == round(least_cost(puzzle))


@given(st.lists(STEPS, min_size=1, max_size=30), st.lists(STEPS, max_size=5))
def test_a_position_stands_for_all_the_steps_that_led_to_it(steps, more):
    position = frame(*steps, puzzle="uneven").values["edits"]
    assert "*" not in position
    for task in ("pair", "prices"):
        long, short = (
            frame(*each, *more, puzzle="uneven", task=task) for each in (steps, [position])
        )
        assert long.worksheet.picked == short.worksheet.picked
        assert long.worksheet.puzzle == short.worksheet.puzzle
        for name in ("plan", "prices", "finding"):
            assert long.items[name] == short.items[name]


@pytest.mark.parametrize(
    "position",
    [
        "w_____",
        "w_0.0.2_1.1.1_0__",
        "w_0.0.1_0.0.1_0__",
        "w_0.9.1_1.1.1_0__",
        "w_0.0.0_1.1.0_0__",
        "w_0.0.1_1.1.1_2__",
        "w_0.0.1_1.1.1_0.0__",
        "w_0.0.1_1.1.1_0_1.1_",
        "w_0.0.1_1.1.1_0__5",
    ],
)
def test_a_position_that_cannot_be_gets_a_notice(position):
    assert not frame("w_0.0.1_1.1.1_0_1.0_5.-3").notices
    opened = frame(position)
    assert (opened.rejected, opened.worksheet.puzzle) == (["edits"], frame().worksheet.puzzle)


def test_a_price_can_be_typed():
    potentials = frame("z", "vt_1_-12", "vs_0_9999", "hs_0").worksheet.potentials
    assert [each.tolist() for each in potentials] == [[9999, 0, 0], [0, -12, 0]]


def test_a_swap_shows_in_the_table_which_keeps_its_order():
    before = figures(frame(task="cheapest").items["plan"])
    after = figures(frame("mt_0_6_1", task="cheapest").items["plan"])
    assert before[:2] == [["", "A", "B", "C", "sends"], ["1", "1", "0", "0", "1"]]
    assert [row[0] for row in after] == [row[0] for row in before]
    assert after[0] == before[0]
    assert after[1:4] != before[1:4]


def test_links_are_as_thick_as_their_mass():
    drawn = frame(puzzle="uneven", task="cheapest")
    links = next(each for each in drawn.items["points"].layers[1:] if each.name == "mass sent")
    plan = drawn.worksheet.puzzle.optimal_coupling
    assert_array_equal(links.width / links.width.min(), plan[plan > 0] / plan[plan > 0].min())


def test_a_students_plan_is_scored_only_once_it_is_whole():
    assert frame("ks_1", "kt_0").items["totals"].rows[1][2] == "?"
    greedy = frame("ks_1", "kt_0", "p_2_2", "kt_1", "ks_0")
    assert [row[2] for row in greedy.items["totals"].rows] == ["33", "25"]
    assert greedy.items["finding"].text == "Let the trips 1→B and 2→A swap their targets."
    mended = frame(greedy.values["edits"], "ks_0", "kt_0", "p_1_1")
    assert mended.items["finding"].lead == "No plan is cheaper than yours."


def test_a_plan_that_ties_with_emds_counts_as_the_cheapest():
    plans = [("p_0_0", "p_1_1", "p_2_2"), ("p_0_1", "p_1_0", "p_2_2")]
    line = ["ms_0_0_5", "ms_1_1_5", "mt_0_2_5", "mt_1_3_5"]
    findings = [frame(*line, *plan, trip_cost="cityblock").items["finding"] for plan in plans]
    assert {finding.tone for finding in findings} == {"good"}
    assert sum("ties" in finding.text for finding in findings) == 1


def test_prices_that_overcharge_do_not_count():
    items = frame("b", "hs_0", task="prices").items
    assert items["finding"].tone == "warning"
    assert "over" in {square.look for row in items["charges"].rows for square in row}


@pytest.mark.parametrize("name", PUZZLES)
def test_the_script_gives_the_cost_on_screen(name, capsys):
    drawn = frame("us_0", "nt", puzzle=name, task="cheapest")
    exec(BY_HAND.exports(drawn).script, {})
    assert f"costs {capsys.readouterr().out.split()[-1]}." in drawn.items["finding"].lead
