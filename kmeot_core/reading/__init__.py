"""Users' files: bytes -> RawCells (cells) -> Table (points, labels, weights) -> a matched pair."""

from .pair import read_pair
from .points import read_points
from .table import Table

__all__ = ["Table", "read_pair", "read_points"]
