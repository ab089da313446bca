"""Estimates of a recording's size and of the time that it takes, from a few of its frames."""

import timeit
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from time import thread_time
from typing import Any

import numpy as np

from kmeot_core.basics.checks import Array

from ..engine.settings import Values
from ..workers.pool import POOL
from .document import bytes_around_the_frames
from .grid import Axis, Chapter, Grid, size_of
from .pieces import Numbers, is_chart, shortened
from .pruning import pruned
from .studio import Studio

_SAMPLES, _MOST_COMBINATIONS = 3, 6
# A piece of at most this many bytes is mostly a sentence that repeats, so it counts as free.
_A_SENTENCE = 300
_SECONDS_A_SAMPLE = 3.0
# The time that the workers' imports take, if no page has needed them yet.
_START_SECONDS = 2.5
# This allows for the sliders' curves, which no sample draws, and for workers that share cores.
_SLOWDOWN = 1.15
_BASE64 = 4 / 3


@dataclass(frozen=True)
class Estimate:
    seconds: float
    size: float
    # Whether a sample was cut short, so that both figures are too low.
    is_least: bool


class _Sampler:
    """A meter of what each frame adds to those before it, in seconds and bytes."""

    def __init__(self, grid: Grid, chapter: Chapter) -> None:
        self.studio = Studio(grid.layout.page.name, pruned(grid).parts, chapter, grid.upload)
        self.studio.with_guides = False
        options = ([(axis.name, stop) for stop in axis.stops] for axis in chapter.choices)
        combinations = list(map(dict, product(*options)))
        self._combinations = combinations[:: -(-len(combinations) // _MOST_COMBINATIONS)]
        self._all_combinations = len(combinations)
        self.was_cut_short = self.has_charts = False
        self._text, self._arrays = zlib.compressobj(), zlib.compressobj()

    def _cost_of_one(self, changes: Values) -> Array:
        start = thread_time()  # Not the clock, since the server has other work too.
        self.was_cut_short |= self.studio.take(changes, _SECONDS_A_SAMPLE) is None
        seconds, size = thread_time() - start, 0
        for piece in self.studio.cutter.hand_over().values():
            if isinstance(piece, Numbers):
                size += len(self._arrays.compress(piece.data))
            else:
                self.has_charts |= is_chart(piece)
                size += len(self._text.compress(shortened(piece).encode()))
        size += sum(len(each.flush(zlib.Z_SYNC_FLUSH)) for each in (self._text, self._arrays))
        return np.array([seconds, size])

    def cost(self, changes: Values) -> Array:
        """Return the seconds and bytes that these changes add, under all the choices."""
        combinations = self._combinations[:1] if self.was_cut_short else self._combinations
        costs = [self._cost_of_one({**changes, **each}) for each in combinations]
        return self._all_combinations * np.mean(costs, axis=0)

    def cost_of_meeting(self, first: Values, second: Values) -> Array:
        """Return the extra cost of moving two methods' sliders, if one picture shows both."""
        for alone in (first, second):
            self.cost(alone)
        together = self.cost({**first, **second})
        return together if together[1] > self._all_combinations * _A_SENTENCE else np.zeros(2)

    def seconds_to_draw_again(self) -> float:
        """Time a combination of settings whose results are all there already."""
        if self.was_cut_short:
            return 0.0
        again = partial(self.studio.take, {}, _SECONDS_A_SAMPLE)
        return min(timeit.repeat(again, timer=thread_time, number=1))

    def mean_cost(self, axes: Sequence[Axis]) -> Array:
        costs: list[Array] = []
        for changes in _spread_over(axes):
            costs.append(self.cost(changes))
            if self.was_cut_short:
                break
        return np.mean(costs, axis=0)


def _spread_over(axes: Sequence[Axis]) -> list[dict[str, Any]]:
    """Return samples that try each axis low, in the middle and high, out of step with the next."""
    samples: list[dict[str, Any]] = [{} for _ in range(_SAMPLES)]
    for turn, axis in enumerate(axes):
        for number, sample in enumerate(samples):
            share = ((number + turn) % _SAMPLES + 0.4) / _SAMPLES
            sample[axis.name] = axis.stops[int(share * len(axis.stops))]
    return samples


def _cost_of(chapters: Sequence[Chapter], sampler: _Sampler) -> Array:
    """Return the seconds and bytes of one view's chapters, letting the first stand for them all."""
    chapter = chapters[0]
    first, drawing_again = sampler.cost({}), sampler.seconds_to_draw_again()
    # Each stop of the shared sliders costs `again` for its first frame, and `more` for the rest.
    again, more = first, np.zeros(2)
    for group in chapter.groups:
        more += (size_of(group) - 1) * sampler.mean_cost(group)
    if len(chapter.groups) > 1 and not sampler.was_cut_short:
        slowest, *others = chapter.groups
        apart = slowest, [axis for group in others for axis in group]
        meeting = sampler.cost_of_meeting(*(_spread_over(axes)[1] for axes in apart))
        more += size_of(slowest) * sum(map(size_of, others)) * meeting
    if chapter.shared:
        again = sampler.mean_cost(chapter.shared)
    shared_stops = (size_of(each.shared) for each in chapters)
    total = np.sum([first + (n - 1) * again + n * more for n in shared_stops], axis=0)
    return total + np.array([sum(each.frames for each in chapters) * drawing_again, 0])


def estimate(grid: Grid) -> Estimate:
    view = grid.layout.page.view_choice
    by_view = [list(each) for _, each in groupby(grid.chapters, lambda one: one.start.get(view))]
    samplers = [_Sampler(grid, chapters[0]) for chapters in by_view]
    seconds, size = np.sum(list(map(_cost_of, by_view, samplers)), axis=0)
    seconds = _SLOWDOWN * seconds / POOL.width + (0 if POOL.is_ready else _START_SECONDS)
    with_charts = any(each.has_charts for each in samplers)
    size = _BASE64 * size + bytes_around_the_frames(with_charts=with_charts)
    return Estimate(float(seconds), float(size), any(each.was_cut_short for each in samplers))
