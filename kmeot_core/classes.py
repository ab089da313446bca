"""Labels under the user's own names, and classifiers that know nothing of how points were moved."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .basics.checks import (
    Array,
    ColumnNames,
    Indices,
    InputError,
    as_choice,
    as_numbers,
    as_points,
    as_positive,
    column_names,
)
from .basics.strays import bulk_radius

CLASSIFIERS = ("svm", "1nn")


@dataclass(frozen=True, eq=False)
class Classes:
    """The distinct labels in sorted order, and each point's position among them."""

    names: list[Any]
    codes: Indices

    @classmethod
    def of(cls, labels: ArrayLike | None, count: int) -> "Classes":
        given = np.asarray(labels, dtype=object)
        if given.shape not in ((count,), (count, 1), (1, count)):
            raise InputError(f"labels has shape {given.shape}. Give {count} labels, one a point.")
        flat = [label.item() if isinstance(label, np.generic) else label for label in given.flat]
        for row, label in enumerate(flat):
            if not isinstance(label, str | bytes | int | float) or label != label or label == "":
                raise InputError(
                    f"labels has {label!r} in row {row} (counted from 0). "
                    "Give every point a number or a name."
                )
        names = sorted(set(flat), key=lambda label: (isinstance(label, str), label))
        position = {name: code for code, name in enumerate(names)}
        return cls(names, np.array([position[label] for label in flat]))

    def shares(self, weights: Array) -> Array:
        shares = np.bincount(self.codes, weights).astype(np.float64)
        if not shares.all():
            raise InputError(
                f"The class {self.names[shares.argmin()]!r} has no weight. "
                "Give one of its points some, or remove them."
            )
        return shares


@dataclass(frozen=True, eq=False)
class _Classifier:
    model: Any
    centre: Array
    width: float
    names: NDArray[Any]
    columns: ColumnNames

    def __call__(self, new_points: ArrayLike) -> NDArray[Any]:
        new = as_points(new_points, "points", self.columns)
        if new.shape[1] != len(self.centre):
            raise InputError(f"points has {new.shape[1]} coordinates. Give {len(self.centre)}.")
        return self.names[self.model.predict((new - self.centre) / self.width)]


def fit_classifier(
    points: ArrayLike, labels: ArrayLike, kind: str = "svm", width: float | None = None
) -> Callable[[ArrayLike], NDArray[Any]]:
    """An RBF SVM or 1-NN as a function from points to labels. Unmapped (NaN) rows are left out.

    The SVM's gamma is 1 / width^2. By default that is 1 / total variance: in two dimensions, the
    paper's 1 / (2 variance). To compare methods, give all one width.
    """
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    as_choice(kind, "kind", CLASSIFIERS)
    given = as_numbers(points, "points")
    mapped = ~np.isnan(given.reshape(len(given), -1)).any(axis=1)
    classes, known = Classes.of(labels, len(given)), as_points(given[mapped], "points")
    codes, centre = classes.codes[mapped], np.median(known, axis=0)
    width = as_positive(bulk_radius(known) if width is None else width, "width")
    # An SVM needs two classes, and with one the nearest neighbour is just as right.
    model = SVC(gamma=1.0) if kind == "svm" and np.ptp(codes) else KNeighborsClassifier(1)
    model.fit((known - centre) / width, codes)
    names = np.array(classes.names, dtype=np.asarray(labels).dtype)
    return _Classifier(model, centre, width, names, column_names(points))
