"""What the pages, the exports and the command line know of a transport method."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any

from kmeot_core import Problem, Solution
from kmeot_core.kme.sparse_forms import WarmStart
from kmeot_core.steps import Steps, in_one_step

from ..engine.settings import MAX_POINTS, Choice, Scaled, Slider, Values
from .clouds import Clouds

# Lines of text in which _{...} is a subscript and *{...} a current value.
FormulaOf = Callable[[Values], tuple[str, ...]]


@dataclass(frozen=True)
class Method:
    """`solve` is the public function, which takes a Problem and the `settings` by name.

    `steps` takes the same, where the solve can be paused. A sweep varies the first setting.
    """

    name: str
    title: str
    _: KW_ONLY
    summary: str
    effect: str
    solve: Callable[..., Solution]
    formula: FormulaOf
    settings: tuple[Slider | Choice, ...] = ()
    steps: Callable[..., Steps[Solution]] | None = None
    # A quick plan near the result. It takes a Problem, EMD's prices and the `settings` by name.
    draft: Callable[..., Solution] | None = None
    # Raising these spreads each point over more targets, and restores the marginals.
    smoother: Scaled | None = None
    firmer: Slider | None = None
    fixed: Values = field(default_factory=dict)
    takes_warm_start: bool = False
    needs_labels: bool = False
    maps_new_points: bool = True
    # If so a worker finds the result. With `steps`, the server works out the first draft meanwhile.
    is_slow: Callable[[Values], bool] = lambda values: False
    largest: Callable[[Values], int] = lambda values: MAX_POINTS

    @property
    def setting_names(self) -> list[str]:
        return [setting.name for setting in self.settings]

    @property
    def subtitle(self) -> str:
        """It names the sliders that are this method's."""
        symbols = [each.symbol for each in self.settings if isinstance(each, Scaled)]
        return f"{self.summary} ({', '.join(symbols)})" if symbols else self.summary

    def active_names(self, values: Values) -> list[str]:
        """Of the settings that bear on its result. A discrete kernel has no width."""
        has_no_width = "kernel" in self.setting_names and values.get("kernel") == "delta"
        return [name for name in self.setting_names if not (name == "sigma" and has_no_width)]

    def active_smoother(self, values: Values) -> Scaled | None:
        applies = self.smoother and self.smoother.name in self.active_names(values)
        return self.smoother if applies else None

    def inputs(self, problem: Problem, labels: object) -> tuple[Any, ...]:
        """The positional arguments of `solve`."""
        return (problem, labels) if self.needs_labels else (problem,)

    def arguments(self, values: Values) -> dict[str, object]:
        given = {name: values[name] for name in self.setting_names if values.get(name) is not None}
        if given.get("kernel") == "semi-discrete":
            given["kernel"] = "gaussian", "delta"
        return given | dict(self.fixed)

    def start(
        self, clouds: Clouds, values: Values, warm_start: WarmStart | None = None
    ) -> Steps[Solution]:
        inputs = self.inputs(clouds.problem, clouds.source_labels)
        if self.steps:
            warmth = {"warm_start": warm_start} if self.takes_warm_start else {}
            return self.steps(*inputs, **self.arguments(values), **warmth)
        return in_one_step(partial(self.solve, *inputs, **self.arguments(values)))


def written(*lines: str) -> FormulaOf:
    """A formula with each [name] replaced by that setting's value."""

    def filled(values: Values) -> tuple[str, ...]:
        def value(found: re.Match[str]) -> str:
            return f"*{{{values[found[1]]:g}}}"

        return tuple(re.sub(r"\[([a-z_]+)\]", value, line) for line in lines)

    return filled
