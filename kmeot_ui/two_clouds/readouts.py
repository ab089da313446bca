"""The expert's numbers for a solution, and what each number and symbol means."""

import re
from collections.abc import Iterable

from kmeot_core import Solution
from kmeot_core.solution import map_error

from ..catalog.clouds import Clouds
from ..catalog.methods import stopping_step
from ..drawing.items import Entry, Formula, Readout
from ..drawing.numerals import short
from .measures import MEASURES

_NUMBERS = {
    "cost": "The price of the whole plan, ⟨C, P⟩.",
    "error": "The mean squared distance from the arrows' ends to the true map's.",
    "marginal error": "How far the masses sent and received are from a and b, summed.",
    "targets per source": "Among how many targets a source typically shares its mass.",
    "dropped points": "Source points that send next to nothing. The error leaves them out.",
}
# Each is explained if a formula on screen matches its pattern.
_SYMBOLS = (
    ("P", "P", "The plan: a table of the mass that goes from each source point to each target."),
    ("C", "C", "The table of the price of each such trip."),
    ("⟨C, P⟩", "⟨", "Mass times price, summed over the table."),
    ("a, b", r"\ba\b|‖e‖", "The marginals: what each point should send (a) or receive (b)."),
    ("e", "‖e‖", "The mass that each point really sends or receives, less a or b."),
    ("G", "G", "How alike two points of a cloud are: a bell curve of width σ, the kernel."),
    ("‖e‖²", "‖e‖", "The size of e once G has smoothed it. G⊙G is a narrower bell."),
    ("K₁, K₂", "K₁", "The source's and the target's G, weighted by a and b."),
    ("B, Γ, W", "Γ|W", "Tables of weights. A plan built from them is made of smooth bumps."),
    ("KL", "KL", "How unlike two tables are. In abᵀ every point sends to all targets alike."),
    ("‖P‖²", "‖P", "The sum of squared masses, which is least when they are spread out."),
    ("P1, Pᵀ1", "P1", "The mass that each point really sends, and receives."),
    ("T, X, Y, m", "T\\(", "A fitted map, the source points, the target points, and their number."),
    ("Δ, ζ, ϑ", "Δ", "Limits on the errors, which the sliders of those names explain."),
)  # fmt: skip


def glossary(formulas: Iterable[Formula], clouds: Clouds) -> Readout:
    text = " ".join(line for formula in formulas for line in formula.lines)
    symbols = {name: meaning for name, pattern, meaning in _SYMBOLS if re.search(pattern, text)}
    meanings = symbols | _NUMBERS
    if clouds.truth is None:
        del meanings["error"]
        meanings |= {measure.title: measure.meaning for measure in MEASURES.values()}
    return Readout(tuple(Entry(*entry) for entry in meanings.items()))


def readout(solution: Solution, clouds: Clouds, seconds: float | None, finished: bool) -> Readout:
    """Return a solution's numbers, leaving out any that is unknown or as it should be."""
    numbers = {"cost": short(solution.transport_cost, 4)}
    if clouds.truth is not None and not solution.unmapped.all():
        numbers["error"] = short(map_error(solution.transported, clouds.truth))
    if solution.marginal_error >= 1e-4:
        numbers["marginal error"] = short(solution.marginal_error, 2)
    numbers["targets per source"] = f"{solution.spread:.1f}"
    if solution.dropped.any():
        numbers["dropped points"] = str(solution.dropped.sum())
    entries = [Entry(name, number, _NUMBERS[name]) for name, number in numbers.items()]
    bound = (
        ""
        if solution.gap is None
        else f" It is at most {short(solution.gap, 2)} above the optimum."
    )
    objective = f"The whole objective is {short(solution.objective, 5)}.{bound}"
    if not finished:
        last = Entry("status", "refining…", "A draft. It finishes when you let go.", "busy")
    elif not solution.converged and (step := stopping_step(solution.method, solution.parameters)):
        last = Entry("stopped after", f"step {step}", objective)
    elif not solution.converged:
        last = Entry("status", "not converged", f"The solver stopped early.{bound}", "warning")
    elif seconds is None:
        last = Entry("status", "converged", objective)
    else:
        time = f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"
        last = Entry("solved in", time, objective)
    return Readout((*entries, last))
