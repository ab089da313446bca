"""Whose job a worker takes up next. One worker serves these tests, so turns have one order."""

import math
import os
import re
import subprocess
import sys
import time

import pytest

from kmeot_core import InputError
from kmeot_ui.engine.runner import Order, Weight
from kmeot_ui.engine.work import Owner, Task
from kmeot_ui.menu import LAYOUTS
from kmeot_ui.recording.grid import grid_of
from kmeot_ui.recording.recorder import Recorder

from pools import pool_of


@pytest.fixture(scope="module")
def pool():
    yield (made := pool_of(1))
    made.close()


# The tasks are made inside functions, so that they travel whole and no worker imports this file.
def noting(log, name, steps=1, seconds=0.06):
    """Each step is longer than a turn, and adds the name to the log."""

    def run():
        for step in range(steps):
            with log.open("a") as file:
                file.write(name)
            time.sleep(seconds)
            yield step / steps
        return name

    return Task(run, ())


def held_until(gate):
    def run():
        gate.with_suffix(".begun").touch()
        while not gate.exists():
            time.sleep(0.01)
        return True

    return Task(run, ())


def order_of(pool, tasks, weight=Weight.EXTRA, seconds=math.inf):
    order, jobs = Order(weight), [pool.job_for(object(), task) for task in tasks]
    pool.place(order, jobs, seconds)
    return order, jobs


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def hold(pool, tmp_path):
    """Keeps the worker busy until it is called, so that orders can line up."""
    gate = tmp_path / "gate"
    held = order_of(pool, [held_until(gate)])
    wait_until(gate.with_suffix(".begun").exists)
    yield gate.touch
    gate.touch()
    held[0].done.result(60)


def test_visitors_take_turns(pool, hold, tmp_path):
    log = tmp_path / "log"
    orders = [order_of(pool, [noting(log, name)] * 6)[0] for name in "ab"]
    hold()
    for order in orders:
        order.done.result(60)
    assert sorted(log.read_text()) == [*"aaaaaabbbbbb"]
    assert set(log.read_text()[:5]) == {"a", "b"}


def test_a_solve_goes_before_extras_and_a_short_one_overtakes_a_long_one(pool, hold, tmp_path):
    log = tmp_path / "log"
    extra, _ = order_of(pool, [noting(log, "x")])
    long, [job] = order_of(pool, [noting(log, "L", steps=20)], Weight.SOLVE)
    hold()
    wait_until(lambda: job.work.progress > 0)
    short, _ = order_of(pool, [noting(log, "s")], Weight.SOLVE)
    for order in (extra, long, short):
        order.done.result(60)
    assert log.read_text().replace("s", "") == 20 * "L" + "x"
    assert "sL" in log.read_text()
    assert job.work.result == "L"


def test_short_solves_are_finished_one_after_the_other(pool, hold, tmp_path):
    log = tmp_path / "log"
    orders = [order_of(pool, [noting(log, name, steps=2)], Weight.SOLVE)[0] for name in "abc"]
    hold()
    for order in orders:
        order.done.result(60)
    assert sorted(re.findall("..", log.read_text())) == ["aa", "bb", "cc"]


def test_a_solve_waits_for_no_task_of_a_sweep(tmp_path):
    pool, gate = pool_of(1), tmp_path / "gate"
    sweep, _ = order_of(pool, [held_until(gate)] * 3, Weight.SWEEP)
    solve, [job] = order_of(pool, [Task(abs, (-2,))], Weight.SOLVE)
    wait_until(gate.with_suffix(".begun").exists)
    again, [other] = order_of(pool, [Task(abs, (-3,))], Weight.SOLVE)
    solve.done.result(60), again.done.result(60)
    assert (job.work.result, other.work.result, sweep.done.done()) == (2, 3, False)
    gate.touch()
    sweep.done.result(60)


def test_nothing_runs_that_nobody_waits_for(pool, hold, tmp_path):
    log = tmp_path / "log"
    lapsed, jobs = order_of(pool, [noting(log, "l")], seconds=0.01)
    changed, _ = order_of(pool, [noting(log, "c")])
    pool.place(changed, [pool.job_for(object(), noting(log, "n"))], math.inf)
    order_of(pool, [noting(log, "g")])  # Its visitor is gone.
    wait_until(lambda: not lapsed.is_open)
    hold()
    changed.done.result(60)
    assert log.read_text() == "n"
    pool.place(lapsed, jobs, math.inf)
    lapsed.done.result(60)
    assert log.read_text() == "nl"


def test_visitors_who_want_the_same_share_one_job(pool, hold, tmp_path):
    log, orders = tmp_path / "log", [Order(Weight.EXTRA), Order(Weight.EXTRA)]
    for order in orders:
        pool.place(order, [pool.job_for(log, noting(log, "a", steps=2))], math.inf)
    hold()
    for order in orders:
        order.done.result(60)
    assert log.read_text() == "aa"


def test_errors_come_back_and_a_dead_workers_job_starts_again(pool, tmp_path):
    def refuse():
        raise InputError("Too many.")

    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return "again"

    order, jobs = order_of(pool, [Task(refuse, ()), Task(divmod, (1, 0)), Task(die_once, ())])
    order.done.result(60)
    with pytest.raises(InputError, match=r"^Too many\.$"):
        jobs[0].work.raise_any_error()
    with pytest.raises(ZeroDivisionError, match="Traceback"):
        jobs[1].work.raise_any_error()
    assert jobs[2].work.result == "again"


def test_a_recording_takes_turns_with_a_visitors_sweep():
    pool, grid = pool_of(1), grid_of(LAYOUTS["transport"], {}, {"sigma": (), "lam": (), "seed": ()})
    recorder = Recorder(grid, pool)
    wait_until(lambda: recorder.progress() > 0)
    sweep, _ = order_of(pool, [Task(abs, (-1,))], Weight.SWEEP)
    sweep.done.result(60)
    assert recorder.progress() < 1
    recorder.cancel()


def test_without_room_for_a_process_two_jobs_at_a_time_take_turns_in_this_one(tmp_path):
    pool, log = pool_of(1, processes=0), tmp_path / "log"
    orders = [order_of(pool, [noting(log, name, 4)]) for name in "abc"]
    orders.append(order_of(pool, [Task(os.getpid, ())]))
    for order, _ in orders:
        order.done.result(60)
    pool.close()
    assert [job.result for _, (job,) in orders] == ["a", "b", "c", os.getpid()]
    turns = log.read_text()
    first_turns, last_turns = sorted(map(turns.index, "abc")), sorted(map(turns.rindex, "abc"))
    assert first_turns[1] < last_turns[0] < first_turns[2]


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group.")
def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting():
    script = """
import os, signal
from kmeot_ui.workers.worker import ProcessWorker, Turn
signal.signal(signal.SIGINT, lambda *_: None)
worker = ProcessWorker()
os.killpg(0, signal.SIGINT)
worker.take(Turn(frozenset()), lambda seconds: None)
"""
    command = [sys.executable, "-c", script]
    ended = subprocess.run(command, start_new_session=True, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr


def test_a_paused_job_goes_on_after_its_owners_worker_went_to_another(pool, tmp_path):
    def of(name, steps):
        return noting(tmp_path / name, name, steps)._replace(owner=Owner(name, name))

    order, jobs = order_of(pool, [of("a", 30)])
    wait_until((tmp_path / "a").exists)
    pool.place(order, [], 0)
    wait_until(lambda: all(post.job is None for post in pool._posts))
    other = order_of(pool, [of("b", 600)])
    assert len(pool._posts_of(Owner("a", "a"))) == 0
    pool.place(order, jobs, math.inf)
    order.done.result(60)
    assert jobs[0].result == "a" and not other[0].done.done()
    pool.place(other[0], [], 0)
