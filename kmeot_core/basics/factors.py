"""Factors of symmetric matrices.

Cholesky's come straight from LAPACK, because SciPy's checks cost more than these small solves.
"""

import numpy as np
from scipy.linalg import blas, eigh, lapack

from .checks import Array


def square_root(matrix: Array) -> Array:
    """Return L with L L' = matrix, with only as many columns as the matrix has rank."""
    if not matrix.any():
        return np.zeros((len(matrix), 0))
    factor, pivots, rank, _ = lapack.dpstrf(matrix, lower=1, tol=1e-14 * matrix.max())
    return np.tril(factor[:, :rank])[np.argsort(pivots)]


def cholesky(matrix: Array) -> Array:
    """Return the lower Cholesky factor of a matrix, of which only the upper triangle is read.

    The diagonal is raised just enough to beat rounding.
    """
    for jitter in (0, 1e-15, 1e-13, 1e-11, 1e-8, 1e-4):
        raised = matrix + np.diag(jitter * np.diag(matrix)) if jitter else matrix
        factor, failed = lapack.dpotrf(raised.T, lower=1, clean=0)
        if not failed:
            break
    return factor


def solve_factored(factor: Array, right_side: Array) -> Array:
    half = blas.dtrsv(factor, right_side, lower=1)
    return blas.dtrsv(factor, half, lower=1, trans=1, overwrite_x=1)


def leading_eigenvectors(matrix: Array, count: int) -> Array:
    """Return `count` eigenvectors as columns, from the largest eigenvalue down."""
    vectors = eigh(matrix, subset_by_index=(len(matrix) - count, len(matrix) - 1))[1]
    if vectors.shape[1] < count:  # Among many equal eigenvalues, LAPACK can fail to single any out.
        vectors = np.linalg.eigh(matrix)[1][:, -count:]
    return vectors[:, ::-1]
