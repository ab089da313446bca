"""Which requests run side by side."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from kmeot_ui.web.lanes import Lane


def overlap(first_lane, second_lane, patience):
    """Whether a second request begins while the first waits so long for that."""
    second_has_begun = Event()

    async def both():
        return await asyncio.gather(
            first_lane.run(lambda: second_has_begun.wait(patience)),
            second_lane.run(second_has_begun.set),
        )

    with ThreadPoolExecutor(1) as thread:  # Playwright may run an event loop in this one.
        return thread.submit(asyncio.run, both()).result()[0]


def test_a_quick_request_runs_alone_and_a_slow_one_is_overtaken():
    assert not overlap(Lane(seconds_alone=60), Lane(), patience=0.1)
    assert overlap(Lane(seconds_alone=0.01), Lane(), patience=60)


def test_a_lane_runs_no_more_at_once_than_its_width():
    narrow, wide = Lane(), Lane(2)
    assert not overlap(narrow, narrow, patience=0.1)
    assert overlap(wide, wide, patience=60)
