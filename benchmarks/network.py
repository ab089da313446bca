"""The app over slow lines, side by side with loopback: python -m benchmarks.network [PART ...]

The parts are drags and loading.
"""

import sys
import time
from contextlib import ExitStack

import numpy as np

from benchmarks.live import drag, opened
from benchmarks.proxy import proxying
from benchmarks.start import ALL_PAINTED
from tests.support.harness import chromium, new_page, new_window, serving, slider

# Each line's round trip in ms, and its megabits a second.
LOOPBACK, LINES = (0, None), [(80, 20), (200, 20), (80, 2), (200, 2)]
ROUNDS = 5
# For each frame of the display, how long ago the hand was where the picture shows it.
NOTE_AGES = """async () => {
  const scripts = performance.getEntriesByType("resource").map(({ name }) => name);
  const { newestBoard: board } = await import(scripts.find((name) => name.endsWith("/live.js")));
  const [request, show] = [board.request.bind(board), board.show.bind(board)];
  let [moved, shown] = [0, 0];
  addEventListener("input", () => (moved = performance.now()), true);
  board.request = () => ({ ...request(), moved });
  board.show = (answer, asked, isSuperseded) => {
    shown = asked.moved;
    show(answer, asked, isSuperseded);
  };
  window.ages = [];
  const note = () => {
    if (shown) ages.push(performance.now() - shown);
    window.caughtUp = shown === moved && (window.caughtUp || ages.at(-1));
    requestAnimationFrame(note);
  };
  note();
}"""
CURVES_DRAWN = "() => document.querySelector('.guide line')"


def one_drag(window, address, symbol):
    page = opened(window, f"{address}/")
    page.evaluate(NOTE_AGES)
    solved, idle = drag(page, slider(page, symbol).get_attribute("aria-label"))
    ages = page.evaluate("ages")
    caught_up = page.wait_for_function("window.caughtUp").json_value()
    page.close()
    return solved / idle, *np.percentile(ages, [50, 95]), caught_up


def drags(browser):
    print("The share of the display. Then, in ms beyond the round trip, the picture's age (median")
    print("and 95th percentile), and the wait from the release to its picture.")
    with serving() as (address, _), ExitStack() as proxies:
        window, addresses = new_window(browser), {LOOPBACK: address}
        for line in LINES:
            addresses[line] = proxies.enter_context(proxying(address, *line)).address
        for symbol in "σε":
            rounds = [
                [one_drag(window, each, symbol) for each in addresses.values()]
                for _ in range(ROUNDS)
            ]
            for line, (share, *waits) in zip(addresses, np.median(rounds, axis=0), strict=True):
                name = "loopback" if line == LOOPBACK else "{} ms, {} Mbit/s".format(*line)
                said = "age {:.0f}, {:.0f}; release {:.0f}".format(*np.array(waits) - line[0])
                print(f"{symbol}, {name}: {share:.2f}; {said}", flush=True)


def seconds_until(browser, address, *signs):
    """From opening a page with an empty cache, to each of these signs."""
    page, start, seconds = new_page(browser), time.perf_counter(), []
    page.goto(address, wait_until="commit")
    for sign in signs:
        page.wait_for_function(sign, polling=25, timeout=120_000)
        seconds.append(time.perf_counter() - start)
    page.context.close()
    return seconds


def loading(browser):
    with serving() as (address, _), proxying(address, *LINES[0]) as proxy:
        time.sleep(30)
        picture, curves = seconds_until(browser, f"{proxy.address}/", ALL_PAINTED, CURVES_DRAWN)
        print(f"A first visitor's curves come {curves - picture:.2f} s after the first picture.")
        pages = f"{proxy.address}/", f"{proxy.address}/dimension"
        rounds = [
            [seconds_until(browser, page, ALL_PAINTED)[0] for page in pages] for _ in range(ROUNDS)
        ]
    transport, chart = np.median(rounds, axis=0)
    print(
        f"Dimension's chart: {chart:.1f} s, {chart / transport:.2f} of Transport's {transport:.1f}."
    )


def main():
    parts = {part.__name__: part for part in (drags, loading)}
    with chromium() as browser:
        for name in sys.argv[1:] or parts:
            parts[name](browser)


if __name__ == "__main__":
    main()
