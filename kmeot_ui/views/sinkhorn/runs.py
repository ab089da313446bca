"""Runs of Sinkhorn's algorithm between two densities on a line, and the curves of their errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from kmeot_core import Problem, Solution, sinkhorn_history
from kmeot_core.baselines.iterations import History
from kmeot_core.basics.checks import Array

from ...catalog.densities import densities_of, on_a_grid
from ...drawing.graph import Axis
from ...engine.settings import Values
from ...two_clouds.exports.python_script import call, points_on_screen
from ...two_clouds.scenes.on_a_line import DensityPair

MOST_ITERATIONS, TOLERANCE = 2500, 1e-6
ERROR_AXIS = Axis("marginal error", -6, 0.4, {0: "1", -2: "10⁻²", -4: "10⁻⁴", -6: "10⁻⁶"})
_CELLS, _LEFT_SHARES, _CURVE_POINTS = 60, (0.6, 0.35), 100


@cache
def line_of(name: str) -> tuple[DensityPair, Problem]:
    source, target = densities_of(name, "", _LEFT_SHARES)
    pair = DensityPair(source, target, _CELLS, is_sample=False)
    return pair, on_a_grid(source, target, _CELLS).problem


@dataclass(frozen=True, eq=False)
class Run:
    pair: DensityPair
    epsilon: float
    history: History

    @classmethod
    def of(cls, name: str, epsilon: float, log: bool) -> "Run":
        pair, problem = line_of(name)
        history = sinkhorn_history(problem, epsilon, 2 * MOST_ITERATIONS, TOLERANCE, log)
        return cls(pair, epsilon, history)

    @property
    def steps(self) -> int:
        return len(self.history.errors)

    @property
    def iterations(self) -> int:
        return (self.steps + 1) // 2

    @cached_property
    def last(self) -> Solution:
        return self.history.after(self.steps)

    @cached_property
    def first(self) -> Solution:
        return self.history.after(1)

    def records(self) -> Iterator[Values]:
        for step, error in enumerate(self.history.errors.tolist(), 1):
            yield {"epsilon": self.epsilon, "step": step, "marginal_error": error}

    def marks(self, steps: Array) -> Array:
        """Return where these steps lie on a graph of the error against the iteration."""
        errors = self.history.errors[steps.astype(int) - 1]
        return np.column_stack([steps / 2, np.log10(errors.clip(TOLERANCE))])

    @cached_property
    def curve(self) -> Array:
        """The error's curve, which is empty if the run broke down at once."""
        return self.marks(np.linspace(1, self.steps, min(self.steps, _CURVE_POINTS)).round())

    @property
    def outcome(self) -> str:
        """The end of a sentence that says how the run ended."""
        if self.history.broke_down:
            return f"breaks down in iteration {self.iterations + 1:,}"
        if self.history.converged:
            return f"converges to within 10⁻⁶ in iteration {self.iterations:,}"
        return f"has not converged by iteration {self.iterations:,}"


def script_of_a_run(values: Values, log: bool) -> list[str]:
    settings = {"epsilon": values["epsilon"], "steps": 2 * MOST_ITERATIONS, "tolerance": TOLERANCE}
    return [
        "import numpy as np",
        "from kmeot_core import Problem, sinkhorn_history",
        "",
        *points_on_screen(line_of(values["pair"])[1]),
        "history = " + call("sinkhorn_history", "problem", **settings, log=log),
        'print(history, "after", len(history.errors), "steps, of which two make an iteration")',
    ]
