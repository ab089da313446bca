"""The Adaptation page's verdicts, worked out from the scores and from HOT-DA's steps."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array

from ...catalog.clouds import Clouds
from ...drawing.items import Bar, Ranking, Sentence
from ...drawing.palette import letters
from ...two_clouds.verdicts import announce, listed
from .angle_curve import ANGLES
from .class_names import short_names
from .scoring import Classification, classes_in_clusters, percent

# Accuracies this close count as the same.
_TIE = 0.01
_CLOSE_CALL = 0.05
_GOOD_CLUSTERS, _NOTABLE_LOSS = 0.9, 0.05
GUESSING = "Majority class"
_NO_WINNER = "No method clearly beats guessing the majority class."
UNFINISHED = Sentence("The methods are being scored.")


def _best(accuracies: Mapping[str, float], guessing: float) -> list[str]:
    """Return the methods that tie for the lead, or none if a guess would do as well."""
    least = max(max(accuracies.values()) - _TIE, guessing + _TIE)
    return [title for title, each in accuracies.items() if each >= least]


def ranking(accuracies: Mapping[str, float], guessing: float | None) -> Ranking:
    if guessing is None:
        return Ranking(())
    best = _best(accuracies, guessing)
    rows = (
        (title, Bar((("good" if title in best else "muted", each),), guessing), percent(each))
        for title, each in accuracies.items()
    )
    return Ranking(((GUESSING, Bar((), guessing), percent(guessing)), *rows))


def diagnosis(result: Adaptation, scored: Classification | None, clouds: Clouds) -> str:
    """Use the target's labels to say which of HOT-DA's steps explains its accuracy."""
    shares = classes_in_clusters(clouds, result.clusters)
    if shares is None or scored is None or (accuracy := scored.accuracy) is None:
        return "Without the target's labels, nothing can tell whether the matching is right."
    if len(result.classes) > 1 and not np.ptp(scored.predicted):
        return "After HOT-DA's move, the classifier gives every point the same class."
    if (foreign := 1 - shares.sum()) >= _TIE:
        return (
            f"The source lacks the class of {foreign:.0%} of the target, so all methods err there."
        )
    at_best = shares[linear_sum_assignment(shares, maximize=True)].sum()
    as_matched = shares[np.arange(len(shares)), list(result.matching.values())].sum()
    agree = f"agree with the classes on {at_best:.0%} of the target"
    if at_best < _GOOD_CLUSTERS:
        return f"HOT-DA is held back by its clusters, which {agree}."
    if result.collisions:
        return f"HOT-DA's clusters {agree}, but several classes pick the same one."
    if as_matched < at_best - _TIE:
        return (
            f"HOT-DA's clusters {agree}, but it matches them wrongly: it goes by the cost, and "
            "without the target's labels nothing warns it."
        )
    said = f"HOT-DA's clusters and matching put {as_matched:.0%} of the target with its own class"
    if accuracy < as_matched - _NOTABLE_LOSS:
        return f"{said}, but after the move the classifier gets only {accuracy:.0%} right."
    return f"{said}."


def finding(accuracies: Mapping[str, float], guessing: float | None, diagnosed: str) -> Sentence:
    if guessing is None:
        return Sentence(diagnosed)
    best = _best(accuracies, guessing)
    lead = announce(best, len(accuracies)) if best else _NO_WINNER
    return Sentence(diagnosed, lead=lead)


def curve_finding(seeds: list[Array], guessing: float) -> Sentence:
    """Say at which angles HOT-DA leads the other adapters, and at which it trails.

    Each seed has accuracies by angle and adapter, and HOT-DA's are the last.
    """
    means = np.mean(seeds, axis=0)
    best_other = np.nan_to_num(means[:, :-1]).max(axis=1)
    trails = means[:, -1] < best_other - _TIE
    leads = means[:, -1] > np.maximum(best_other, guessing) + _TIE

    def where(is_so: Sequence[bool]) -> str:
        edges = np.flatnonzero(np.diff([0, *map(int, is_so), 0])).reshape(-1, 2)
        runs = ((ANGLES[first], ANGLES[end - 1]) for first, end in edges)
        spans = [f"at {low}°" if low == high else f"from {low}° to {high}°" for low, high in runs]
        return listed(spans) if spans else "at no angle"

    return Sentence(
        f"It trails the best of the others {where(trails)}. Lines are means of "
        f"{len(seeds)} draws, and bands their range. The upright line is the angle now.",
        lead=f"HOT-DA leads {where(leads)}.",
    )


def verdict(result: Adaptation) -> Sentence:
    """Say how clear a choice HOT-DA's matching was."""
    names = dict(zip(result.classes, short_names(result.classes, 24), strict=True))
    cluster_names = letters(len(names))
    if result.runner_up is None or result.margin is None:
        return Sentence("One class, one cluster: there is nothing to choose.")
    changed = [
        f"{names[label]} → {cluster_names[cluster]}"
        for label, cluster in result.runner_up.items()
        if cluster != result.matching[label]
    ]
    pairs = ", ".join(changed if len(changed) <= 3 else [*changed[:3], "…"])
    direction = "more" if result.margin >= 0 else "less"
    amount = f"{abs(result.margin):.0%}" if result.margin < 10 else "over ten times"
    text = f"The next best matching ({pairs}) costs {amount} {direction}."
    warnings = [
        f"Cluster {cluster_names[cluster]} was picked by "
        f"{listed([names[label] for label in labels])} alike."
        for cluster, labels in result.collisions.items()
    ]
    if abs(result.margin) < _CLOSE_CALL:
        warnings.append("It is a close call.")
    if not result.converged:
        warnings.append("The solver did not converge.")
    return Sentence(" ".join([*warnings, text]), "warning" if warnings else "plain")
