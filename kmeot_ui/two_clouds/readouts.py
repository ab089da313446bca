"""The expert's numbers for a solution, and what each number and symbol means."""

import re
from collections.abc import Iterable, Mapping

from kmeot_core import Solution
from kmeot_core.solution import fell_short, map_error

from ..catalog.clouds import Clouds
from ..catalog.method import Method
from ..catalog.methods import stopping_step
from ..drawing.formulas import typeset, without_tags
from ..drawing.items import Entry, Formula, Readout, Symbols
from ..drawing.numerals import short
from .measures import MEASURES

_NUMBERS = {
    "cost": "The cost of the whole plan.",
    "error": "The mean squared distance from the arrows' ends to the true map's.",
    "marginal error": "How far the masses sent and received are from a and b, summed.",
    "targets per source": "Among how many targets a source typically shares its mass.",
    "dropped points": "Source points that send next to nothing. The error leaves them out.",
}
# Each is explained if the text of a formula on screen matches its pattern.
_SYMBOLS = (
    ("P", "P", "The plan, or coupling: the mass that goes from each source point to each target."),
    ("C", "C", "The cost of each such trip."),
    (r"\langle C, P \rangle", "⟨", "Mass times cost, summed over the trips."),
    ("a, b", "=a|ab|≤a|‖e‖", "The marginals: what each point should send ($a$) or receive ($b$)."),
    (r"P\mathbf{1}, P^\top\mathbf{1}", "P𝟏", "The mass that each point really sends and receives."),
    ("e", "‖e‖", "The mass that each point really sends or receives, less $a$ or $b$."),
    ("G", "G", "The Gram matrix: how alike two points of a cloud are, by a kernel of width σ."),
    (r"\|e\|^2_G", "‖e‖", r"The size of $e$ once $G$ has smoothed it. $G \odot G$ is narrower."),
    ("K_1, K_2", "K1", "The source's and the target's $G$, weighted by $a$ and $b$."),
    (r"B, \Gamma", "B,Γ", "Tables of weights. A plan built from them is made of smooth bumps."),
    ("Z", "Z", "A table of weights. A plan built from it is made of smooth bumps."),
    (r"\operatorname{KL}", "KL", r"How unlike two tables are. In $ab^\top$ all points send alike."),
    (r"\|P\|^2", "‖P‖", "The sum of squared masses, which is least when they are spread out."),
    ("I_h", "Ih", "The source points of class $h$."),
    ("T, X, Y, m", "T.X", "A fitted map, the source points, the target points, and their number."),
    (r"\Delta, \zeta, \vartheta", "Δ", "Limits on the errors, which their sliders explain."),
)  # fmt: skip


def symbols(meanings: Mapping[str, str]) -> Symbols:
    return Symbols(tuple((typeset(name), typeset(said)) for name, said in meanings.items()))


def meanings_in(formulas: Iterable[Formula]) -> dict[str, str]:
    text = without_tags(" ".join(line for formula in formulas for line in formula.lines))
    return {f"${tex}$": said for tex, pattern, said in _SYMBOLS if re.search(pattern, text)}


def glossary(formulas: Iterable[Formula], clouds: Clouds) -> Symbols:
    meanings = meanings_in(formulas) | _NUMBERS
    if clouds.truth is None:
        del meanings["error"]
        meanings |= {measure.title: measure.meaning for measure in MEASURES.values()}
    return symbols(meanings)


def readout(
    method: Method, solution: Solution, clouds: Clouds, seconds: float | None, finished: bool
) -> Readout:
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
    elif method.owner and not fell_short(solution.converged):
        last = Entry("optimality", "not checked", "We cannot prove that your own plan is optimal.")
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
