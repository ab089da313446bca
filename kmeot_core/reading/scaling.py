"""The scaling of two clouds' columns, and the way back to the files' units."""

from dataclasses import dataclass

import numpy as np

from ..basics.checks import Array, Indices, Mask

SCALINGS = ("none", "standardise", "unit")


@dataclass(frozen=True, eq=False)
class Scaling:
    """A scaling that was applied to points, such that unscaled = points * factor + offset.

    `factor` and `offset` have one row, or one for each point.
    """

    kind: str
    unscaled: Array
    factor: Array
    offset: Array

    def undone(self, points: Array) -> Array:
        return points * self.factor + self.offset

    def take(self, rows: Mask | Indices) -> "Scaling":
        parts = (each[rows] if len(each) > 1 else each for each in (self.factor, self.offset))
        return Scaling(self.kind, self.unscaled[rows], *parts)

    def reordered(self, columns: list[int]) -> "Scaling":
        parts = self.unscaled, self.factor, self.offset
        in_order = (each[:, columns] if each.shape[1] > 1 else each for each in parts)
        return Scaling(self.kind, *in_order)

    def after(self, earlier: "Scaling | None") -> "Scaling":
        if earlier is None:
            return self
        factor, offset = self.factor * earlier.factor, earlier.undone(self.offset)
        return Scaling(self.kind, earlier.unscaled, factor, offset)


def scaled(source: Array, target: Array, kind: str) -> list[tuple[Array, Scaling]]:
    """Standardise both clouds or give their rows unit length, and return each with its Scaling.

    One mean and one deviation serve both clouds, which keeps the shift between them.
    """
    both = np.vstack([source, target])
    if kind == "standardise":
        offset = both.mean(axis=0, keepdims=True)
        both -= offset
        size = both.std(axis=0, keepdims=True)
    else:
        offset, size = np.zeros((1, 1)), np.linalg.norm(both, axis=1, keepdims=True)
    size[size == 0] = 1
    both /= size
    sizes = [size, size] if kind == "standardise" else np.split(size, [len(source)])
    halves = zip(np.split(both, [len(source)]), (source, target), sizes, strict=True)
    return [(points, Scaling(kind, given, factor, offset)) for points, given, factor in halves]
