"""The two measures of a recoloured photograph, whose colours have no true map to judge by."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kmeot_core import Problem, solve_emd

from ...catalog.photos import Photograph
from ...drawing.items import Bar, Score, Sentence
from ...drawing.numerals import short
from ...two_clouds.verdicts import REFINING, TIE, against_emd, leaders, listed, toned_bar

_PIXELS = 600
NOT_YET_SCORED = Score(
    "Mismatch …", "refining…", "busy", Bar(()), Sentence("Only the final picture is scored.")
)


@dataclass(frozen=True)
class Quality:
    # The optimal transport cost between fresh samples of the result's and the target's pixels.
    mismatch: float
    roughness: float
    converged: bool

    @classmethod
    def of(cls, result: Photograph, target: Photograph, *, converged: bool) -> "Quality":
        random = np.random.default_rng(0)  # Every method is measured on the same pixels.
        problem = Problem(result.sample(_PIXELS, random), target.sample(_PIXELS, random))
        return cls(solve_emd(problem).transport_cost, result.roughness, converged)

    def score(self, exact: "Quality") -> Score:
        comparison, tone = against_emd(self.mismatch, exact.mismatch)
        change = self.roughness / exact.roughness - 1 if exact.roughness else 0
        if self is exact:
            comparison, said = "the one to beat", "Alike colours can part ways, which makes specks."
        elif abs(change) <= TIE:
            said = "It is as grainy as EMD's picture."
        else:
            way = "more" if change > 0 else "less"
            disagrees = tone == ("good" if change > 0 else "warning")
            opening = "But it" if disagrees else "It"
            said = f"{opening} is {abs(change):.0%} {way} grainy than EMD's picture."
        verdict = Sentence(said) if self.converged else Sentence("It did not converge.", "warning")
        bar = toned_bar(self.mismatch, tone, exact.mismatch)
        return Score(f"Mismatch {short(self.mismatch, 2)}", comparison, tone, bar, verdict)


def finding(qualities: Mapping[str, Quality] | None) -> Sentence:
    """Say which methods have the closest colours, and which the least grain.

    `qualities` maps each method's title to its quality. It is None until all are measured.
    """
    said = "The mismatch measures how far a result's colours are from the target's."
    if qualities is None:
        return Sentence(said, lead=REFINING)
    closest = leaders({title: each.mismatch for title, each in qualities.items()})
    smoothest = leaders({title: each.roughness for title, each in qualities.items()})
    lead = f"Closest colours: {listed(closest)}. Least grain: {listed(smoothest)}."
    return Sentence(said, lead=lead)
