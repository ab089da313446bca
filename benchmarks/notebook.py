"""Solved frames during a drag in JupyterLab, over those in the app: python -m benchmarks.notebook

Both are dragged in turn, in one browser, and each figure is the median of a few rounds.
"""

import sys
from pathlib import Path
from statistics import median

from benchmarks.live import drag, opened
from tests.support.harness import chromium, new_page, new_window, serving, slider

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from tests.support.lab import board_in, open_notebook, run_cell, serving_lab

ROUNDS = 3
# The app's path, what `explore` is given, and the sliders' symbols.
CASES = [
    ("/", "", ["σ", "λ", "ε"]),
    ("/regularizers?view=none", 'page="regularizers", view="none"', ["ε"]),
    ("/adaptation", 'page="adaptation"', ["Angle", "ε′"]),
]


def rate(board, label):
    board.wait_for_selector('[data-extras="done"]', timeout=120_000)
    solved, _ = drag(board, slider(board, label).get_attribute("aria-label"))
    board.wait_for_selector('[data-extras="done"]', timeout=120_000)
    return solved


def main():
    with chromium() as browser, serving() as (address, _), serving_lab() as lab:
        notebook, cells = new_page(browser), [f"explore({given})" for _, given, _ in CASES]
        open_notebook(notebook, lab, "from kmeot_ui.notebook import explore", *cells)
        run_cell(notebook, 0)
        for number, (path, _, labels) in enumerate(CASES, 1):
            boards = (
                opened(new_window(browser), address + path),
                board_in(run_cell(notebook, number)),
            )
            for label in labels:
                rounds = [[rate(board, label) for board in boards] for _ in range(ROUNDS)]
                app, here = map(median, zip(*rounds, strict=True))
                print(f"{path} {label}: {here / app:.2f} ({here:.0f} and {app:.0f} a second)")
            boards[0].context.close()


if __name__ == "__main__":
    main()
