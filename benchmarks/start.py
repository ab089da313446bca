"""From starting the server to a first picture, beside a bare app: python -m benchmarks.start"""

import statistics
import sys
import time
from functools import partial

from tests.support.harness import chromium, new_page, serving, serving_script

ROUNDS = 5
ALL_PAINTED = """() => document.querySelector('[data-frame]')
    && !document.querySelector('[data-frame="0"]:not([hidden], [hidden] *, .stale *)')"""
CHART_DRAWN = "() => document.querySelector('.scatterlayer .point')"


def seconds_to_picture(browser, serve, path, is_drawn):
    page, start = new_page(browser), time.perf_counter()
    with serve() as (address, _):
        page.goto(address + path, wait_until="commit")
        page.wait_for_function(is_drawn, polling=25)
        seconds = time.perf_counter() - start
        page.context.close()
    return seconds


def main():
    paths = sys.argv[1:] or ["/"]
    apps = {"bare": (partial(serving_script, "bare_app.py"), "/", CHART_DRAWN)}
    apps |= {path: (serving, path, ALL_PAINTED) for path in paths}
    with chromium() as browser:
        rounds = [
            {name: seconds_to_picture(browser, *app) for name, app in apps.items()}
            for _ in range(ROUNDS + 1)
        ][1:]  # The first fills the disk's cache.
    bare = statistics.median(times["bare"] for times in rounds)
    for path in paths:
        ours = statistics.median(times[path] for times in rounds)
        ratio = statistics.median(times[path] / times["bare"] for times in rounds)
        print(f"{path}: {ratio:.2f} of the bare app's time ({ours:.1f} s against {bare:.1f})")


if __name__ == "__main__":
    main()
