"""The Resample view: where a few fixed points go when all the others are drawn afresh.

Their scatter is why anyone regularizes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from kmeot_core import InputError, Problem
from kmeot_core.basics.checks import Array, Indices

from ...catalog.clouds import LIVE_POINTS, Clouds, digest_of
from ...catalog.data_sets import generator_arguments
from ...catalog.method import Method
from ...catalog.methods import EMD, METHODS
from ...drawing.items import Key, Legend, Refusal, Score, Sentence
from ...drawing.numerals import short
from ...drawing.palette import FIRST_PLACE
from ...drawing.scene import Layer, Lines, Points, Scene
from ...engine.settings import Values
from ...engine.workbench import Workbench
from ...two_clouds.exports.csv_tables import method_settings
from ...two_clouds.exports.python_script import call
from ...two_clouds.frame import CloudFrame
from ...two_clouds.solving import offer_to_shrink
from ...two_clouds.verdicts import REFINING, TIE, against_emd, announce, bar_beside_emd, leaders

DRAWS, FIXED_POINTS = 20, 5
_FEWEST_SHOWN = 4


@dataclass(frozen=True, eq=False)
class Draws:
    # Rows of the source on screen. They are the first rows of each problem's source.
    fixed: Indices
    problems: list[Problem]
    digests: list[str]
    # False if the points are drawn from those on screen, with repeats.
    are_fresh: bool


@dataclass(frozen=True, eq=False)
class Scatter:
    """Where one method sends the fixed points over many draws.

    `ends` has a place for each draw and fixed point, or NaN where the point was dropped.
    """

    ends: Array
    truth: Array | None

    @cached_property
    def centres(self) -> Array:
        return np.ma.masked_invalid(self.ends).mean(axis=0).filled(np.nan)

    def _mean_square(self, differences: Array) -> float:
        """Average squares over the kept trips, so that bias and variance add up to the error."""
        is_kept = ~np.isnan(self.ends[:, :, 0])
        squares = np.broadcast_to((differences**2).sum(axis=-1), is_kept.shape)[is_kept]
        return float(squares.mean()) if len(squares) else 0.0

    @property
    def variance(self) -> float:
        return self._mean_square(self.ends - self.centres)

    @property
    def bias(self) -> float:
        """The squared bias, or 0 where there is no true map."""
        return 0.0 if self.truth is None else self._mean_square(self.centres - self.truth)

    @property
    def error(self) -> float:
        return self.bias + self.variance

    @property
    def dropped_share(self) -> float:
        return float(np.isnan(self.ends[:, :, 0]).mean())


def draws_like(frame: CloudFrame) -> Draws:
    problem, random = frame.clouds.problem, np.random.default_rng(frame.values["seed"])
    fixed, sizes = frame.plane.landmarks(FIXED_POINTS), problem.cost_matrix.shape
    # One large sample is shared out, since another seed can also change the distributions.
    source, target = problem.source, problem.target
    chances: list[Array | None] = [problem.source_weights, problem.target_weights]
    if frame.data_set and frame.can_be_redrawn:
        arguments = generator_arguments(frame.values) | {"size": DRAWS * sizes[0]}
        sample = frame.data_set.generate(**arguments)
        source, target, chances = sample.source, sample.target, [None, None]
    are_fresh = len(source) >= DRAWS * sizes[0]
    source_rows, target_rows = (
        random.choice(len(pool), (DRAWS, size), replace=not are_fresh, p=weights)
        for pool, size, weights in zip((source, target), sizes, chances, strict=True)
    )
    problems = [
        Problem(
            np.vstack([problem.source[fixed], source[rows[len(fixed) :]]]),
            target[columns],
            cost=problem.cost,
        )
        for rows, columns in zip(source_rows, target_rows, strict=True)
    ]
    digests = [digest_of(each.cost, each.source, each.target) for each in problems]
    return Draws(fixed, problems, digests, are_fresh)


def _destinations(name: str, problem: Problem, arguments: Values, count: int) -> list[list[float]]:
    try:
        return METHODS[name].solve(problem, **arguments).transported[:count].tolist()
    except InputError:
        return np.full_like(problem.source[:count], np.nan).tolist()


def _scatter(method: Method, draws: Draws, frame: CloudFrame, bench: Workbench) -> Scatter | None:
    arguments, count = method.arguments(frame.values), len(draws.fixed)
    wanted = []
    for problem, digest in zip(draws.problems, draws.digests, strict=True):
        key = "destinations", method.name, digest, count, *arguments.items()
        wanted.append(bench.sweep.want(key, _destinations, method.name, problem, arguments, count))
    found = list(filter(None, wanted))
    if len(found) < _FEWEST_SHOWN:
        return None
    truth = None if frame.clouds.truth is None else frame.clouds.truth[draws.fixed]
    key = draws, arguments, len(found)
    return bench.remember(f"{method.name} scatter", key, lambda: Scatter(np.array(found), truth))


def _scene(title: str, scatter: Scatter, fixed: Indices, frame: CloudFrame) -> Scene:
    plane = frame.plane
    colours = FIRST_PLACE + np.argsort(np.argsort(-plane.source[fixed, 1]))
    is_kept = ~np.isnan(scatter.ends[:, :, 0])
    owners, ever = np.nonzero(is_kept)[1], is_kept.any(axis=0)
    ends, centres = plane.project(scatter.ends[is_kept]), plane.project(scatter.centres)
    starts = plane.source[fixed]
    layers: list[Layer] = [
        Lines("scatter", centres[owners], ends, colours[owners], width=0.7, opacity=0.35),
        Points("one draw", ends, colours[owners], size=2.4, opacity=0.85),
        Lines(
            "on average", starts[ever], centres[ever], "ink", width=1.3, opacity=0.8, arrows=True
        ),
        Points("fixed point", starts, colours, "ring", size=5, opacity=1),
    ]
    truths = [] if frame.clouds.truth is None else [plane.project(frame.clouds.truth)]
    layers += [Points("true place", each[fixed], "ink", "cross", size=4.5) for each in truths]
    description = (
        f"Where {len(fixed)} fixed points go in {len(scatter.ends)} draws of the other points. "
        f"Their variance is {short(scatter.variance, 2)}."
    )
    return plane.scene(f"{title}: over many draws", layers, description=description)


def _score(method: Method, own: Scatter, exact: Scatter) -> Score:
    comparison, tone = against_emd(own.error, exact.error)
    if method is EMD:
        comparison = ""
    elif own.dropped_share:
        comparison, tone = f"leaving out {own.dropped_share:.0%} of the trips", "warning"
    if own.truth is None:
        figure, said = (
            f"Variance {short(own.variance, 2)}",
            "Without a true map, the bias is unknown.",
        )
        # Less variance alone is not better: sending every point to one spot has none.
        comparison, tone = "" if method is EMD else f"EMD's is {short(exact.error, 2)}", "plain"
    else:
        figure = f"Error {short(own.error, 2)}"
        said = f"That is variance {short(own.variance, 2)} plus bias {short(own.bias, 2)}."
        if own.bias > own.variance:
            said += " It mostly errs in the same way each time."
        elif own.variance < (1 - TIE) * exact.variance:
            said += " It scatters less than EMD."
        else:
            said += " It mostly errs by chance."
    pieces = {"accent": own.variance, "muted": own.bias}
    return Score(figure, comparison, tone, bar_beside_emd(pieces, exact.error), Sentence(said))


def _legend(draws: Draws, clouds: Clouds) -> Legend:
    how = "fresh draws" if draws.are_fresh else "draws, with repeats,"
    keys = [
        Key("a source point that every draw keeps", "ink", "ring"),
        Key(f"where it goes in each of {DRAWS} {how} of the other points", "ink"),
        Key("the average", "ink", "arrow"),
    ]
    if clouds.truth is not None:
        keys.append(Key("its true place", "ink", "cross"))
    return Legend(tuple(keys))


def _finding(scatters: dict[str, Scatter], clouds: Clouds) -> Sentence:
    errors = {
        METHODS[name].title: each.error for name, each in scatters.items() if not each.dropped_share
    }
    said = "These numbers are for the kept points alone. Variance (purple) is their scatter."
    if clouds.truth is None:
        return Sentence(f"{said} Only a true map would show their bias.")
    lead = announce(leaders(errors), len(scatters)) if errors else REFINING
    return Sentence(f"{said} Bias (grey) is how far their average is off.", lead=lead)


def _records(scatters: dict[str, Scatter], frame: CloudFrame) -> Iterator[Values]:
    for name, scatter in scatters.items():
        numbers = {"variance": scatter.variance, "dropped_share": scatter.dropped_share}
        if scatter.truth is not None:
            numbers |= {"squared_bias": scatter.bias, "error": scatter.error}
        settings = method_settings(name, frame)
        yield {"method": name, "draws": len(scatter.ends), **numbers, **settings}


def _script(methods: Sequence[Method], frame: CloudFrame) -> list[str]:
    draws, (sources, targets) = draws_like(frame), frame.clouds.problem.cost_matrix.shape
    lines = ["", "# Resample: a few fixed points, among other draws of all the rest."]
    pool, chances = "problem", ("problem.source_weights", "problem.target_weights")
    if frame.data_set and frame.can_be_redrawn:
        arguments = generator_arguments(frame.values) | {"size": DRAWS * sources}
        lines.append("pool = " + call(f"datasets.{frame.data_set.generate.__name__}", **arguments))
        pool, chances = "pool", ("None", "None")
    lines += [
        f"fixed, random = {draws.fixed.tolist()}, np.random.default_rng({frame.values['seed']})",
        *(
            f"{side}s = random.choice({pool}.{side}, ({DRAWS}, {size}), {not draws.are_fresh}, {p})"
            for side, size, p in zip(("source", "target"), (sources, targets), chances, strict=True)
        ),
        "sources[:, : len(fixed)] = problem.source[fixed]",
        "draws = [Problem(x, y, cost=problem.cost) for x, y in zip(sources, targets)]",
        "for name, solve, settings in [",
        *(
            f"    ({m.title!r}, {m.solve.__name__}, {m.arguments(frame.values)!r}),"
            for m in methods
        ),
        "]:",
        "    ends = np.array([solve(one, **settings).transported[: len(fixed)] for one in draws])",
        "    variance = np.nanmean(((ends - np.nanmean(ends, axis=0)) ** 2).sum(axis=2))",
        '    print(name, "variance", variance)',
    ]
    if frame.clouds.truth is not None:
        lines += [
            "    error = np.nanmean(((ends - data.true_map(data.source[fixed])) ** 2).sum(axis=2))",
            '    print(name, "squared bias", error - variance)',
            '    print(name, "error", error)',
        ]
    return lines


def draw_resampled(methods: Sequence[Method], frame: CloudFrame, bench: Workbench) -> None:
    """Replace each method's arrows and score by its scatter over many draws."""
    if frame.clouds.size > LIVE_POINTS:
        said = f"Resampling takes at most {LIVE_POINTS} points a side."
        refusal = Refusal(said, offer_to_shrink(frame.clouds, LIVE_POINTS))
        frame.items |= {f"{method.name}-arrows": refusal for method in methods}
        return
    frame.script_ending = partial(_script, methods, frame)
    if not frame.with_sweeps:
        return
    frame.items |= {f"{each.name}-{part}": None for each in methods for part in ("arrows", "score")}
    frame.items["finding"] = _finding({}, frame.clouds)
    draws = bench.at_rest("draws", frame.clouds, partial(draws_like, frame))
    if draws is None:
        frame.items["legend"] = None
        return
    frame.items["legend"] = _legend(draws, frame.clouds)
    scatters: dict[str, Scatter] = {}
    for method in methods:
        if scatter := _scatter(method, draws, frame, bench):
            scatters[method.name] = scatter
            draw = partial(_scene, method.title, scatter, draws.fixed, frame)
            frame.items[f"{method.name}-arrows"] = bench.remember(
                f"{method.name} ends", scatter, draw
            )
            if EMD.name in scatters:
                frame.items[f"{method.name}-score"] = _score(method, scatter, scatters[EMD.name])
    frame.tables["resample"] = partial(_records, scatters, frame)
    if len(scatters) == len(methods) and not bench.sweep.missing:
        frame.items["finding"] = _finding(scatters, frame.clouds)
