"""Solves that overlap in two threads leave the process as they found it."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from threadpoolctl import threadpool_info, threadpool_limits

from kmeot_core.basics.process_settings import quietly
from kmeot_core.steps import finish, in_one_step


def overlap(run):
    """The first to start is also the first to end. Returns what the second then returns."""
    first_is_in, second_is_in = Event(), Event()

    def first():
        first_is_in.set()
        assert second_is_in.wait(30)

    with ThreadPoolExecutor(1) as pool:
        first_call = pool.submit(run, first)
        assert first_is_in.wait(30)

        def second():
            second_is_in.set()
            first_call.result(30)
            return blas_threads()

        return run(second)


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_blas_stays_at_one_thread_until_the_last_solve_ends():
    with threadpool_limits(2):
        before = blas_threads()
        assert min(overlap(lambda work: finish(in_one_step(work)))) == 1
        assert blas_threads() == before
        assert 2 in before


def test_warnings_are_not_left_switched_off():
    def run(work):
        with quietly():
            return work()

    before = list(warnings.filters)
    overlap(run)
    assert warnings.filters == before
