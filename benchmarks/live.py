"""Solved frames during a drag, as a share of the display's: python -m benchmarks.live [PATH ...]

Each slider of a page is dragged to and fro for a few seconds. Just before, the same browser counts
the frames that it paints when idle. A path can name one slider: "/?size=300#σ".
"""

import sys

from kmeot_ui.menu import PAGES, path_of
from tests.support.harness import chromium, new_window, reveal, serving

SECONDS = 3
PATHS = [
    *(f"/{path_of(name)}" for name in PAGES),
    "/?picture=pattern#ε",
    "/?size=300#σ",
    "/?size=300&lam=100000#σ",
    "/regularizers?view=none",
    "/adaptation?step=move#ε′",
    "/one-dimension?display=between#Time",
    "/sinkhorn?example=line",
    "/sinkhorn?example=convergence",
    "/sinkhorn?example=convergence&arithmetic=logarithms",
    "/distances?study=flow",
    "/barycenters?averaged=line",
    "/barycenters?averaged=atoms",
    "/lessons?lesson=18-Embeddings-and-sigma",
]
IDLE_RATE = """async () => {
    const start = await new Promise(requestAnimationFrame);
    let [now, frames] = [start, 0];
    for (; now < start + 500; frames++) now = await new Promise(requestAnimationFrame);
    return (1000 * frames) / (now - start);
}"""
# The hand covers the middle 60 % of the slider in a second, and reaches a new stop in every frame
# of the display. It turns back from clouds that are too large to be solved during a drag.
SOLVED_RATE = """async (slider, seconds) => {
    const board = slider.closest('[data-testid="board"]');
    const counts = () => [...board.querySelectorAll("[data-frame]")].map((p) => +p.dataset.frame);
    const [min, max, step] = [slider.min, slider.max, slider.step].map(Number);
    const [low, high] = [0.2, 0.8].map((share) => min + share * (max - min));
    const [before, start] = [counts(), await new Promise(requestAnimationFrame)];
    let [now, way, place] = [start, 1, Math.min(Math.max(slider.valueAsNumber, low), high)];
    while (now < start + 1000 * seconds) {
        const last = now;
        now = await new Promise(requestAnimationFrame);
        if (place >= high || board.dataset.state === "waiting") way = -1;
        if (place <= low) way = 1;
        place += way * Math.max(step, ((high - low) * (now - last)) / 1000);
        slider.value = String(place);
        slider.dispatchEvent(new Event("input"));
    }
    const painted = Math.max(...counts().map((count, i) => count - before[i]));
    return (1000 * painted) / (now - start);
}"""


def opened(window, address):
    page = window.new_page()
    page.goto(address)
    page.wait_for_selector('[data-extras="done"]', timeout=120_000)
    return page


def labels_of_sliders(page):
    sliders = page.locator('.slider input[type="range"]').all()
    labels = [each.get_attribute("aria-label") for each in sliders if reveal(each).is_visible()]
    return list(dict.fromkeys(labels))


def drag(page, label):
    sliders = page.get_by_label(label, exact=True).all()
    slider = next(each for each in sliders if reveal(each).is_visible())
    slider.scroll_into_view_if_needed()
    idle = page.evaluate(IDLE_RATE)
    return slider.evaluate(SOLVED_RATE, SECONDS), idle


def main():
    with chromium() as browser, serving() as (address, _):
        window = new_window(browser)
        for wanted in sys.argv[1:] or PATHS:
            path, _, prefix = wanted.partition("#")
            page = opened(window, address + path)
            labels = [label for label in labels_of_sliders(page) if label.startswith(prefix)]
            page.close()
            for label in labels:
                page = opened(window, address + path)
                solved, idle = drag(page, label)
                page.close()
                share = f"{solved / idle:.2f} ({solved:.0f} of {idle:.0f} a second)"
                print(f"{path} {label}: {share if solved else 'no picture changed'}", flush=True)


if __name__ == "__main__":
    main()
