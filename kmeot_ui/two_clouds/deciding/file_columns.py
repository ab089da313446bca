"""A visitor's columns: which two to draw, and each one before and after the move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array

from ...catalog.clouds import Clouds
from ...catalog.data_sets import DRAWN_COLUMNS
from ...catalog.methods import METHODS
from ...catalog.records import SOURCE, TARGET, records_of
from ...drawing.items import Absent, Key, Legend, Menus, Profile, Profiles
from ...drawing.numerals import short
from ...engine.panels import Panel, Words
from ...engine.settings import Values
from ...engine.workbench import Workbench
from ..exports.csv_tables import method_settings
from ..frame import CloudFrame

MENUS_PANEL = Words(
    "drawn-columns", "Which two columns of a visitor's files to draw.", live_only=True
)
PROFILE_PANELS: list[Panel] = [
    Words("profiles", 'Each column of those files, before and after. Needs picture = "columns".'),
    Words("profiles-key", "The key to those histograms."),
]
_BINS, _MOST_SHOWN = 20, 60


def draw_column_menus(frame: CloudFrame) -> None:
    names = frame.own.source.columns if frame.own else []
    if len(names) <= 2:
        frame.items[MENUS_PANEL.name] = Absent()
        return
    drawn = frame.clouds.drawn or (-1, -1)
    menus = ((each.name, each.label, 1 + at) for each, at in zip(DRAWN_COLUMNS, drawn, strict=True))
    frame.items[MENUS_PANEL.name] = Menus(("principal components", *names), tuple(menus))


@dataclass(frozen=True, eq=False)
class _Cloud:
    """Weighted points in the units of the visitor's files."""

    points: Array
    weights: Array

    def _average(self, values: Array) -> Array:
        return self.weights @ values / (self.weights.sum() or np.nan)

    @property
    def means(self) -> Array:
        return self._average(self.points)

    @property
    def deviations(self) -> Array:
        return np.sqrt(self._average((self.points - self.means) ** 2))


def _clouds(clouds: Clouds, solutions: Mapping[str, Solution]) -> dict[str, _Cloud]:
    """Return the target, the source, and the source as each method moves it."""
    problem = clouds.problem
    records = records_of(clouds, SOURCE), records_of(clouds, TARGET)
    source, target = (each.now.take(each.solved) for each in records)
    found = {
        "target": _Cloud(target.in_file_units(problem.target), problem.target_weights),
        "source": _Cloud(source.in_file_units(problem.source), problem.source_weights),
    }
    for name, solution in solutions.items():
        moved, is_mapped = source.in_file_units(solution.transported), ~solution.unmapped
        found[name] = _Cloud(moved[is_mapped], problem.source_weights[is_mapped])
    return found


def draw_profiles(names: list[str], frame: CloudFrame, bench: Workbench) -> None:
    """Draw each column's histograms, before and after the move by each of the named methods."""
    frame.items |= {panel.name: None for panel in PROFILE_PANELS}
    if frame.own is None or not frame.solutions.keys() >= set(names):
        return
    solutions, columns = {name: frame.solutions[name] for name in names}, frame.own.source.columns
    clouds = bench.remember("profiled", solutions, partial(_clouds, frame.clouds, solutions))
    frame.items["profiles"] = bench.remember(
        "profiles", clouds, partial(_profiles, clouds, columns)
    )
    about = "Each row is one of your columns, in its own units, with its mean ± standard deviation."
    if len(columns) > _MOST_SHOWN:
        about += f" You see the {_MOST_SHOWN} that differ most. Export has all {len(columns):,}."
    keys = Key(about, "ink", "none"), Key("source", "source"), Key("target", "target", "line")
    frame.items["profiles-key"] = Legend(keys)
    frame.tables["columns"] = partial(_records, clouds, columns, frame)


def _profiles(clouds: dict[str, _Cloud], columns: list[str]) -> Profiles:
    means = np.array([cloud.means for cloud in clouds.values()])
    deviations = np.array([cloud.deviations for cloud in clouds.values()])
    apart = np.hypot(means[0] - means[1], deviations[0] - deviations[1])
    apart /= np.where(apart > 0, apart + deviations[0] + deviations[1], 1)
    rows = []
    for column in np.sort(np.argsort(-apart, kind="stable")[:_MOST_SHOWN]):
        ends, (target, *others) = _histograms(list(clouds.values()), column)
        summaries = map(_summary, means[:, column], deviations[:, column])
        rows.append(Profile(columns[column], ends, target, tuple(others), tuple(summaries)))
    afters = (f"After {METHODS[name].title}" for name in list(clouds)[2:])
    return Profiles(("Before", *afters), tuple(rows))


def _summary(mean: float, deviation: float) -> str:
    if np.isnan(mean):
        return "nothing moves"
    return f"{short(mean, _digits_to_tell(mean, deviation))} ± {short(deviation, 2)}"


def _digits_to_tell(number: float, step: float) -> int:
    """Return how many significant digits show a change by `step`, as from 2023 to 2024."""
    return int(np.clip(2 + np.log10(abs(number) / step), 3, 9)) if number and step else 4


def _histograms(
    clouds: list[_Cloud], column: int
) -> tuple[tuple[str, str], list[tuple[float, ...]]]:
    """Return the ends of a column's range as text, and each cloud's histogram over it.

    The range is that of target and source. Its end bins also hold the few points beyond it.
    """
    given = np.concatenate([cloud.points[:, column] for cloud in clouds[:2]])
    low, high = np.quantile(given, [0.01, 0.99], method="nearest").tolist()
    width = (high - low) or 1.0
    counts = []
    for cloud in clouds:
        bins = np.clip((cloud.points[:, column] - low) / width * _BINS, 0, _BINS - 1).astype(int)
        counts.append(np.bincount(bins, cloud.weights, _BINS))
    # A method that piles all points up must not flatten the target's outline.
    tallest = min(np.max(counts), 1.5 * np.max(counts[:2]))
    heights = [tuple(np.minimum(each / tallest, 1).round(2).tolist()) for each in counts]
    digits = _digits_to_tell(max(abs(low), abs(high)), width)
    return (short(low, digits), short(high, digits)), heights


def _records(clouds: dict[str, _Cloud], columns: list[str], frame: CloudFrame) -> Iterator[Values]:
    for name, cloud in clouds.items():
        about: Values = {"cloud": name}
        if name in METHODS:
            about = {"cloud": f"moved by {name}", **method_settings(name, frame)}
        means, deviations = cloud.means.tolist(), cloud.deviations.tolist()
        for column, mean, deviation in zip(columns, means, deviations, strict=True):
            yield {"column": column, "mean": mean, "standard_deviation": deviation, **about}
