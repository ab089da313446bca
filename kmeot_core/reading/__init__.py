"""Users' files: bytes -> Sheet (cells) -> Table (points, labels, weights) -> a matched pair."""

from .pair import read_pair
from .table import Table, read_points

__all__ = ["Table", "read_pair", "read_points"]
