"""Verdicts on a result in plain words, each worked out from that result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array
from kmeot_core.basics.weights import variances
from kmeot_core.solution import fell_short, map_error

from ..catalog.clouds import Clouds
from ..catalog.kme import LAM
from ..catalog.method import Method
from ..catalog.methods import EMD, stopping_step
from ..drawing.items import Bar, Score, Sentence, Tone
from ..drawing.numerals import short
from ..engine.settings import Scaled, symbol_of
from .frame import CloudFrame

# Two numbers that differ by less than this share count as the same.
TIE = 0.03
# Where EMD's number lies along a score's bar.
_EMD_MARK = 0.6
NOTABLY_MISPLACED = 0.05
# This stands in the winner's place, since a draft can rank the methods otherwise.
REFINING = "The scores are not final yet."
_NOTABLY_SHRUNK, _HARDLY_SPREAD = 0.25, 1.5


def listed(names: list[str], joint: str = "and") -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {joint} {names[-1]}"


def shortfall(masses: Array, weights: Array) -> float:
    """Return the mass by which points fall short of their weights, in all."""
    return float((weights - masses).clip(0).sum())


def misplaced(solution: Solution) -> float:
    """Return the share of the mass that the source fails to send, or the target to get, if more."""
    problem, plan = solution.problem, solution.plan
    unsent = shortfall(plan.sum(axis=1), problem.source_weights)
    return max(unsent, shortfall(plan.sum(axis=0), problem.target_weights))


def shrinkage(solution: Solution) -> float:
    """Return the share by which the moved cloud is narrower than the target."""
    problem, mapped = solution.problem, ~solution.unmapped
    moved = variances(solution.transported[mapped], solution.plan.sum(axis=1)[mapped]).sum()
    target = variances(problem.target, problem.target_weights).sum()
    return float(1 - np.sqrt(moved / target)) if target else 0.0


def wrong_class_share(plan: Array, clouds: Clouds) -> float | None:
    """Return the share of the moved mass that lands on another class, if the labels can tell."""
    if (sent := clouds.on_wrong_class(plan)) is None:
        return None
    return float(sent[0].sum() / (sent[1].sum() or 1))


def against_emd(number: float, exact: float) -> tuple[str, Tone]:
    """Return words and a tone that compare a number with EMD's, where less is better."""
    if abs(number - exact) <= TIE * exact + 1e-12:
        return "about the same as EMD's", "plain"
    if number < exact:
        return f"{1 - number / exact:.0%} below EMD's", "good"
    if number < 2 * exact:
        return f"{number / exact - 1:.0%} above EMD's", "warning"
    if number < 100 * exact:
        return f"{short(number / exact, 2)} times EMD's", "warning"
    return "far above EMD's", "warning"


def bar_beside_emd(pieces: Mapping[str, float], exact: float) -> Bar:
    """Return a bar of `pieces`, which are numbers by colour, with a mark at EMD's number.

    A bar that is too long for its room is scaled to fill it.
    """
    unit = max(exact / _EMD_MARK, sum(pieces.values())) or 1
    return Bar(tuple((colour, number / unit) for colour, number in pieces.items()), exact / unit)


def toned_bar(number: float, tone: Tone, exact: float) -> Bar:
    return bar_beside_emd({"muted" if tone == "plain" else tone: number}, exact)


def _to_firm_up(method: Method, frame: CloudFrame) -> str:
    if method.firmer is None:
        return ""
    if method.firmer is LAM:
        values, usual = frame.values, frame.automatic
        is_stiff = values["lam"] + values["nu"] >= usual["lam"]
        # No penalty restores the marginals that a wide kernel rules out.
        if is_stiff and values["sigma"] > usual["sigma"]:
            return " Lower σ."
    return f" Raise {symbol_of(method.firmer)}."


def _to_smooth(method: Method, frame: CloudFrame, verb: Literal["Lower", "Raise"]) -> str:
    """Advise to lower or raise the method's smoothing, but only back towards the default.

    The default is the best rule that we know, and we know none for a user's own method.
    """
    smoother = method.active_smoother(frame.values)
    if not isinstance(smoother, Scaled) or method.name in frame.own_values:
        return ""
    now, default = frame.values[smoother.name], frame.automatic[smoother.name]
    leads_back = now > default if verb == "Lower" else now < default
    return f" {verb} {smoother.symbol}." if leads_back else ""


def _is_worse(solution: Solution, exact: Solution, frame: CloudFrame) -> bool:
    if (truth := frame.clouds.truth) is None:
        return False
    return map_error(solution.transported, truth) > (1 + TIE) * map_error(exact.transported, truth)


def misplacement(method: Method, solution: Solution, frame: CloudFrame) -> str:
    """Say how much mass is misplaced and what helps, or return "" if it is little."""
    if (astray := misplaced(solution)) < NOTABLY_MISPLACED:
        return ""
    return f"{astray:.0%} of the mass is misplaced.{_to_firm_up(method, frame)}"


def verdict(method: Method, solution: Solution, exact: Solution, frame: CloudFrame) -> Sentence:
    """Sum up a solution's main trait in words."""
    if solution.unmapped.all():
        return Sentence(f"No mass moves at all.{_to_firm_up(method, frame)}", "warning")
    shrunk, spread = shrinkage(solution), solution.spread
    if fault := misplacement(method, solution, frame):
        if solution.transport_cost < exact.transport_cost:
            fault = f"Cheaper than EMD only because {fault}"
        return Sentence(fault, "warning")
    shared = f"{spread:.{int(spread < 10)}f} targets per source."
    if method is EMD:
        return Sentence("One target per source." if spread < 1.05 else shared)
    if shrunk >= _NOTABLY_SHRUNK and spread >= _HARDLY_SPREAD:
        advice = _to_smooth(method, frame, "Lower")
        said = f"{shared} The cloud shrinks by {shrunk:.0%}.{advice}"
        return Sentence(said, "warning" if advice else "plain")
    if spread < max(_HARDLY_SPREAD, 1.1 * exact.spread):
        # The simplified form stays sparse at any width.
        is_sparse = solution.parameters.get("form") == "simplified"
        advice = "" if is_sparse else _to_smooth(method, frame, "Raise")
        return Sentence(f"It hardly smooths.{advice}")
    is_worse = _is_worse(solution, exact, frame)
    return Sentence(shared + (_to_smooth(method, frame, "Lower") if is_worse else ""))


def score(
    method: Method, solution: Solution, exact: Solution, frame: CloudFrame, *, finished: bool
) -> Score:
    """Score a solution by its map error, or without a true map by its cost, which is not judged."""
    truth, said = frame.clouds.truth, verdict(method, solution, exact, frame)
    if (astray := wrong_class_share(solution.plan, frame.clouds)) is not None:
        said = replace(said, text=f"{said.text} {astray:.0%} lands on a wrong class.")
    dropped = int(solution.dropped.sum())
    if truth is None or solution.unmapped.all():
        number, reference = solution.transport_cost, exact.transport_cost
        figure, bar = f"Cost {short(number)}", None
        comparison = "with all the mass moved" if method is EMD else f"EMD's is {short(reference)}"
        if number < reference * (1 - 1e-3):
            comparison = f"but {short(100 * misplaced(solution), 2)}% is misplaced"
        tone: Tone = "plain"
    else:
        number, reference = (map_error(each.transported, truth) for each in (solution, exact))
        figure = f"Error {short(number, 2)}"
        comparison, tone = against_emd(number, reference)
        if method is EMD:
            comparison = ""
        elif dropped:
            comparison, tone = f"leaving out {dropped} of {len(truth)} points", "warning"
        bar = toned_bar(number, tone, reference)
    if not finished:
        comparison, tone = "refining…", "busy"
    elif fell_short(solution.converged):
        said = _why_not_converged(solution)
    return Score(figure, comparison, tone, bar, said)


def _why_not_converged(solution: Solution) -> Sentence:
    if (step := stopping_step(solution.method, solution.parameters)) is None:
        return Sentence(
            "It did not converge: the solver stopped early. Try milder settings.", "warning"
        )
    right, wrong = ("rows", "columns") if step % 2 else ("columns", "rows")
    astray = short(100 * misplaced(solution), 2)
    return Sentence(
        f"After step {step} the {right} are right. The {wrong} misplace {astray}% of the mass."
    )


def leaders(numbers: Mapping[str, float]) -> list[str]:
    """Return the titles that have the least number, or nearly."""
    least = min(numbers.values())
    return [title for title, number in numbers.items() if number <= (1 + TIE) * least + 1e-12]


def announce(best: list[str], out_of: int) -> str:
    if len(best) == out_of > 1:
        return "No method is clearly better here."
    return f"{listed(best)} {'does' if len(best) == 1 else 'do'} best here."


def finding(
    solutions: Mapping[str, Solution], frame: CloudFrame, *, is_final: bool, can_compare: bool
) -> Sentence:
    """Say which of the `solutions`, by method name, does best. One that drops points cannot win."""
    truth = frame.clouds.truth
    if truth is None:
        advice = " “Compare on my data” has other tests." if can_compare else ""
        return Sentence(
            f"Without a true map there is no error to measure.{advice}",
            lead="No winner can be named here.",
        )
    errors = {
        frame.methods[name].title: map_error(solution.transported, truth)
        for name, solution in solutions.items()
        if not solution.dropped.any()
    }
    lead = announce(leaders(errors), len(solutions)) if errors else "All methods drop points."
    return Sentence(
        "Error is the mean squared distance to the true map.",
        lead=lead if is_final else REFINING,
    )
