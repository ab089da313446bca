"""Solved frames during a drag, against one repaint of a plain app: python -m benchmarks.live"""

import statistics
import time
from itertools import count, islice

from tests.support.harness import (
    chromium,
    frames,
    hold_and_sweep,
    new_page,
    reveal,
    serving,
    serving_script,
    slider,
)

DRAGS = [
    ("/", "σ", "kme-arrows"),
    ("/", "λ", "kme-arrows"),
    ("/", "ν", "kme-arrows"),
    ("/", "ε", "sinkhorn-arrows"),
    ("/?data=gaussians", "Angle", "kme-arrows"),
    ("/?size=300", "σ", "kme-arrows"),
    *(("/adaptation", label, "links") for label in ("Angle", "Noise", "Imbalance")),
    ("/adaptation?step=move", "ε′", "hot-arrows"),
    ("/adaptation", "ε", "class-plan"),
    ("/adaptation", "Neighbours", "wasserstein"),
    ("/regularizers", "σ", "fourth-arrows"),
    ("/regularizers", "γ", "third-arrows"),
    ("/regularizers?data=gaussians", "Angle", "fourth-arrows"),
    ("/colour", "σ", "kme-photo"),
    ("/colour", "ε", "sinkhorn-photo"),
    *(("/one-dimension", label, "middle-plan") for label in ("σ", "λ")),
    ("/one-dimension", "ε", "right-plan"),
    ("/one-dimension?display=between", "Time", "moving"),
    *(("/distances", label, "curves") for label in ("Gap", "σ", "ε")),
    ("/lessons?lesson=10-Embeddings-and-sigma", "σ", "second-arrows"),
]
ALL_SHOW = """(step) => [...document.querySelectorAll(".gtitle")]
    .filter((title) => title.textContent === `step ${step}`).length === 4"""


def plain_repaint_seconds(page, steps):
    times = []
    for step in steps:
        page.wait_for_timeout(400)
        start = time.perf_counter()
        page.keyboard.press("ArrowRight")
        page.wait_for_function(ALL_SHOW, arg=step)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main():
    with (
        chromium() as browser,
        serving_script("plain_app.py") as (yardstick, _),
        serving() as (address, _),
    ):
        plain, steps = new_page(browser), count(11)
        plain.goto(yardstick)
        plain.wait_for_function(ALL_SHOW, arg=10)
        plain.get_by_role("slider").focus()
        for path, label, name in DRAGS:
            page = new_page(browser)
            page.goto(address + path)
            page.wait_for_selector('[data-extras="done"]', timeout=120_000)
            reveal(slider(page, label)).scroll_into_view_if_needed()
            # Timed just before each drag, because a shared machine's speed drifts.
            repaint = plain_repaint_seconds(plain, islice(steps, 4))
            before = frames(page, name)
            seconds = hold_and_sweep(page, label, 4)
            rate = (frames(page, name) - before) / seconds
            page.context.close()
            print(
                f"{path} {label}: {rate:.0f} frames a second, "
                f"{rate * repaint:.0f} in a repaint of {1000 * repaint:.0f} ms"
            )


if __name__ == "__main__":
    main()
