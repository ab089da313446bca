"""Checks that are made once, where input enters. Every refusal names the value and the remedy."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
ColumnNames = tuple[object, ...] | None

MAX_PAIRS = 25_000_000
# Squared distances, and the products of those, must stay finite.
MAX_MAGNITUDE = 1e60
_MAX_SPARSE_ENTRIES = 250_000_000
# A smaller share changes no sum of masses, and the product of two such shares can underflow.
_LEAST_SHARE = 1e-16


class InputError(ValueError):
    """The error that is raised for input that cannot be used.

    It is a ValueError. Its message names the value and the remedy, and is written for the person
    who gave the input.

    Examples
    --------
    >>> from kmeot_core import InputError, Problem
    >>> try:
    ...     Problem([0, 1], [2, 3], source_weights=[0, 0])
    ... except InputError as error:
    ...     print(error)
    source_weights are all 0. Give at least one point a positive weight.
    """


def frozen(array: Array) -> Array:
    array.setflags(write=False)
    return array


def as_numbers(values: Any, name: str) -> Array:
    if issparse(values):
        if np.prod(values.shape, dtype=float) > _MAX_SPARSE_ENTRIES:
            raise InputError(
                f"{name} is a sparse matrix of shape {values.shape}, too large to fill in. "
                "Give fewer rows or columns."
            )
        values = values.toarray()
    try:
        given = np.asanyarray(values)
        gaps = np.argwhere(_is_marked_missing(given))
        if given.dtype.kind in "mM":  # Count in days, since two clouds may use different units.
            given = (given - np.zeros((), given.dtype)) / np.timedelta64(1, "D")
        if not len(gaps) and given.dtype.kind != "c":
            return np.array(given, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be real numbers in rows of equal length: {error}") from None
    if len(gaps):
        row, column = np.append(gaps[0], [0, 0])[:2]
        raise InputError(
            f"{name} lacks a value in row {row}, column {column} (counted from 0). "
            "Remove that point, or fill it in."
        )
    raise InputError(f"{name} holds complex numbers. Give real and imaginary parts a column each.")


def _is_marked_missing(values: NDArray[Any]) -> Any:
    """Mark masked entries, NaT and NA, which would look like measurements once they are floats."""
    if values.dtype.kind in "mMO":
        import pandas as pd

        return pd.isna(values) | np.ma.getmask(values)
    return np.ma.getmask(values)


def column_names(values: object) -> ColumnNames:
    """Return the names of a data frame's or an Arrow table's columns, or None for an array."""
    names = getattr(values, "column_names", getattr(values, "columns", None))
    return None if names is None else tuple(names)


def row_index(values: object) -> Any:
    """Return the index of a pandas DataFrame or Series, or None for anything else."""
    return values.index if hasattr(values, "iloc") else None  # type: ignore[attr-defined]


def in_row_order(values: Any, wanted: Any, name: str) -> Any:
    """Match a Series to the `wanted` index by name, or by position if they share no name."""
    given = row_index(values)
    if given is None or wanted is None or len(given) != len(wanted) or given.equals(wanted):
        return values
    if given.is_unique and wanted.is_unique and given.isin(wanted).all():
        return values.reindex(wanted)
    if given.isin(wanted).any():
        raise InputError(
            f"{name} has another index than its points. Give both the same one, or pass "
            f"{name}.to_numpy() to match them by position."
        )
    return values


def _in_order(points: Array, given: ColumnNames, wanted: ColumnNames, name: str) -> Array:
    """Put the columns in the `wanted` order by name, or leave them if no name is misplaced."""
    if given is None or wanted is None or given == wanted or len(given) != len(wanted):
        return points
    if set(given) == set(wanted) and len(set(given)) == len(given):
        return np.ascontiguousarray(points[:, [given.index(column) for column in wanted]])
    if any(ours != theirs and ours in wanted for ours, theirs in zip(given, wanted, strict=True)):
        raise InputError(
            f"{name} has the columns {list(given)}, which do not match {list(wanted)}. "
            "Give both the same names."
        )
    return points


def as_points(
    values: ArrayLike, name: str, columns: ColumnNames = None, *, or_infinity: bool = False
) -> Array:
    """Check points, and return a read-only float64 copy of shape (m, d).

    A flat list means d = 1. A data frame's columns are put in the order of `columns`.
    """
    points = as_numbers(values, name)
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or points.size == 0:
        raise InputError(f"{name} has shape {points.shape}. Give one or more points, one a row.")
    usable = np.abs(points) <= MAX_MAGNITUDE
    if or_infinity:
        usable |= points == np.inf
    unusable = np.argwhere(~usable)
    if len(unusable):
        row, column = unusable[0]
        raise InputError(
            f"{name} has {points[row, column]} in row {row}, column {column} (counted from 0). "
            f"Remove that point, or give a finite number of size at most {MAX_MAGNITUDE:g}."
        )
    return frozen(_in_order(points, column_names(values), columns, name))


def as_new_points(values: ArrayLike, columns: ColumnNames, dimension: int) -> Array:
    points = as_points(values, "points", columns)
    if points.shape[1] != dimension:
        raise InputError(
            f"points has shape {points.shape}, which means {points.shape[1]} coordinates. "
            f"Give one point a row, with {dimension} coordinates like the source."
        )
    return points


def as_weights(values: ArrayLike | None, count: int, name: str, one: str = "point") -> Array:
    """Check weights, and return a read-only copy that sums to 1.

    They are uniform when none are given, and 0 where rounding would swallow them.
    """
    weights = np.ones(count) if values is None else as_numbers(values, name)
    if weights.shape != (count,):
        raise InputError(f"{name} has shape {weights.shape}. Give {count} weights, one a {one}.")
    unusable = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(unusable):
        raise InputError(
            f"{name} has {weights[unusable[0]]} in row {unusable[0]} (counted from 0). "
            "Weights must be finite and not negative."
        )
    if not weights.any():
        raise InputError(f"{name} are all 0. Give at least one {one} a positive weight.")
    weights /= weights.max()
    weights[weights < _LEAST_SHARE * weights.sum()] = 0
    return frozen(weights / weights[weights > 0].sum())  # Zeros would change its rounding.


def as_positive(value: object, name: str, *, or_zero: bool = False) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if 1e-150 <= number <= 1e150 or (or_zero and number == 0):
            return number
    wanted = "0 or a positive number" if or_zero else "a positive number"
    raise InputError(f"{name} is {value!r}. Give {wanted} (1e-150 to 1e150).")


def as_count(value: object, name: str, low: int, high: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise InputError(f"{name} is {value!r}. Give a whole number from {low} to {high}.")


def seeded(seed: object) -> np.random.Generator:
    return np.random.default_rng(as_count(seed, "seed", 0, 2**63))


def as_choice(value: object, name: str, options: Collection[str]) -> str:
    if isinstance(value, str) and value in options:
        return value
    raise InputError(f"{name} is {value!r}. Choose one of: {', '.join(options)}.")


def check_pairs(rows: int, columns: int) -> None:
    if rows * columns > MAX_PAIRS:
        raise InputError(
            f"{rows:,} by {columns:,} points make {rows * columns:,} pairs; the limit is "
            f"{MAX_PAIRS // 10**6} million. Solve on a sample, and map the rest with transform()."
        )


def check_own_pairs(*clouds: Array) -> None:
    """Refuse a cloud that is too large to compare each of its points with all the others."""
    for cloud in clouds:
        check_pairs(len(cloud), len(cloud))
