"""Labels under the user's own names, and classifiers that know nothing of how points were moved."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import Array, Indices, InputError, as_choice, as_points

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


def fit_classifier(
    points: ArrayLike, labels: ArrayLike, kind: str = "svm"
) -> Callable[[ArrayLike], NDArray[Any]]:
    """An RBF SVM or 1-NN as a function from points to labels. Unmapped (NaN) rows are left out.

    The SVM's gamma is 1 / total variance: in two dimensions, the paper's 1 / (2 variance).
    """
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    as_choice(kind, "kind", CLASSIFIERS)
    given = np.asarray(points, dtype=np.float64)
    mapped = ~np.isnan(given.reshape(len(given), -1)).any(axis=1)
    classes, known = Classes.of(labels, len(given)), as_points(given[mapped], "points")
    codes, centre = classes.codes[mapped], known.mean(axis=0)
    radius = np.sqrt(known.var(axis=0).sum()) or 1.0
    # An SVM needs two classes, and with one the nearest neighbour is just as right.
    model = SVC(gamma=1.0) if kind == "svm" and np.ptp(codes) else KNeighborsClassifier(1)
    model.fit((known - centre) / radius, codes)
    names = np.array(classes.names, dtype=np.asarray(labels).dtype)

    def predict(new_points: ArrayLike) -> NDArray[Any]:
        new = as_points(new_points, "points")
        if new.shape[1] != len(centre):
            raise InputError(f"points has {new.shape[1]} coordinates. Give {len(centre)}.")
        return names[model.predict((new - centre) / radius)]

    return predict
