"""How large a recording will be and how long it will take, from a few of its frames."""

import timeit
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from time import thread_time
from typing import Any

import numpy as np

from kmeot_core.basics.checks import Array

from ..catalog.settings import Values
from ..engine.sweeps import WORKERS
from .benches import OutOfTime
from .document import bytes_around_the_frames
from .grid import Axis, Grid, size_of
from .pieces import Numbers, is_chart, shortened
from .pruning import pruned
from .studio import Studio

_SAMPLES = 3
_SECONDS_A_SAMPLE = 2.0
# For the workers' imports.
_START_SECONDS = 2.5
# For the sliders' curves, which no sample draws, and for workers that share their cores.
_SLOWDOWN = 1.15
_BASE64 = 4 / 3


@dataclass(frozen=True)
class Estimate:
    seconds: float
    size: float
    # Whether a sample was cut short, so that both figures are too low.
    is_least: bool


class _Sampler:
    """Measures what a frame adds to those before it, as seconds and bytes."""

    def __init__(self, grid: Grid) -> None:
        page, chapter = grid.layout.page.name, grid.chapters[0]
        self.studio = Studio(page, pruned(grid).parts, chapter, grid.upload)
        self.studio.with_guides = False
        self.was_cut_short = self.has_charts = False
        self._text, self._arrays = zlib.compressobj(), zlib.compressobj()

    def cost(self, changes: Values) -> Array:
        self.studio.bench.allow(_SECONDS_A_SAMPLE)
        start = thread_time()  # Not the clock, since the server has other work too.
        try:
            self.studio.take(changes)
        except OutOfTime:
            self.was_cut_short = True
        seconds, size = thread_time() - start, 0
        for piece in self.studio.cutter.hand_over().values():
            if isinstance(piece, Numbers):
                size += len(self._arrays.compress(piece.data))
            else:
                self.has_charts |= is_chart(piece)
                size += len(self._text.compress(shortened(piece).encode()))
        size += sum(len(each.flush(zlib.Z_SYNC_FLUSH)) for each in (self._text, self._arrays))
        return np.array([seconds, size])

    def seconds_to_draw_again(self) -> float:
        """What a combination of settings takes whose results are all there."""
        if self.was_cut_short:
            return 0.0
        self.studio.bench.allow(_SECONDS_A_SAMPLE)
        return min(timeit.repeat(partial(self.studio.take, {}), timer=thread_time, number=1))

    def mean_cost(self, samples: Iterable[Values]) -> Array:
        costs: list[Array] = []
        for changes in samples:
            costs.append(self.cost(changes))
            if self.was_cut_short:
                break
        return np.mean(costs, axis=0)


def _spread_over(axes: Sequence[Axis]) -> list[dict[str, Any]]:
    """Each axis is tried low, in the middle and high, and no two go through these in step."""
    return [
        {
            axis.name: axis.stops[
                int(((sample + turn) % _SAMPLES + 0.4) / _SAMPLES * len(axis.stops))
            ]
            for turn, axis in enumerate(axes)
        }
        for sample in range(_SAMPLES)
    ]


def estimate(grid: Grid) -> Estimate:
    """The chapter on screen stands for them all."""
    sampler, chapter = _Sampler(grid), grid.chapters[0]
    # What one stop of the shared sliders costs.
    each = sampler.cost({})
    drawing_again = sampler.seconds_to_draw_again()
    options = [
        {axis.name: stop}
        for axis in chapter.choices
        for stop in axis.stops
        if stop != chapter.start[axis.name]
    ]
    more = np.zeros(2)
    if options:
        others = (size_of(chapter.choices) - 1) * max(map(size_of, chapter.groups), default=1)
        more += others * sampler.mean_cost(options[: 2 * _SAMPLES])
    for group in chapter.groups:
        more += (size_of(group) - 1) * sampler.mean_cost(_spread_over(group))
    if chapter.shared:
        each = sampler.mean_cost(_spread_over(chapter.shared))
    seconds, size = sum(size_of(one.shared) for one in grid.chapters) * (each + more)
    seconds = _START_SECONDS + _SLOWDOWN * (seconds + grid.frames * drawing_again) / WORKERS
    size = _BASE64 * size + bytes_around_the_frames(with_charts=sampler.has_charts)
    return Estimate(float(seconds), float(size), sampler.was_cut_short)
