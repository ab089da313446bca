"""A class on one server, on loopback: python -m benchmarks.classroom [VISITORS ...]

Each visitor has data of their own on the Transport page and moves a slider every 2 to 5 seconds.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from kmeot_core import Problem, datasets, solve_emd
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.views.transport.page import TRANSPORT
from tests.support.harness import Guest, serving

SECONDS = 45
CHANGES = 2000
DATA = {"data": "gaussians", "size": 100}
HEAVY = DATA | {"size": 600}
PANELS = [panel.name for panel in TRANSPORT.panels]
# Of σ, λ, ν and ε on this data. Every move lands within a factor of five of these.
DEFAULTS = TRANSPORT.prepare(DATA, Workbench()).automatic


def move(values, chance):
    name = chance.choice(list(DEFAULTS))
    values[name] = DEFAULTS[name] * 10 ** chance.uniform(-0.7, 0.7)


def attend(guest, seed, expected_cost, until, panels):
    """For each move, the wait for a solved picture and for the final one (inf if overtaken)."""
    chance, values, waits = random.Random(seed), DATA | {"seed": seed}, []
    time.sleep(chance.uniform(0, 3))
    while (start := time.perf_counter()) < until:
        next_move = start + chance.uniform(2, 5)
        move(values, chance)
        guest.held.pop("emd-readout", None)
        answer = guest.frame(values, onScreen=panels)
        assert answer["items"]["emd-readout"]["entries"][0]["value"] == expected_cost
        while any(name.endswith("-arrows") for name in answer["stale"]):
            answer = guest.frame(values, refine=True, onScreen=panels)
        first = time.perf_counter() - start
        while answer["progress"] is not None and time.perf_counter() < next_move:
            answer = guest.frame(values, refine=True, onScreen=panels)
        waits.append((first, time.perf_counter() - start if answer["progress"] is None else np.inf))
        while (pause := answer["extrasPauseMs"]) and time.perf_counter() + pause / 1000 < next_move:
            time.sleep(pause / 1000)  # The sliders' curves, which load the workers.
            answer = guest.frame(values, refine=True, onScreen=panels)
        time.sleep(max(0, next_move - time.perf_counter()))
    return waits


def hog(guest, until):
    refine = False
    while time.perf_counter() < until:
        guest.frame(HEAVY, refine=refine)
        refine = True


def own_cost(seed):
    sample = datasets.gaussians(seed=seed)
    return f"{solve_emd(Problem(sample.source, sample.target)).transport_cost:.4g}"


def lecture(address, visitors, heavy, curves=True):
    panels = [name for name in PANELS if curves or not name.endswith("-guide")]
    guests, costs = (
        [Guest(address) for _ in range(visitors + 1)],
        list(map(own_cost, range(visitors))),
    )
    for seed in range(visitors):
        guests[seed].frame(DATA | {"seed": seed})
    until = time.perf_counter() + SECONDS
    with ThreadPoolExecutor(visitors + 1) as pool:
        hogging = pool.submit(hog, guests[-1], until if heavy else 0)
        runs = [pool.submit(attend, guests[s], s, costs[s], until, panels) for s in range(visitors)]
        waits = np.vstack([run.result() for run in runs])
        hogging.result()
    first, final = 1000 * np.percentile(waits, [50, 95], axis=0, method="nearest").T
    beside = " and a 600-point solve" if heavy else ""
    beside += "" if curves else " without the sliders' curves"
    print(
        f"{visitors} visitors{beside}, {len(waits)} moves. "
        f"Median and 95th percentile in ms: picture {first[0]:.0f}, {first[1]:.0f}; "
        f"final {final[0]:.0f}, "
        f"{final[1]:.0f} ({np.isinf(waits[:, 1]).mean():.0%} overtaken by the next move)"
    )
    for guest in guests:
        guest.leave()


def endurance(address, server):
    guest, chance, values, sizes = Guest(address), random.Random(0), dict(DATA), []
    for change in range(CHANGES + 1):
        move(values, chance)
        guest.frame(values | {"seed": change // 10})
        if change and change % 400 == 0:
            sizes.append(f"{server.memory_info().rss / 2**20:.0f}")
    print(f"Memory in MB after every 400 of {CHANGES} changes: {', '.join(sizes)}")
    guest.frame(HEAVY)
    server.cpu_percent()
    time.sleep(2)
    print(f"Processor use once a heavy solve is abandoned: {server.cpu_percent():.0f} %")
    guest.leave()


def main():
    with serving() as (address, process):
        endurance(address, psutil.Process(process.pid))
        lecture(address, 10, heavy=False, curves=False)
        for visitors in map(int, sys.argv[1:] or [10, 30]):
            lecture(address, visitors, heavy=False)
        lecture(address, visitors, heavy=True)


if __name__ == "__main__":
    main()
