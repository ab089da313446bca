"""What the One dimension page says: each method's score, each view's finding, and the keys."""

from dataclasses import replace

import numpy as np

from kmeot_core import Solution
from kmeot_core.solution import map_error

from ...catalog.method import Method
from ...catalog.methods import EMD
from ...drawing.items import Key, Legend, Score, Sentence
from ...drawing.numerals import short
from ...two_clouds.frame import CloudFrame
from ...two_clouds.verdicts import misplacement, score, shrinkage, verdict

_ABOUT_ERRORS = "The error is the mean squared distance from the true map."


def line_score(
    method: Method, solution: Solution, exact: Solution, frame: CloudFrame, *, finished: bool
) -> Score:
    """Score a method's map against EMD's on a sample, and against not moving on a grid.

    On a grid chance plays no part and EMD is all but exact, so it is no use as a yardstick.
    """
    usual = score(method, solution, exact, frame, finished=finished)
    truth, weights = frame.clouds.truth, solution.problem.source_weights
    is_sample = frame.values["given"] == "sample"
    if finished and not solution.converged:
        said = usual.verdict
    elif fault := misplacement(method, solution, frame):
        said = Sentence(fault, "warning")
    elif is_sample:
        said = verdict(method, solution, exact, frame)
    else:
        said = _on_a_grid(method, solution)
    if is_sample or truth is None or solution.unmapped.all():
        return replace(usual, verdict=said)
    error, unmoved = (
        map_error(ends, truth, weights) for ends in (solution.transported, solution.problem.source)
    )
    beside = f"against {short(unmoved, 2)} for not moving" if finished else "refining…"
    figure = f"Error {short(error, 2)}" if error >= 1e-3 else "Error under 0.001"
    return Score(figure, beside, "plain" if finished else "busy", None, said)


def _on_a_grid(method: Method, solution: Solution) -> Sentence:
    if method is EMD:
        return Sentence("Keeps all the mass in order, as the true map does.")
    mapped, places = ~solution.unmapped, solution.problem.target[:, 0]
    sent = solution.plan[mapped].cumsum(axis=1)
    first, last = (places[(sent >= share * sent[:, -1:]).argmax(axis=1)] for share in (0.05, 0.95))
    stretch = np.average(last - first, weights=sent[:, -1])
    said = f"One place's mass lands on a stretch about {stretch:.1f} long."
    if stretch < 0.05:
        said = "It hardly spreads a place's mass."
    if (shrunk := shrinkage(solution)) >= 0.01:
        said += f" The moved heap is {shrunk:.0%} too narrow."
    return Sentence(said)


def finding(display: str, given: str, level: float) -> Sentence:
    if display == "quantiles":
        return Sentence(
            f"The two dark areas each hold {level:.0%} of the mass. Go up to the source's curve, "
            "across to the target's, and down.",
            lead="Each place goes to the one with the same share of the mass to its left.",
        )
    if display == "between":
        return Sentence(
            "That is the displacement interpolation. The plain mixture only fades one density "
            "into the other, and nothing travels.",
            lead="Under optimal transport the mass travels, and keeps its order.",
        )
    if given == "sample":
        lead = "On a random sample EMD follows the sample's luck, so a little smoothing can help."
    else:
        lead = "Given the whole densities EMD is all but exact, so smoothing has little to gain."
    return Sentence(_ABOUT_ERRORS, lead=lead)


def legend(display: str, given: str, *, has_dropped: bool) -> Legend:
    keys = [Key("source", "source", "area"), Key("target", "target", "area")]
    if display == "plans":
        moved = "each point of the sample, as long as" if given == "sample" else "outline of"
        keys += [
            Key("the plan's density, from 0 up", "plan", "ramp"),
            Key(f"{moved} the mass that really moves", "ink", "line"),
        ]
    elif display == "maps":
        keys += [
            Key("the true map", "truth", "area"),
            Key("where the method sends each place, on average", "ink", "line"),
            *([Key("dropped", "source", "cross")] if has_dropped else []),
        ]
    elif display == "quantiles":
        keys.append(Key("the way from one place to its partner", "ink", "arrow"))
    else:
        keys.append(Key("the mass at this time", "accent", "area"))
    return Legend(tuple(keys))
