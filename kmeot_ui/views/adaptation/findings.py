"""What the scores come to, and why HOT-DA did as it did. All of it is worked out from results."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array

from ...catalog.clouds import Clouds
from ...drawing.items import Bar, Ranking, Sentence
from ...drawing.palette import letters
from ..verdicts import announce, listed
from .class_names import short_names
from .scoring import classes_in_clusters, percent

# Accuracies this close count as the same.
_TIE = 0.01
_CLOSE_CALL = 0.05
_GOOD_CLUSTERS = 0.9


def _best(accuracies: Mapping[str, float]) -> list[str]:
    return [title for title, each in accuracies.items() if each >= max(accuracies.values()) - _TIE]


def ranking(accuracies: Mapping[str, float]) -> Ranking:
    best = _best(accuracies)
    return Ranking(
        tuple(
            (title, Bar((("good" if title in best else "muted", each),)), percent(each))
            for title, each in accuracies.items()
        )
    )


def diagnosis(result: Adaptation, clouds: Clouds) -> str:
    """Which of HOT-DA's steps is to thank or to blame, as the target's labels tell."""
    shares = classes_in_clusters(clouds, result.clusters)
    if shares is None:
        return "The target has no labels, so nothing can tell whether the matching is right."
    at_best = shares[linear_sum_assignment(shares, maximize=True)].sum()
    as_matched = shares[np.arange(len(shares)), list(result.matching.values())].sum()
    is_mismatched = as_matched < at_best - _TIE
    if at_best < _GOOD_CLUSTERS:
        said = (
            f"HOT-DA is held back by its clustering: under any matching, at most {at_best:.0%} "
            "of the target lies in its own class's cluster."
        )
        return (
            f"{said} The matching that it chose gets {as_matched:.0%}." if is_mismatched else said
        )
    if is_mismatched and result.collisions:
        return "HOT-DA finds the right clusters, but two classes pick the same one."
    if is_mismatched:
        return (
            "HOT-DA finds the right clusters but matches them wrongly: it goes by the cost, and "
            "without the target's labels nothing warns it."
        )
    return "HOT-DA finds the target's classes as clusters, and matches each to the right one."


def finding(accuracies: Mapping[str, float], result: Adaptation, clouds: Clouds) -> Sentence:
    lead = announce(_best(accuracies), len(accuracies)) if accuracies else ""
    return Sentence(diagnosis(result, clouds), lead=lead)


def curve_finding(titles: Sequence[str], angles: Sequence[int], seeds: list[Array]) -> Sentence:
    """Each seed has accuracies by angle and adapter. HOT-DA's are the last."""
    means = np.mean(seeds, axis=0)
    margins = means[:, -1] - np.nan_to_num(means[:, :-1]).max(axis=1)

    def where(is_so: Sequence[bool]) -> str:
        edges = np.flatnonzero(np.diff([0, *map(int, is_so), 0])).reshape(-1, 2)
        spans = [
            f"at {angles[first]}°"
            if end == first + 1
            else f"from {angles[first]}° to {angles[end - 1]}°"
            for first, end in edges
        ]
        return listed(spans) if spans else "at no angle"

    return Sentence(
        f"It trails the best of the others {where(margins < -_TIE)}. Lines are means of "
        f"{len(seeds)} draws, and bands their range. The upright line is the angle now.",
        lead=f"{titles[-1]} leads {where(margins > _TIE)}.",
    )


def verdict(result: Adaptation) -> Sentence:
    """How clear a choice the matching was."""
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
    text = f"The next best matching ({pairs}) costs {min(abs(result.margin), 99):.0%} {direction}."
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
