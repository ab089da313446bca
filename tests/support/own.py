"""Users' methods for the tests. They are made in functions, as in a cell, so they travel whole."""

import os
import sys
import time

import numpy as np

from kmeot_core import solve_sinkhorn
from kmeot_ui.catalog.own_methods import as_methods
from kmeot_ui.menu import layouts_with
from kmeot_ui.methods import own_method

from harness import ROOT

EXAMPLES = ROOT / "examples"


def blurring(factor=1, **naming):
    """It is Sinkhorn under another name, so all that it gives has an oracle."""

    def blurred(problem, epsilon=0.5):
        return solve_sinkhorn(problem, factor * epsilon).plan

    return own_method(blurred, epsilon=(0.01, 10), **naming)


def failing(how):
    def faulty(problem, level=1.0):
        shape = len(problem.source), len(problem.target)
        ways = {
            "raises": lambda: 1 / 0,
            "exits": lambda: sys.exit("<b>enough"),
            "shape": lambda: np.ones(3),
            "crashes": lambda: os._exit(1),
            "hangs": lambda: time.sleep(600),
            "nan": lambda: np.full(shape, np.nan),
        }
        return ways[how]()

    return own_method(faulty, level=(0.1, 10))


def page_with(name, *declared):
    """The page, and the settings with which it opens."""
    layout = layouts_with(as_methods((each, each.name) for each in declared))[name]
    return layout.page, dict(layout.opening)
