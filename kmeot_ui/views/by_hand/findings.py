"""Totals and verdicts for a student's plan or potentials, beside the optimal coupling."""

from itertools import combinations

import numpy as np

from kmeot_core.basics.advice import counted
from kmeot_core.basics.checks import Indices

from ...catalog.records import SOURCE
from ...drawing.graph import numeral
from ...drawing.items import Bar, Ranking, Sentence
from .puzzle import Puzzle, trip_name
from .worksheet import Worksheet

_CHEAPEST = "The cheapest plan (EMD)"


def primal_sum(puzzle: Puzzle, plan: Indices) -> Sentence:
    if not plan.any():
        return Sentence("A plan's cost is mass × cost, added up over its trips.")
    terms = (f"{plan[i, j]}×{puzzle.costs[i, j]}" for i, j in np.argwhere(plan))
    return Sentence(f"{' + '.join(terms)} = {puzzle.cost_of(plan)}", lead="Mass × cost:")


def dual_sum(worksheet: Worksheet) -> Sentence:
    terms = (
        f"{mass}×{potential}" if potential >= 0 else f"{mass}×({numeral(potential)})"
        for masses, potentials in zip(worksheet.puzzle.masses, worksheet.potentials, strict=True)
        for mass, potential in zip(masses, potentials, strict=True)
    )
    dual = numeral(worksheet.dual_value)
    return Sentence(f"{' + '.join(terms)} = {dual}", lead="Mass × price:")


def _bars(*rows: tuple[str, str, int]) -> Ranking:
    """Draw a bar for each row, which is a name, a colour and a total."""
    longest = max(1, *(total for _, _, total in rows))
    return Ranking(
        tuple(
            (name, Bar(((colour, max(total, 0) / longest),)), numeral(total))
            for name, colour, total in rows
        )
    )


def primal_totals(worksheet: Worksheet) -> Ranking:
    """Compare the student's cost with EMD's, which stays hidden until their plan is complete."""
    own, least = worksheet.puzzle.cost_of(worksheet.plan), worksheet.puzzle.least_cost
    if worksheet.left(SOURCE).any():
        return Ranking((("Your plan so far", Bar(()), str(own)), (_CHEAPEST, Bar(()), "?")))
    colour = "good" if own == least else "accent"
    return _bars(("Your plan", colour, own), (_CHEAPEST, "muted", least))


def dual_totals(worksheet: Worksheet) -> Ranking:
    dual, least = worksheet.dual_value, worksheet.puzzle.least_cost
    colour = "warning" if len(worksheet.violations) else "good" if dual == least else "accent"
    return _bars(
        ("The prices earn (the dual total)", colour, dual),
        ("The cheapest plan costs (the primal total)", "muted", least),
    )


def _hint(worksheet: Worksheet) -> str:
    costs, trips = worksheet.puzzle.costs, np.argwhere(worksheet.plan).tolist()
    savings = {
        (trip_name(i, j), trip_name(k, m)): costs[i, j] + costs[k, m] - costs[i, m] - costs[k, j]
        for (i, j), (k, m) in combinations(trips, 2)
    }
    best = max(savings, key=savings.__getitem__)
    if savings[best] <= 0:
        return "No swap between two trips helps. Three or more must pass their targets round."
    return f"Let the trips {best[0]} and {best[1]} swap their targets."


def primal_finding(worksheet: Worksheet) -> Sentence:
    puzzle, left = worksheet.puzzle, int(worksheet.left(SOURCE).sum())
    if left:
        return Sentence(
            "Every source must send all that it has, and every target must get all that it wants.",
            lead=f"You have {counted(left, 'unit')} of mass left to move.",
        )
    if excess := puzzle.cost_of(worksheet.plan) - puzzle.least_cost:
        return Sentence(_hint(worksheet), lead=f"Your plan costs {excess} more than the cheapest.")
    is_same = np.array_equal(worksheet.plan, puzzle.optimal_coupling)
    said = "It is the plan that EMD finds." if is_same else "EMD finds another, which ties with it."
    return Sentence(said, "good", lead="No plan is cheaper than yours.")


def cheapest_finding(puzzle: Puzzle) -> Sentence:
    plan = puzzle.optimal_coupling
    splitting = int((np.count_nonzero(plan, axis=1) > 1).sum())
    said = f"It uses {np.count_nonzero(plan)} of the {counted(plan.size, 'possible trip')}."
    if splitting:
        said += f" It splits the mass of {counted(splitting, 'source')}."
    lead = f"The cheapest plan costs {puzzle.least_cost}."
    return Sentence(f"{said} The method that finds it is called EMD.", lead=lead)


def dual_finding(worksheet: Worksheet) -> Sentence:
    if len(violations := worksheet.violations):
        return Sentence(
            "Anyone would rather make that trip themselves, so these prices do not count.",
            "warning",
            lead=f"The charge for {trip_name(*violations[0])} is more than the trip costs.",
        )
    dual, least = worksheet.dual_value, worksheet.puzzle.least_cost
    if dual < least:
        return Sentence(
            f"They can earn {least - dual} more. One price may have to fall for others to rise.",
            lead=f"These prices prove that no plan costs less than {numeral(dual)}.",
        )
    return Sentence(
        "So no plan is cheaper, and no prices earn more. Each trip in use is charged its cost.",
        "good",
        lead=f"The two totals meet at {least}.",
    )
