"""`streamlit run app.py` in 690 MB, behind the proxy: python -m benchmarks.small_host [COMMAND ...]

The command starts the server under a real cap, as `systemd-run --user --scope -p MemoryMax=690M`
does. Without one, the server is only told of the cap.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event, Thread

import psutil

from benchmarks.classroom import MAP, keep_asking, lecture
from benchmarks.live import opened
from benchmarks.proxy import proxying
from kmeot_ui.menu import PAGES, path_of
from tests.support.harness import STREAMLIT_RUN, Guest, chromium, new_window, serving


def visit_every_page(address):
    with chromium() as browser:
        window = new_window(browser)
        for name in PAGES:
            opened(window, f"{address}/{path_of(name)}").close()


def ten_visitors_and_a_sweep(address):
    is_over = Event()
    with ThreadPoolExecutor() as pool:
        sweep = pool.submit(keep_asking, address, MAP, "regularizers", is_over)
        lecture(address, 10)
        is_over.set()
    sweep.result()


def ten_visitors_on(values, address):
    guests = [Guest(address) for _ in range(10)]
    with ThreadPoolExecutor(len(guests)) as pool:
        list(pool.map(Guest.finished, guests, [values | {"seed": seed} for seed in range(10)]))
    for guest in guests:
        guest.leave()


PARTS = {
    "Every page in turn": visit_every_page,
    "Ten visitors and a sweep": ten_visitors_and_a_sweep,
    "Ten solves of `full` at 300 points": partial(ten_visitors_on, {"size": 300}),
    "Ten requests for 1,000 points": partial(ten_visitors_on, {"size": 1000, "form": "separable"}),
}


def main():
    cap, readings = sys.argv[1:], []
    told = {} if cap else {"KMEOT_MEMORY_MB": "690"}
    with serving([*cap, *STREAMLIT_RUN], **told) as (address, process):
        server = psutil.Process(process.pid)

        def watch():
            while process.poll() is None:
                family = server, *server.children(recursive=True)
                readings.append(sum(each.memory_info().rss for each in family) / 2**20)
                time.sleep(0.05)

        Thread(target=watch, daemon=True).start()
        with proxying(address, 80, 20) as proxy:
            for name, part in PARTS.items():
                readings.clear()
                part(proxy.address)
                print(f"{name}: at most {max(readings):.0f} MB", flush=True)


if __name__ == "__main__":
    main()
