"""A class on one server, on loopback: python -m benchmarks.classroom [PART ...]

The parts are endurance, lectures and maps. The visitors have no browsers, but ask as one does.
"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import numpy as np
import psutil

from kmeot_core import Problem, datasets, solve_emd
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.views.transport.page import TRANSPORT
from tests.support.harness import Guest, serving

SECONDS = 60
CHANGES = 2000
REST_BEFORE_REFINING = 0.07
DATA = {"data": "gaussians", "size": 100, "shift": 2.5}
HEAVY = DATA | {"size": 600}
MAP = DATA | {"view": "map"}
SMALL = {"data": "gaussians", "size": 20, "view": "none", "fourth": "kme-constrained"}
PANELS = [panel.name for panel in TRANSPORT.panels]
# Of σ, λ, ν and ε on this data. Every move lands within a factor of five of these.
DEFAULTS = TRANSPORT.prepare(DATA, Workbench()).automatic
# No two visitors have the same data, so none gains from another's results.
_seeds, _ids = count(), count(1)


def move(values, chance):
    name = chance.choice(list(DEFAULTS))
    values[name] = DEFAULTS[name] * 10 ** chance.uniform(-0.7, 0.7)


def answer_by(deadline, guest, values, refine):
    """None if the deadline comes first. The answer is then passed over, as in a browser."""
    asked = {"page": "transport", "values": values, "onScreen": PANELS}
    guest.frames.send(json.dumps(asked | {"refine": refine, "id": (number := next(_ids))}))
    try:
        answer = {}
        while answer.get("id") != number:
            answer = guest.receive(max(deadline - time.perf_counter(), 0))
    except TimeoutError:
        return None
    return answer


def one_move(guest, values, next_move):
    """The waits for a solved picture and for the final one, which is inf if it is overtaken."""
    start, first, final = time.perf_counter(), np.inf, np.inf
    answer = answer_by(start + 60, guest, values, refine=False)
    for asked in count():
        if not any(name.endswith("-arrows") for name in answer["stale"]):
            first = min(first, time.perf_counter() - start)
        if answer["progress"] is None:
            final = min(final, time.perf_counter() - start)
            if not answer["lacksExtras"]:  # The sliders' curves.
                break
        time.sleep(0 if asked else REST_BEFORE_REFINING)
        if not (answer := answer_by(next_move, guest, values, refine=True)):
            break
    return first, final


def attend(guest, seed, until, pause):
    chance, values, waits = random.Random(seed), DATA | {"seed": seed}, []
    time.sleep(chance.uniform(0, pause[1]))
    while (start := time.perf_counter()) < until:
        next_move = start + chance.uniform(*pause)
        move(values, chance)
        waits.append(one_move(guest, values, next_move))
        time.sleep(max(0, next_move - time.perf_counter()))
    return waits


def arrive(address, seed):
    guest, sample = Guest(address), datasets.gaussians(seed=seed)
    cost = solve_emd(Problem(sample.source, sample.target)).transport_cost
    answer = guest.frame(DATA | {"seed": seed})
    assert answer["items"]["emd-readout"]["entries"][0]["value"] == f"{cost:.4g}"
    return guest


def keep_asking(address, values, page, is_over):
    """Whenever one result is finished, this visitor asks for another."""
    guest = Guest(address)
    while not is_over.is_set():
        given = values | {"seed": next(_seeds)}
        guest.frame(given, page)
        while (
            not is_over.is_set() and guest.frame(given, page, refine=True)["progress"] is not None
        ):
            pass
    guest.leave()


def lecture(address, visitors, *, heavy=False, pause=(2, 5)):
    """Each moves a slider on the Transport page every so often. Returns the slow picture's wait."""
    guests = {seed: arrive(address, seed) for seed in (next(_seeds) for _ in range(visitors))}
    until, is_over = time.perf_counter() + SECONDS, Event()
    with ThreadPoolExecutor(visitors + 1) as pool:
        hogs = [pool.submit(keep_asking, address, HEAVY, "transport", is_over)] if heavy else []
        runs = [pool.submit(attend, guest, seed, until, pause) for seed, guest in guests.items()]
        try:
            waits = np.vstack([run.result() for run in runs])
        finally:
            is_over.set()
    for hog in hogs:
        hog.result()
    for guest in guests.values():
        guest.leave()
    first, final = 1000 * np.percentile(waits, [50, 95], axis=0, method="nearest").T
    print(
        f"{visitors} visitors{' and a 600-point solve' if heavy else ''}, {len(waits)} moves. "
        f"Median and 95th percentile in ms: picture {first[0]:.0f}, {first[1]:.0f}; "
        f"final {final[0]:.0f}, {final[1]:.0f}. "
        f"{np.isfinite(waits[:, 1]).mean():.0%} settle before the next move.",
        flush=True,
    )
    return first[1]


def lectures(address, server):
    # One visitor moves more often, or there would be too few moves for a percentile.
    alone = lecture(address, 1, pause=(0.8, 1.2))
    lecture(address, 10)
    lecture(address, 30)
    lecture(address, 30, heavy=True)
    print(f"100 visitors wait {lecture(address, 100) / alone:.1f} times as long as one.")


def small_solve_seconds(address):
    guest, times = Guest(address), []
    for _ in range(9):
        values = SMALL | {"seed": next(_seeds)}
        start = time.perf_counter()
        answer = guest.finished(values, "regularizers")
        times.append(time.perf_counter() - start)
        assert not answer["stale"]
    guest.leave()
    return np.median(times)


def maps(address, server, visitors=30):
    small_solve_seconds(address)  # So that no timed run pays for an import.
    alone, is_over = small_solve_seconds(address), Event()
    with ThreadPoolExecutor(visitors) as pool:
        task = keep_asking, address, MAP, "regularizers", is_over
        runs = [pool.submit(*task) for _ in range(visitors)]
        try:
            time.sleep(5)
            beside = small_solve_seconds(address)
        finally:
            is_over.set()
    for run in runs:
        run.result()
    print(
        f"A small solve in a worker: {alone:.2f} s alone, and {beside:.2f} s while {visitors} "
        f"visitors run maps, which is {beside / alone:.1f} times as long."
    )


def endurance(address, server):
    guest, chance, values, sizes = Guest(address), random.Random(0), dict(DATA), []
    for change in range(CHANGES + 1):
        move(values, chance)
        guest.frame(values | {"seed": change // 10})
        if change and change % 400 == 0:
            sizes.append(f"{server.memory_info().rss / 2**20:.0f}")
    print(f"Memory in MB after every 400 of {CHANGES} changes: {', '.join(sizes)}")
    workers = server.children()
    print("Its children:", ", ".join(f"{each.memory_info().rss / 2**20:.0f}" for each in workers))
    for refine in (False, True, True):
        guest.frame(HEAVY, refine=refine)
    time.sleep(4)
    use = sum(each.cpu_percent(1) for each in (server, *workers))
    print(f"Processor use 4 s after a heavy solve is abandoned: {use:.0f} %")
    guest.leave()


def main():
    parts = {part.__name__: part for part in (endurance, lectures, maps)}
    with serving() as (address, process):
        one_move(arrive(address, next(_seeds)), DATA, time.perf_counter() + 60)  # Starts workers.
        for name in sys.argv[1:] or parts:
            parts[name](address, psutil.Process(process.pid))


if __name__ == "__main__":
    main()
