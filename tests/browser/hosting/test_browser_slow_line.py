"""The app over a line with a long round trip, and on a small host."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.proxy import proxying
from kmeot_ui.web.dialogs.upload import example_file

from driving import exported_link, go_to, link, picture, press, reload, upload
from harness import STREAMLIT_RUN, Guest, hold_and_sweep, serving, settle

COUNT_FLIGHTS = """async () => {
  const scripts = performance.getEntriesByType("resource").map(({ name }) => name);
  const { newestBoard: board } = await import(scripts.find((name) => name.endsWith("/live.js")));
  const show = board.show.bind(board);
  [window.mostInFlight, window.shown] = [0, []];
  board.show = (answer, asked, isSuperseded) => {
    mostInFlight = Math.max(mostInFlight, board.source.flights.length);
    shown.push(asked.id);
    show(answer, asked, isSuperseded);
  };
}"""
# A line of 100 ms that takes `carrying` ms for each answer, under a hand that never stops.
PACED = """async (carrying) => {
  const scripts = performance.getEntriesByType("resource").map(({ name }) => name);
  const { Pace } = await import(scripts.find((name) => name.endsWith("/pace.js")));
  const [pace, flights, waits] = [new Pace(), [], []];
  pace.note({ sentAt: -100, refine: true }, 0, 0);
  for (let now = 0, free = 0, last = -Infinity; now < 12000; now++) {
    while (flights[0]?.arrival <= now) {
      const flight = flights.shift();
      pace.note(flight, 0, now);
      waits.push(now - flight.sentAt - 100 - carrying);
    }
    if (now - last < 16 || pace.wait(flights, now) > 0) continue;
    [free, last] = [Math.max(free, now) + carrying, now];
    flights.push({ sentAt: now, refine: false, arrival: free + 100 });
  }
  return waits;
}"""


def test_a_drag_keeps_requests_in_flight_and_ends_on_the_picture_of_its_link(visit, address):
    with proxying(address, milliseconds=120) as proxy:
        page = visit(f"{proxy.address}/?size=20")
        page.evaluate(COUNT_FLIGHTS)
        for symbol in "σε":
            hold_and_sweep(page, symbol, 1)
            page.mouse.up()
        settle(page)
        shown = page.evaluate("shown")
        assert page.evaluate("mostInFlight") >= 1 and shown == sorted(shown)
        fresh = visit(link(page).replace(proxy.address, address))
        for name in ("kme-arrows", "kme-plan", "sinkhorn-arrows", "sinkhorn-plan"):
            assert picture(fresh, name) == picture(page, name)


def test_the_pace_keeps_a_line_of_any_speed_busy_and_its_queue_short(visit):
    page = visit("/?size=5")
    for carrying in (1, 12, 18, 25, 30, 40, 60, 150, 400):
        waits = page.evaluate(PACED, carrying)
        assert len(waits) >= 0.8 * 12000 / max(carrying, 16)
        assert max(waits) <= max(2 * carrying, 100) and median(waits) <= 35


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak of memory from /proc.")
def test_plain_streamlit_run_serves_ten_visitors_and_a_sweep_under_a_prefix_in_690_mb(visit):
    with (
        serving(STREAMLIT_RUN, KMEOT_MEMORY_MB="690") as (address, process),
        proxying(address) as proxy,
    ):
        guests = [Guest(proxy.address) for _ in range(11)]
        wishes = [({"size": 30, "seed": seed}, "transport") for seed in range(10)]
        wishes.append(({"size": 10, "view": "strip", "fourth": "none"}, "regularizers"))
        with ThreadPoolExecutor(len(guests)) as threads:
            answers = list(threads.map(Guest.finished, guests, *zip(*wishes, strict=True)))
        assert not any(answer["stale"] for answer in answers)

        root = proxy.address
        page = visit(f"{root}/?size=20")
        upload(page, example_file())
        go_to(page, "adaptation")
        press(page, "Class flows")
        expect(page.locator(".plot .sankey")).to_have_count(2)
        before = picture(page, "distances")
        reload(page)
        assert picture(page, "distances") == before
        assert exported_link(page).startswith(f"{root}/adaptation?")
        go_to(page, "lessons")
        assert page.get_by_role("link", name="Open in").get_attribute("href").startswith(f"{root}/")

        assert psutil.Process(process.pid).children() == []
        status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
        assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) < 690 * 1024
        for guest in guests:
            guest.leave()
