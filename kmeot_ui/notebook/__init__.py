"""The app in a notebook: `explore` shows a live board, and `plot` draws one solution."""

from .entry import explore
from .figures import plot

__all__ = ["explore", "plot"]
