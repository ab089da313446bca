"""Pivoting that minimises a convex quadratic over a few variables of 0 or more with a fixed sum.

The variables in use are *basic*. The tableau says how each basic variable's mass falls, and each
other's reduced cost (its slope) rises, as one more grows. A pivot changes it by a rank-one term,
and those terms are kept as a list, so a pivot costs one matrix-vector product.
"""

import numpy as np
from scipy.linalg import blas, lapack

from ..basics.checks import Array
from ..basics.factors import solve_factored

# A step stops just short of its bound, so that a variable tied with the one that leaves stays
# positive.
_SHORT = 1 - 1e-14


class Tableau:
    """The tableau, kept as a `base` matrix less a list of rank-one terms.

    Each term from `first` up to `count` takes off weight * term term'.
    """

    def __init__(self, factor: Array, newcomers: Array, room: int) -> None:
        """Set up the tableau, with `room` for so many pivots.

        `factor` is the Cholesky factor of the Hessian among the basic variables, and is
        overwritten. `newcomers` holds the other variables' rows of the Hessian, basic columns
        first.
        """
        basic, width = len(factor), newcomers.shape[1]
        self.base = np.zeros((width, width))
        self.base[basic:, basic:] = newcomers[:, basic:]
        self.terms = np.empty((basic + 1 + room, width))
        self.weights = np.ones(len(self.terms))
        inverse, initial = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0], self.terms[:basic]
        initial[:, :basic] = inverse
        initial[:, basic:] = blas.dtrmm(-1.0, inverse, newcomers[:, :basic].T, lower=1)
        # One more term keeps the total mass from changing.
        ones = inverse.sum(axis=1)
        total = np.matmul(ones, initial, out=self.terms[basic])
        total[basic:] += 1
        self.weights[basic] = -1 / (ones @ ones)
        self.diagonal = self.base.diagonal() - np.einsum("ij,ij->j", initial, initial)
        self.diagonal -= self.weights[basic] * total**2
        self.first, self.count = 0, basic + 1

    def fold(self, count: int) -> None:
        """Move the factor's own `count` terms into the base."""
        self.base -= self.terms[:count].T @ self.terms[:count]
        self.first = count

    def column(self, variable: int) -> Array:
        """Return a variable's column, in a buffer that the next call overwrites."""
        terms = self.terms[self.first : self.count]
        shares = self.weights[self.first : self.count] * terms[:, variable]
        return np.subtract(self.base[variable], np.dot(shares, terms), out=self.terms[self.count])

    def pivot(self, variable: int, enters: bool) -> None:
        """Pivot on a variable, whose column must be the last that was asked for."""
        term = self.terms[self.count]
        weight = self.weights[self.count] = 1 / term[variable]
        # Clearing the old row, rather than subtracting it, loses no digits to a large pivot.
        self.base[variable] = self.base[:, variable] = self.diagonal[variable] = 0
        self.terms[self.first : self.count, variable] = 0
        term[variable] = -1 if enters else 1
        blas.daxpy(term * term, self.diagonal, len(term), -weight)
        self.count += 1


@np.errstate(all="ignore")
def descend(
    factor: Array, newcomers: Array, masses: Array, slopes: Array, tolerance: float, flat: float
) -> tuple[Array, int]:
    """Pivot newcomers into the basis, and return all masses and the number of pivots.

    It starts from the best `masses` of the basic variables, and lets in newcomers whose reduced
    costs, the `slopes`, are under -tolerance. A curvature under `flat` is rounding.
    """
    basic, width, most = len(masses), newcomers.shape[1], len(slopes) + 20
    tableau = Tableau(factor, newcomers, room=most + width + 1)
    # Infinity marks the mass of a variable that is out, and the reduced cost of one that is in.
    mass = np.concatenate([masses, np.full(len(slopes), np.inf)])
    slope = np.concatenate([np.full(basic, np.inf), slopes])
    in_use, pivots, is_sound = basic, 0, True
    if np.count_nonzero(slopes < -tolerance) > width / 24:  # So many pivots repay the setup.
        tableau.fold(basic)
    while pivots < most and is_sound:
        entering = int((slope / np.sqrt(np.maximum(tableau.diagonal, flat))).argmin())
        if not slope.item(entering) < -tolerance:
            entering = int(slope.argmin())
            if not slope.item(entering) < -tolerance:
                break
        grown = 0.0
        while is_sound:
            column = tableau.column(entering)
            rates = column / mass
            leaving = int(rates.argmax())
            rate, fall = rates.item(leaving), -slope.item(entering)
            curvature = max(column.item(entering), 1e-300)
            is_blocked = rate * fall >= _SHORT * curvature
            step = _SHORT / rate if is_blocked else fall / curvature
            grown += step
            blas.daxpy(column, mass, width, -step)
            blas.daxpy(column, slope, width, step)
            pivots += 1
            if not is_blocked:
                tableau.pivot(entering, enters=True)
                in_use += 1
                break
            mass[leaving], slope[leaving] = np.inf, 0
            in_use -= 1
            # With none left, or after too much rounding, only a fresh factor can go on.
            if is_sound := in_use > 0 and tableau.column(leaving).item(leaving) < 0:
                tableau.pivot(leaving, enters=False)
        mass[entering], slope[entering] = grown, np.inf
    found = np.where((mass > 0) & (mass < np.inf), mass, 0)
    return found if found.any() else np.pad(masses, (0, len(slopes))), pivots


@np.errstate(all="ignore")
def walk(factor: Array, masses: Array, step: Array, spread: Array) -> Array:
    """Take Newton's step from `masses` without letting any fall below 0.

    A variable that reaches 0 stays there, and the rest of the step bends to be the best without it.
    `spread` is the inverse Hessian times ones.
    """
    bends = np.empty((len(masses), len(masses)))
    end = straight = masses + step
    bends[0] = spread / np.sqrt(spread.sum())
    for count in range(1, len(masses)):
        shares = np.where(end < 0, masses / (masses - end), np.inf)
        leaving = int(shares.argmin())
        if shares[leaving] == np.inf:
            break
        masses = masses + shares[leaving] * (end - masses)
        unit = np.zeros(len(masses))
        unit[leaving] = 1
        column = solve_factored(factor, unit) - bends[:count, leaving] @ bends[:count]
        column[end == 0] = 0
        if not column[leaving] > 0:
            break
        end = end - column * (end[leaving] / column[leaving])
        end[leaving] = 0
        bends[count] = column / np.sqrt(column[leaving])
    # After an enormous step the bends are mostly rounding, so the straight step is used.
    return end if abs(end.sum() - 1) < 1e-6 else straight
