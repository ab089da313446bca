"""Each distance between two samples of one distribution, where the right answer is 0."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from kmeot_core import Problem
from kmeot_core.basics.checks import Array

from ...drawing.graph import Axis, graph
from ...drawing.items import Grid, Key, Legend, Sentence
from ...drawing.scene import Scene, Stroke
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from ...two_clouds.frame import CloudFrame
from .gauges import GAUGES, Gauge

SIZES = (8, 16, 32, 64, 128)
# Each dimension, with its line's colour.
DIMENSIONS = {1: "ink", 2: "good", 5: "accent", 50: "muted"}
DRAWS = 12
_LOWEST = 1e-4
_GROWTH = SIZES[-1] // SIZES[0]
LEGEND = Legend(
    (
        Key(
            "Both samples come from one bell-shaped distribution, so the right answer is 0. Each "
            f"line is the mean of {DRAWS} draws, and d is the dimension. The steeper it "
            "falls, the more it helps to have more points.",
            "ink",
            "none",
        ),
    )
)
# For each dimension, the mean estimate at each size.
Estimates = dict[int, Array]


def mean_estimates(name: str, setting: tuple[float, ...], dimension: int) -> tuple[float, ...]:
    """Return the mean distance between two samples of one Gaussian, for each of SIZES.

    The Gaussian's radius is 1 in every dimension, so σ and ε mean the same in each.
    """
    read, means = GAUGES[name].read, []
    for size in SIZES:
        random = np.random.default_rng([dimension, size])
        draws = random.normal(size=(DRAWS, 2, size, dimension)) / math.sqrt(dimension)
        means.append(float(np.mean([read(Problem(*pair), *setting)[0] for pair in draws])))
    return tuple(means)


def gain(means: Array) -> float:
    """Return the factor by which an estimate falls over all of SIZES, from a log-log fit."""
    slope = np.polyfit(np.log(SIZES), np.log(means.clip(1e-12)), 1)[0]
    return float(_GROWTH**-slope)


def _scene(gauge: Gauge, estimates: Estimates) -> Scene:
    """Plot one distance's estimates against the sample size, with a line for each dimension.

    Every plot spans at least 1.2 powers of ten, so that slopes can be compared by eye.
    """
    logs = {d: np.log10(means.clip(_LOWEST)) for d, means in estimates.items()}
    least, most = np.min(list(logs.values())), np.max(list(logs.values()))
    middle, half = (least + most) / 2, max(0.6, 0.56 * (most - least))
    ticks = [digit * 10.0**power for power in range(-4, 4) for digit in (1, 3)]
    x = Axis.logarithmic("points in each sample", SIZES[0], SIZES[-1], SIZES)
    if half > 1.2:  # Only the powers of ten have room.
        ticks = ticks[::2]
    y = Axis.logarithmic("estimate", 10 ** (middle - half), 10 ** (middle + half), ticks)
    named = [
        Stroke(f"d = {d}", np.column_stack([np.log10(SIZES), heights]), DIMENSIONS[d])
        for d, heights in logs.items()
    ]
    gains = ", ".join(f"{gain(means):.1f} for d = {d}" for d, means in estimates.items())
    description = f"{_GROWTH} times the points divide the estimate by {gains}."
    return graph(gauge.title, x, y, [], description=description, named=named)


def _table(found: dict[str, Estimates]) -> Grid:
    rows = (
        (GAUGES[name].short, *(f"{gain(means):.1f}" for means in estimates.values()))
        for name, estimates in found.items()
    )
    return Grid(("", *(f"d = {dimension}" for dimension in DIMENSIONS)), tuple(rows))


def _finding(found: dict[str, Estimates]) -> Sentence:
    low, high = min(DIMENSIONS), max(DIMENSIONS)
    by_kernel = [gain(means) for means in found["mmd"].values()]
    by_transport = found["wasserstein"]
    return Sentence(
        f"With {_GROWTH} times the points, MMD gets {min(by_kernel):.1f} to {max(by_kernel):.1f} "
        f"times smaller. W₂ gets {gain(by_transport[low]):.1f} times smaller for d = {low}, but "
        f"only {gain(by_transport[high]):.1f} times for d = {high}.",
        lead="MMD's rate does not depend on the dimension. W₂'s does.",
    )


def _records(found: dict[str, Estimates], values: Values) -> Iterator[Values]:
    about = {"draws": DRAWS, "sigma": values["sigma"], "epsilon": values["epsilon"], "clouds": None}
    for name, estimates in found.items():
        for dimension, means in estimates.items():
            for size, mean in zip(SIZES, means.tolist(), strict=True):
                yield {
                    "distance": name,
                    "dimension": dimension,
                    "size": size,
                    "mean": mean,
                    **about,
                }


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    found = {}
    for name, gauge in GAUGES.items():
        tasks = {d: (name, gauge.arguments(frame.values), d) for d in DIMENSIONS}
        means = {d: bench.sweep.want(("rate", *t), mean_estimates, *t) for d, t in tasks.items()}
        frame.items[f"{name}-rate"] = None
        if None not in means.values():
            found[name] = {dimension: np.array(each) for dimension, each in means.items()}
            draw = partial(_scene, gauge, found[name])
            frame.items[f"{name}-rate"] = bench.remember(f"{name} rate", means, draw)
    is_done = len(found) == len(GAUGES)
    frame.items |= {
        "gains-title": Sentence("", lead=f"Times smaller, from {SIZES[0]} to {SIZES[-1]} points"),
        "gains": _table(found) if is_done else None,
        "samples-finding": _finding(found) if is_done else Sentence("The samples are being drawn."),
    }
    frame.tables["estimates-by-size"] = partial(_records, found, frame.values)


def _script(values: Values) -> list[str]:
    """Return a script that prints the means of three of the distances."""
    sinkhorn = f"sinkhorn_divergence(each, epsilon={values['epsilon']!r}) ** 0.5"
    calls = {
        "wasserstein": "wasserstein(each)",
        "sinkhorn": sinkhorn,
        "mmd": f"mmd(each, sigma={values['sigma']!r})",
    }
    return [
        "import numpy as np",
        "from kmeot_core import Problem, mmd, sinkhorn_divergence, wasserstein",
        "",
        f"for d in {tuple(DIMENSIONS)}:",
        f"    for size in {SIZES}:",
        f"        draws = np.random.default_rng([d, size]).normal(size=({DRAWS}, 2, size, d))",
        "        problems = [Problem(*pair) for pair in draws / d**0.5]",
        *(
            f'        print("{name}", d, size, np.mean([{call} for each in problems]))'
            for name, call in calls.items()
        ),
    ]


VIEW = View(
    "From samples",
    sliders=["sigma", "epsilon"],
    panels=[
        *(
            Picture(f"{name}-rate", "That distance between two samples, by size.")
            for name in GAUGES
        ),
        Words("gains", "By how much more points lower each of those estimates."),
        Words("gains-title", "The title of that table."),
        Words("samples-finding", "MMD's rate beside W₂'s."),
    ],
    draw=_draw,
    script=_script,
    worth_keeping=["sigma", "epsilon"],
)
