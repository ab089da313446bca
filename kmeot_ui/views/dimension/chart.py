"""A measure against the size or the dimension, as a scene.

It is the first thing that the page shows, and Plotly would take longer to load than all the rest.
"""

from collections.abc import Mapping

import numpy as np

from kmeot_core.basics.checks import Array
from kmeot_core.map_study import ESTIMATORS, Outcome, Trial

from ...drawing.charts import log_span, log_ticks
from ...drawing.graph import Axis, graph
from ...drawing.numerals import short
from ...drawing.scene import Layer, Marker, Points, Scene, Stroke

# Each estimator's colour, whether its line is dashed, and its marker.
_STYLES: dict[str, tuple[str, bool, Marker]] = {
    "emd": ("ink", False, "dot"),
    "sinkhorn": ("good", True, "ring"),
    "kme": ("accent", False, "dot"),
    "still": ("muted", True, "cross"),
    "mean": ("muted", False, "cross"),
    "gaussian": ("plum", True, "dot"),
}


def caveats(outcomes: list[Outcome]) -> str:
    stopped = sum(not outcome.converged for outcome in outcomes)
    dropped = np.mean([outcome.unmapped for outcome in outcomes])
    found = [f"{dropped:g} dropped points on average"] if dropped else []
    return ", ".join([*found, f"{stopped} not converged"] if stopped else found)


def _note(label: str, mean: float, outcomes: list[Outcome]) -> str:
    return ", with ".join(filter(None, (f"{label}: {short(mean)}", caveats(outcomes))))


def _draws(runs: Mapping[int, list[Trial]], estimator: str, measure: str) -> dict[int, Array]:
    """Return the measure in each draw, wherever the estimator has one."""
    found = {
        x: np.array([getattr(trial[estimator], measure) for trial in trials])
        for x, trials in runs.items()
    }
    return {x: draws for x, draws in found.items() if np.isfinite(draws).all()}


def chart(title: str, runs: Mapping[int, list[Trial]], measure: str, x: Axis, y_name: str) -> Scene:
    """Draw each estimator's mean over the draws, in a band of their range."""
    curves = {name: draws for name in ESTIMATORS if (draws := _draws(runs, name, measure))}
    means = [float(each.mean()) for draws in curves.values() for each in draws.values()]
    low, high = (10**end for end in log_span(means))
    named: list[Stroke] = []
    layers: list[Layer] = []
    for name, draws in curves.items():
        (colour, dashed, marker), label = _STYLES[name], ESTIMATORS[name]
        table = np.array(list(draws.values()))
        least, mean, most = (
            np.log10(np.column_stack([list(draws), heights.clip(low, high)]))
            for heights in (table.min(axis=1), table.mean(axis=1), table.max(axis=1))
        )
        notes = [
            _note(label, float(each.mean()), [trial[name] for trial in runs[at]])
            for at, each in draws.items()
        ]
        named.append(Stroke(label, mean, colour, width=2.4, dashed=dashed))
        layers += [
            Stroke(label, np.vstack([least, most[::-1]]), colour, width=0, fill=0.08),
            Points(label, mean, colour, marker, size=2.2, opacity=1, notes=notes),
        ]
    ends = ", ".join(f"{curve.name} {short(10 ** curve.xy[-1, 1])}" for curve in named)
    description = f"Lines of {y_name} against {x.name}. They end at: {ends}."
    y = Axis.logarithmic(y_name, low, high, log_ticks(means))
    return graph(title, x, y, layers, description=description, named=named, name_size=14)
