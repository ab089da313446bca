"""Scores that show where accuracy is lost, for each step of a method with the others made perfect.

They read the target's labels to score the steps. No method sees those.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..baselines.sinkhorn import as_epsilon
from ..basics.checks import Array
from ..classes import Classes, fit_classifier
from ..hierarchical.adaptation import Adaptation
from ..hierarchical.matching import inner_steps, outer_steps
from ..problem import Problem
from ..reading import Table
from ..solution import Solution
from ..steps import finish

BEST_POSSIBLE = "Best possible"
CLASSES_LEFT = "Only classes left"


def accuracy(moved: Array, labels: Any, test: Table) -> float:
    """Return the accuracy in % on `test` of a 1-NN classifier that learns on the moved points."""
    return 100 * float((fit_classifier(moved, labels, "1nn")(test.points) == test.labels).mean())


def steps_of_hot_da(
    problem: Problem, result: Adaptation, source: Table, target: Table
) -> dict[str, float]:
    """Score HOT-DA's clustering, matching and map in %, each with the other two made perfect.

    A perfect map gives each target the class that its cluster is matched to.
    """
    classes = problem.classes(source.labels)
    truth = Classes.of(target.labels, problem.target_weights)
    if truth.names != classes.names:
        return {}
    counts = np.zeros((len(classes.names),) * 2)
    np.add.at(counts, (truth.codes, result.clusters), 1)
    epsilon = as_epsilon(None, problem)
    inner = finish(inner_steps(problem, classes, truth.codes, epsilon))
    on_true_clusters = finish(outer_steps(inner, epsilon, "size", "argmax", ()))
    is_matched = np.equal(list(on_true_clusters.matching.values()), range(len(counts)))
    rightly = replace(
        on_true_clusters, matching={name: code for code, name in enumerate(classes.names)}
    )
    return {
        "Clustering alone": 100
        * counts[linear_sum_assignment(counts, maximize=True)].sum()
        / counts.sum(),
        "Matching alone": 100 * float(is_matched[truth.codes].mean()),
        "Map alone": accuracy(rightly.transported, source.labels, target),
    }


def causes_out_of_sample(
    solution: Solution, train: Table, others: Table, test: Table
) -> dict[str, float]:
    """Return accuracies in % that tell apart the causes of a poor out-of-sample score.

    That score is of a classifier that learns only from the source's `others`, which the map moves.
    """
    assert train.labels is not None and others.labels is not None and test.labels is not None
    is_left = np.isin(test.labels, others.labels)
    names, counts = np.unique(others.labels, return_counts=True)
    as_few = np.concatenate(
        [
            np.flatnonzero(train.labels == name)[:count]
            for name, count in zip(names, counts, strict=True)
        ]
    )
    moved = solution.transform(others.points)
    return {
        BEST_POSSIBLE: 100 * float(is_left.mean()),
        "As few, in sample": accuracy(solution.transported[as_few], train.labels[as_few], test),
        CLASSES_LEFT: accuracy(moved, others.labels, test.take(np.flatnonzero(is_left))),
    }
