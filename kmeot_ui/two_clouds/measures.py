"""The measures that need no true map, and what each can and cannot tell."""

from dataclasses import dataclass

from kmeot_core.assessment import FEWEST_POINTS
from kmeot_core.classes import label_texts

from ..catalog.clouds import LIVE_POINTS, Clouds
from ..catalog.learners import classifier_name
from ..drawing.numerals import short
from ..engine.settings import Values

# The seeds of the random splits into halves.
SPLITS = range(5)


@dataclass(frozen=True)
class Measure:
    title: str
    question: str
    meaning: str
    is_share: bool = False

    def spelled(self, number: float) -> str:
        return f"{number:.0%}" if self.is_share else short(number)


# The keys are the names of an Assessment's fields.
MEASURES = {
    "held_out_fit": Measure(
        "held-out fit",
        "Do unseen points arrive? Lower is better.",
        "The cost that is still left between moved source points and target points, none of which "
        "the method saw. It tells whether the cloud arrives, but not whether each point takes the "
        "best way. Settings that are chosen by it tend to give worse maps than the defaults.",
    ),
    "instability": Measure(
        "instability",
        "Does the map change with the sample? Lower is steadier.",
        "How far apart the maps from the two halves send the same point. It tells how much is "
        "chance, but a map can be steady and wrong: not moving is perfectly steady.",
    ),
    "variance_kept": Measure(
        "variance kept",
        "Does the cloud keep its size? 100% is the target's.",
        "The variance of the moved, unseen source points over the target's. Smoothing lowers it. "
        "That steadies the map, but blurs whatever detail the cloud has.",
        is_share=True,
    ),
    "accuracy": Measure(
        "accuracy",
        "Do the classes land right? Higher is better.",
        "The share of unseen target points that the classifier gets right, once it has learnt on "
        "the moved source. It uses the target's labels, so if you pick a method by it, expect that "
        "method to score lower on new data.",
        is_share=True,
    ),
}


def title_of(name: str, values: Values) -> str:
    """Return a measure's title, which for accuracy names the classifier."""
    title = MEASURES[name].title
    return f"{title} ({classifier_name(values)})" if name == "accuracy" else title


def measures_for(clouds: Clouds) -> list[str]:
    """Return the names of the measures that apply. Accuracy needs a label that both clouds have."""
    ours, theirs = (
        set() if labels is None else set(label_texts(labels)) - {""}
        for labels in (clouds.source_labels, clouds.target_labels)
    )
    return [name for name in MEASURES if name != "accuracy" or ours & theirs]


def why_not_measured(clouds: Clouds) -> str:
    weights = clouds.problem.source_weights, clouds.problem.target_weights
    if min((each > 0).sum() for each in weights) < FEWEST_POINTS:
        return f"Holding points out takes at least {FEWEST_POINTS} in each cloud."
    if clouds.size > LIVE_POINTS:
        return f"Holding points out takes at most {LIVE_POINTS} points a side."
    return ""
