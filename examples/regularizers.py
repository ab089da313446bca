"""Two regularizers of the displacements, for `kmeot --methods examples/regularizers.py`."""

import cvxpy as cp
import numpy as np
from sklearn.neighbors import kneighbors_graph

from kmeot_ui.methods import own_method


def radius(problem):
    return np.sqrt(problem.source.var(axis=0).sum()) or 1.0


def differences(plan, problem):
    """Return how the displacements of neighbouring source points differ, in radii."""
    source, target = (cloud - cloud.mean(axis=0) for cloud in (problem.source, problem.target))
    displacements = cp.multiply(plan @ target, 1 / problem.source_weights[:, None]) - source
    graph = kneighbors_graph(source, min(5, len(source) - 1))
    first, second = np.triu((graph + graph.T).toarray()).nonzero()
    return (displacements[first] - displacements[second]) / radius(problem)


@own_method(weight=(0.01, 100))
def laplacian(plan, problem, weight=1.0):
    """Has neighbours move alike, so the map bends smoothly."""
    gaps = differences(plan, problem)
    return weight * radius(problem) ** 2 * cp.sum_squares(gaps) / gaps.shape[0]


@own_method(weight=(0.01, 100))
def total_variation(plan, problem, weight=1.0):
    """Moves whole patches as one, and allows jumps between them."""
    gaps = differences(plan, problem)
    return weight * radius(problem) ** 2 * cp.mean(cp.norm(gaps, axis=1))
