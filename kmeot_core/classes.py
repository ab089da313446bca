"""Labels under the user's own names, and classifiers that know nothing of how points were moved."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .basics.checks import (
    Array,
    ColumnNames,
    Indices,
    InputError,
    as_choice,
    as_new_points,
    as_numbers,
    as_points,
    as_positive,
    as_weights,
    column_names,
    in_row_order,
    row_index,
)
from .basics.strays import bulk_radius
from .basics.weights import as_counts

CLASSIFIERS = ("svm", "1nn")


@dataclass(frozen=True, eq=False)
class Classes:
    """The distinct labels in sorted order, and each point's position among them."""

    names: list[Any]
    codes: Indices

    @classmethod
    def of(cls, labels: ArrayLike | None, weights: Array) -> "Classes":
        """Group points by their labels.

        A point of no weight needs no label and makes no class. It then counts as the first class.
        """
        given, count = np.asarray(labels, dtype=object), len(weights)
        if given.shape not in ((count,), (count, 1), (1, count)):
            raise InputError(f"labels has shape {given.shape}. Give {count} labels, one a point.")
        flat = [label.item() if isinstance(label, np.generic) else label for label in given.flat]
        weighted = {row: flat[row] for row in np.flatnonzero(weights).tolist()}
        for row, label in weighted.items():
            if not _is_label(label):
                raise InputError(
                    f"labels has {label!r} in row {row} (counted from 0). "
                    "Give every point a number or a name."
                )
        names = sorted(set(weighted.values()), key=lambda label: (isinstance(label, str), label))
        position = {name: code for code, name in enumerate(names)}
        return cls(names, np.array([position.get(label, 0) for label in flat]))

    def shares(self, weights: Array) -> Array:
        """Return the total weight of each class."""
        return np.bincount(self.codes, weights).astype(np.float64)


def _is_label(label: object) -> bool:
    return isinstance(label, str | bytes | int | float) and label == label and label != ""


def label_texts(labels: ArrayLike) -> NDArray[Any]:
    """Spell labels as text, so that two clouds' labels can be compared.

    The labels 3, 3.0 and "3" become one, and a gap becomes "".
    """

    @cache
    def text(label: Any) -> str:
        label = label.item() if isinstance(label, np.generic) else label
        spelled = str(label) if _is_label(label) else ""
        return whole[1] if (whole := re.fullmatch(r"(-?\d+)[.,]0*", spelled)) else spelled

    return np.array(list(map(text, np.asarray(labels, object).flat)), object)


@dataclass(frozen=True, eq=False)
class _Classifier:
    model: Any
    centre: Array
    width: float
    names: NDArray[Any]
    columns: ColumnNames

    def __call__(self, new_points: ArrayLike) -> NDArray[Any]:
        new = as_new_points(new_points, self.columns, len(self.centre))
        return self.names[self.model.predict((new - self.centre) / self.width)]


def fit_classifier(
    points: ArrayLike,
    labels: ArrayLike,
    kind: str = "svm",
    width: float | None = None,
    weights: ArrayLike | None = None,
) -> Callable[[ArrayLike], NDArray[Any]]:
    """Fit a classifier on labelled points, such as a source that has been moved.

    Parameters
    ----------
    points : array_like of shape (m, d)
        The points to learn from, such as any method's `transported`. Rows with NaN, which mark
        unmapped points, are left out.
    labels : array_like of shape (m,)
        The class of each point, as a number or a name.
    kind : {"svm", "1nn"}, default "svm"
        A support vector machine with the kernel exp(-|x - z|^2 / width^2), or the nearest
        neighbour.
    width : float, optional
        The SVM's width, above 0 and in the data's units. None takes the points' radius, the root of
        their total variance without stray rows. In two dimensions that gives the HOT-DA paper's
        gamma of 1 / (2 variance). To compare methods, give them all one width.
    weights : array_like of shape (m,), optional
        How much each point counts, 0 or more. None means equal weights. The SVM counts each point
        by its weight, and 1-NN only leaves out those that have none.

    Returns
    -------
    callable
        A function from points of shape (k, d) to an array of k labels. It can be pickled.

    Raises
    ------
    InputError
        If no point is left, a label is missing, or a setting is out of range.

    Examples
    --------
    Once the source has been moved, its labels serve for the target.

    >>> from kmeot_core import Problem, fit_classifier, solve_emd
    >>> source, labels, target = [0, 1], ["low", "high"], [10, 11]
    >>> fit_classifier(source, labels, "1nn")(target).tolist()
    ['high', 'high']
    >>> moved = solve_emd(Problem(source, target)).transported
    >>> fit_classifier(moved, labels, "1nn")(target).tolist()
    ['low', 'high']
    """
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    as_choice(kind, "kind", CLASSIFIERS)
    given, index = as_numbers(points, "points"), row_index(points)
    mass = as_weights(in_row_order(weights, index, "weights"), len(given), "weights")
    classes = Classes.of(in_row_order(labels, index, "labels"), mass)
    used = ~np.isnan(given.reshape(len(given), -1)).any(axis=1) & (mass > 0)
    known, codes = as_points(given[used], "points"), classes.codes[used]
    centre = np.median(known, axis=0)
    width = as_positive(bulk_radius(known, mass[used]) if width is None else width, "width")
    # An SVM needs two classes, and with one the nearest neighbour is just as right.
    if kind == "svm" and np.ptp(codes):
        model = SVC(gamma=1.0).fit((known - centre) / width, codes, as_counts(mass[used]))
    else:
        model = KNeighborsClassifier(1).fit((known - centre) / width, codes)
    names = np.array(classes.names, dtype=np.asarray(labels).dtype)
    return _Classifier(model, centre, width, names, column_names(points))
