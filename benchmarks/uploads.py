"""The server's memory while three visitors each load a 40 MB file, and after they have left."""

import sys
import tempfile
import time
from pathlib import Path
from threading import Thread

import numpy as np
import psutil

from tests.support import harness

VISITORS = 3
# A visit ends ten minutes after its tab closes. Here that wait is shortened.
SERVER = """
from kmeot_ui.web import uploads
from kmeot_ui.cli import main
uploads.KEPT_SECONDS = 20
main()
"""


def write_file(path, rows, seed):
    random = np.random.default_rng(seed)
    with path.open("w") as stream:
        print("id", "cloud", *(f"x{column}" for column in range(30)), sep=",", file=stream)
        for row, point in enumerate(random.normal(size=(rows, 30)).round(5)):
            print(f"P{row:06}", ("source", "target")[row % 2], *point, sep=",", file=stream)


def load(browser, address, path):
    page = harness.new_page(browser)
    page.set_default_timeout(180_000)
    page.goto(f"{address}/?form=separable")
    harness.settle(page)
    page.get_by_role("button", name="Your data").click()
    page.locator(".st-key-source-upload input").set_input_files(path)
    page.get_by_role("button", name="Use these points").click()
    page.wait_for_url("**data=own**")
    harness.settle(page)
    return page


def main():
    serving = harness.serving([sys.executable, "-c", SERVER, "--port"])
    with tempfile.TemporaryDirectory() as folder, harness.chromium() as browser, serving as served:
        address, process = served[0], psutil.Process(served[1].pid)
        readings = []

        def megabytes():
            return process.memory_info().rss / 2**20

        def watch():
            while process.is_running():
                readings.append(megabytes())
                time.sleep(0.05)

        path = Path(folder) / "points.csv"
        write_file(path, 1000, VISITORS)
        load(browser, address, path).close()  # It pays for the imports.
        time.sleep(5)
        before, pages = megabytes(), []
        Thread(target=watch, daemon=True).start()
        for seed in range(VISITORS):
            write_file(path, 157_000, seed)
            start = time.perf_counter()
            pages.append(load(browser, address, path))
            print(f"Visitor {seed + 1} waits {time.perf_counter() - start:.0f} s")
        time.sleep(5)
        size, each = path.stat().st_size / 2**20, (megabytes() - before) / VISITORS
        print(f"A file of {size:.0f} MB costs {each:.0f} MB a visitor: {each / size:.1f} times")
        print(f"At its peak the server had grown by {max(readings) - before:.0f} MB")
        for page in pages:
            page.close()
        time.sleep(30)
        print(f"After the visits it is {megabytes() - before:+.0f} MB on {before:.0f} MB")


if __name__ == "__main__":
    main()
