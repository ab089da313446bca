"""The app over slow lines, side by side with loopback: python -m benchmarks.network [PART ...]

The parts are drags and loading.
"""

import statistics
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np

from benchmarks.live import drag, opened
from benchmarks.proxy import proxying
from benchmarks.start import ALL_PAINTED
from tests.support.harness import chromium, new_page, serving

# Each round trip in seconds, with its megabits a second. The first is loopback, with no proxy.
LINES = [(0, None), (0.08, 20), (0.2, 20), (0.08, 2), (0.2, 2)]
ROUNDS = int(__import__("os").environ.get("R", 3))
# For each frame of the display, how long ago the hand was where the picture shows it.
NOTE_AGES = """{
  const moves = new Map();
  let [moved, received] = [0, 0];
  window.ages = [];
  addEventListener("input", () => (moved = performance.now()), true);
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (text) {
    if (this.url.endsWith("/frames")) {
      if (!moves.size) this.addEventListener("message", ({ data }) => {
        received = moves.get(Number(/"id":(\\d+)/.exec(data)[1]));
      });
      moves.set(JSON.parse(text).id, moved);
    }
    send.call(this, text);
  };
  const note = () => {
    if (received && received < moved) ages.push(performance.now() - received);
    if (moved && received === moved) window.caughtUp ??= performance.now() - moved;
    else window.caughtUp = undefined;
    requestAnimationFrame(note);
  };
  note();
}"""
CURVES_DRAWN = "() => document.querySelector('.guide line')"


def name_of(round_trip, megabits):
    return f"{1000 * round_trip:.0f} ms, {megabits} Mbit/s" if megabits else "loopback"


def line_to(address, round_trip, megabits):
    if megabits is None:
        return nullcontext(SimpleNamespace(address=address))
    return proxying(address, round_trip, megabits)


def one_drag(browser, address, symbol):
    page = opened(browser, f"{address}/", NOTE_AGES)
    label = page.locator(f'input[type="range"][aria-label^="{symbol}"]').get_attribute("aria-label")
    solved, idle = drag(page, label)
    ages = page.evaluate("ages")
    caught_up = page.wait_for_function("window.caughtUp").json_value()
    page.context.close()
    return solved / idle, *np.percentile(ages, [50, 95]), caught_up


def drags(browser, address):
    print("Share of the display; then in ms beyond the round trip, the picture's age (median and")
    print("95th percentile) and the wait for the last picture after release.")
    for symbol in "σε":
        runs = {line: [] for line in LINES}
        for line in LINES * ROUNDS:
            with line_to(address, *line) as proxy:
                runs[line].append(one_drag(browser, proxy.address, symbol))
        for line, found in runs.items():
            share, *waits = np.median(found, axis=0)
            median, slow, last = np.array(waits) - 1000 * line[0]
            said = f"{share:.2f}; age {median:.0f}, {slow:.0f}; release {last:.0f}"
            print(f"{symbol}, {name_of(*line)}: {said}", flush=True)


def seconds_until(browser, address, *signs):
    """From opening a page with an empty cache, to each of these signs."""
    page, start, seconds = new_page(browser), time.perf_counter(), []
    page.goto(address, wait_until="commit")
    for sign in signs:
        page.wait_for_function(sign, polling=25, timeout=120_000)
        seconds.append(time.perf_counter() - start)
    page.context.close()
    return seconds


def loading(browser, _):
    with serving() as (address, _), proxying(address, 0.08, 20) as proxy:
        time.sleep(30)
        picture, curves = seconds_until(browser, f"{proxy.address}/", ALL_PAINTED, CURVES_DRAWN)
        print(f"A first visitor's curves come {curves - picture:.2f} s after the first picture.")
        transport, dimension = (
            statistics.median(seconds)
            for seconds in zip(
                *(
                    [seconds_until(browser, proxy.address + path, ALL_PAINTED)[0] for path in PAIR]
                    for _ in range(ROUNDS)
                ),
                strict=True,
            )
        )
    print(
        f"Dimension: {dimension:.1f} s, {dimension / transport:.2f} of Transport's {transport:.1f}."
    )


PAIR = "/", "/dimension"


def main():
    parts = {part.__name__: part for part in (drags, loading)}
    with chromium() as browser, serving() as (address, _):
        for name in sys.argv[1:] or parts:
            parts[name](browser, address)


if __name__ == "__main__":
    main()
