"""Solved frames during a drag, against one repaint of a plain app: python -m benchmarks.live"""

import shutil
import statistics
import sys
import tempfile
import time

from .harness import ROOT, chromium, frames, hold_and_sweep, new_page, serving, settle

DRAGS = [
    ("/", "σ", "kme-arrows"),
    ("/", "λ", "kme-arrows"),
    ("/", "ν", "kme-arrows"),
    ("/", "ε", "sinkhorn-arrows"),
    ("/", "Angle", "kme-arrows"),
    *(("/adaptation", label, "hot-arrows") for label in ("Angle", "Noise", "Imbalance", "ε′")),
    ("/adaptation", "ε", "class-plan"),
    ("/adaptation", "Neighbours", "wasserstein"),
    ("/regularizers", "σ", "fourth-arrows"),
    ("/colour", "σ", "kme-photo"),
    ("/colour", "ε", "sinkhorn-photo"),
]
ALL_SHOW = """(step) => [...document.querySelectorAll(".gtitle")]
    .filter((title) => title.textContent === `step ${step}`).length === 4"""


def plain_repaint_seconds(browser):
    command = [sys.executable, "-m", "streamlit", "run", "plain_app.py"]
    command += ["--server.address", "127.0.0.1", "--server.port"]
    # In a folder of its own, so that it runs on Streamlit's defaults and not on our configuration.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "benchmarks" / "plain_app.py", folder)
        with serving(command, cwd=folder) as (address, _):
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
