"""What the pages, the exports and the command line know of a transport method."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any, Self

from kmeot_core import Solution
from kmeot_core.steps import Steps, in_one_step

from ..drawing.formulas import typeset
from ..engine.resolving import argument
from ..engine.settings import Choice, Scaled, Slider, Values
from ..engine.work import Owner
from .clouds import MAX_POINTS, Clouds

# A function that gives a formula's lines as HTML, with the current values filled in.
FormulaOf = Callable[[Values], tuple[str, ...]]
LEAST_COST = r"$\min_P \langle C, P \rangle$"


@dataclass(frozen=True)
class Method:
    """A transport method, whose public function `solve` takes a Problem and the `settings`.

    A setting's name is its keyword, with the method's name in front where another method has that
    keyword too. Methods that list the very same setting share a slider. By default a sweep varies
    a method's first slider.
    """

    name: str
    title: str
    _: KW_ONLY
    summary: str
    effect: str
    solve: Callable[..., Solution]
    formula: FormulaOf
    settings: tuple[Slider | Choice, ...] = ()
    # The same solver as `solve`, in steps that can be paused.
    steps: Callable[..., Steps[Solution]] | None = None
    # A quick solver for an approximate plan. It takes a Problem, EMD's potential and the settings.
    draft: Callable[..., Solution] | None = None
    # Raising `smoother` spreads each point over more targets. Raising `firmer` mends the marginals.
    smoother: Slider | None = None
    firmer: Slider | None = None
    # A setting that spreads the plan as well. Matched smoothing scales it with the `smoother`.
    smooths_too: Scaled | None = None
    fixed: Values = field(default_factory=dict)
    takes_warm_start: bool = False
    needs_labels: bool = False
    maps_new_points: bool = True
    # A slow solve goes to the runner. If it has `steps`, the frame finds its first draft meanwhile.
    is_slow: Callable[[Values], bool] = lambda values: False
    largest: Callable[[Values], int] = lambda values: MAX_POINTS
    # Only a user's own method has these two. `own_code` is the Python expression for its `solve`.
    owner: Owner | None = None
    own_code: str = ""

    @property
    def code(self) -> str:
        return self.own_code or self.solve.__name__

    @property
    def setting_names(self) -> list[str]:
        return [setting.name for setting in self.settings]

    @property
    def _prefix(self) -> str:
        return f"{self.name.replace('-', '_')}_"

    @property
    def by_keyword(self) -> dict[str, Slider | Choice]:
        return {each.name.removeprefix(self._prefix): each for each in self.settings}

    @property
    def subtitle(self) -> str:
        """The method's summary, with the symbols of its sliders."""
        symbols = [s.symbol for s in self.settings if isinstance(s, Scaled) and s.symbol]
        return f"{self.summary} ({', '.join(symbols)})" if symbols else self.summary

    def active_names(self, values: Values) -> list[str]:
        """Return the names of the settings that bear on its result."""
        return self.setting_names

    def active_smoother(self, values: Values) -> Slider | None:
        applies = self.smoother and self.smoother.name in self.active_names(values)
        return self.smoother if applies else None

    def vouched(self, converged: bool | None) -> bool | None:
        """Return the convergence to report, which is None if a user's own method claims it."""
        return None if self.owner and converged else converged

    def notes(self, values: Values) -> list[str]:
        """Return notes for the visitor on anything that the method's sliders do not show."""
        return []

    def arguments(self, values: Values) -> dict[str, object]:
        given = {keyword: argument(values, each.name) for keyword, each in self.by_keyword.items()}
        return {name: value for name, value in given.items() if value is not None} | {**self.fixed}

    def start(self, clouds: Clouds, values: Values, **hints: object) -> Steps[Solution]:
        """Begin a solve. The `hints` are for a method that `takes_warm_start`."""
        inputs = (clouds.problem, clouds.source_labels) if self.needs_labels else (clouds.problem,)
        if self.steps:
            return self.steps(*inputs, **self.arguments(values), **hints)
        return in_one_step(partial(self.solve, *inputs, **self.arguments(values)))

    def apart_from(self, taken: Mapping[str, Slider | Choice]) -> Self:
        """Return the method with its name in front of each setting whose name is taken."""
        clashing = (each.name for each in self.settings if taken.get(each.name, each) != each)
        if not (names := {name: self._prefix + name for name in clashing}):
            return self

        def renamed(setting: Any) -> Any:
            if isinstance(setting, Scaled) and setting.name in names and setting.follows in names:
                setting = replace(setting, follows=names[setting.follows])
            return setting and replace(setting, name=names.get(setting.name, setting.name))

        def own(values: Values) -> Values:
            return {**values, **{old: values.get(new) for old, new in names.items()}}

        return replace(
            self,
            settings=tuple(map(renamed, self.settings)),
            smoother=renamed(self.smoother),
            firmer=renamed(self.firmer),
            smooths_too=renamed(self.smooths_too),
            formula=lambda values: self.formula(own(values)),
            is_slow=lambda values: self.is_slow(own(values)),
            largest=lambda values: self.largest(own(values)),
        )


def written(*lines: str) -> FormulaOf:
    """Return typeset lines in which each [name] outside the TeX becomes that setting's value."""

    def filled(values: Values) -> tuple[str, ...]:
        def value(found: re.Match[str]) -> str:
            number = argument(values, found[1])
            return f"<b>{number}</b>" if isinstance(number, tuple) else f"<b>{number:g}</b>"

        return tuple(re.sub(r"\[([a-z_]+)\]", value, typeset(line)) for line in lines)

    return filled
