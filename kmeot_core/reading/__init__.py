"""The reader of users' files.

Bytes become RawCells, those become a Table of points, labels and weights, and two tables become a
matched pair.
"""

from .pair import read_pair
from .points import read_points
from .table import Table

__all__ = ["Table", "read_pair", "read_points"]
