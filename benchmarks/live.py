"""Solved frames during a drag, against one repaint of a plain app: python -m benchmarks.live"""

import statistics
import time

from .harness import (
    chromium,
    frames,
    hold_and_sweep,
    new_page,
    serving,
    serving_script,
    settle,
)

DRAGS = [
    ("/", "σ", "kme-arrows"),
    ("/", "λ", "kme-arrows"),
    ("/", "ν", "kme-arrows"),
    ("/", "ε", "sinkhorn-arrows"),
    ("/", "Angle", "kme-arrows"),
    ("/?size=300", "σ", "kme-arrows"),
    *(("/adaptation", label, "hot-arrows") for label in ("Angle", "Noise", "Imbalance", "ε′")),
    ("/adaptation", "ε", "class-plan"),
    ("/adaptation", "Neighbours", "wasserstein"),
    ("/regularizers", "σ", "fourth-arrows"),
    ("/regularizers", "γ", "third-arrows"),
    ("/regularizers", "Angle", "fourth-arrows"),
    ("/colour", "σ", "kme-photo"),
    ("/colour", "ε", "sinkhorn-photo"),
    ("/lessons?lesson=4-What-sigma-does", "σ", "kme-arrows"),
]
ALL_SHOW = """(step) => [...document.querySelectorAll(".gtitle")]
    .filter((title) => title.textContent === `step ${step}`).length === 4"""


def plain_repaint_seconds(browser):
    with serving_script("plain_app.py") as (address, _):
        page = new_page(browser)
        page.goto(address)
        page.wait_for_function(ALL_SHOW, arg=10)
        page.get_by_role("slider").focus()
        times = []
        for step in range(11, 20):
            page.wait_for_timeout(700)
            start = time.perf_counter()
            page.keyboard.press("ArrowRight")
            page.wait_for_function(ALL_SHOW, arg=step)
            times.append(time.perf_counter() - start)
        page.close()
    return statistics.median(times)


def main():
    with chromium() as browser:
        repaint = plain_repaint_seconds(browser)
        print(f"The plain app repaints in {1000 * repaint:.0f} ms.")
        with serving() as (address, _):
            for path, label, name in DRAGS:
                page = new_page(browser)
                page.goto(address + path)
                settle(page)
                before = frames(page, name)
                seconds = hold_and_sweep(page, label, 4)
                rate = (frames(page, name) - before) / seconds
                page.close()
                print(f"{path} {label}: {rate:.0f} frames a second, {rate * repaint:.0f} a repaint")


if __name__ == "__main__":
    main()
