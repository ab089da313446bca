"""The distances that the page compares."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np

from kmeot_core import Problem
from kmeot_core.basics.checks import Array
from kmeot_core.flows import pulls
from kmeot_core.flows.pulls import Distance, Reading

from ...engine.settings import Values


def _kl_along(problem: Problem, gaps: Array, sigma: float) -> Array:
    return pulls.kl_of_shifts(problem.source, problem.target, np.outer(gaps, [-1, 0]), sigma)


def _transport_along(
    to: Callable[..., Distance], problem: Problem, gaps: Array, *setting: float
) -> Array:
    """Return a transport distance at each gap, from its value at a gap of 0.

    Between clouds with one centre, a gap adds its square to the distance's square.
    """
    return np.hypot(to(problem.target, *setting)(problem.source)[0], gaps)


@dataclass(frozen=True)
class Gauge:
    name: str
    title: str
    # The name at the end of its curve.
    short: str
    _: KW_ONLY
    colour: str = "ink"
    meaning: str = ""
    # A function that returns the distance to a target. It also takes the `setting`, if any.
    to: Callable[..., Distance]
    setting: str | None = None
    # An optional shortcut that gives its values at many gaps, from the clouds at a gap of 0.
    along: Callable[..., Array] | None = None
    # The number of steps in its flow. Kernels need many, since they pull along curved paths.
    steps: int = 12

    def arguments(self, values: Values) -> tuple[float, ...]:
        return (values[self.setting],) if self.setting else ()

    def read(self, problem: Problem, *setting: float) -> Reading:
        return self.to(problem.target, *setting)(problem.source)


_DECLARED = (
    Gauge(
        "wasserstein",
        "Wasserstein, W₂",
        "W₂",
        meaning="How far the mass typically travels in the cheapest plan.",
        to=pulls.wasserstein_to,
        along=partial(_transport_along, pulls.wasserstein_to),
    ),
    Gauge(
        "sinkhorn",
        "Sinkhorn (root)",
        "Sinkhorn",
        colour="good",
        meaning="The root of the Sinkhorn divergence: W₂, blurred by ε.",
        to=pulls.sinkhorn_to,
        setting="epsilon",
        along=partial(_transport_along, pulls.sinkhorn_to),
    ),
    Gauge(
        "energy",
        "Energy distance",
        "energy",
        colour="muted",
        meaning="Distances between the clouds, less those within each.",
        to=pulls.energy_to,
        steps=48,
    ),
    Gauge(
        "mmd",
        "Kernel distance, MMD",
        "MMD",
        colour="accent",
        meaning="How much the two clouds differ once σ has smoothed them.",
        to=pulls.mmd_to,
        steps=48,
        setting="sigma",
    ),
    Gauge(
        "kl",
        "Smoothed KL",
        "KL",
        colour="plum",
        meaning="How unlikely orange is, if blue is expected.",
        to=pulls.kl_to,
        setting="sigma",
        along=_kl_along,
    ),
)
GAUGES = {gauge.name: gauge for gauge in _DECLARED}
# This cost is not 0 between a cloud and itself, so it is not a distance. Its flow shows the bias.
ENTROPIC = Gauge(
    "entropic",
    "Plain entropic cost",
    "entropic",
    to=pulls.entropic_to,
    setting="epsilon",
)
