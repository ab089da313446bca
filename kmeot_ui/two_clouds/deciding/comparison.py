"""Methods and settings in one table, each tested on several splits of the data into halves."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from kmeot_core.basics.checks import Array

from ...catalog.clouds import LIVE_POINTS
from ...catalog.learners import CLASSIFIER
from ...catalog.method import Method
from ...drawing.items import (
    Absent,
    Bar,
    Candidate,
    Comparison,
    Entry,
    Measured,
    Readout,
    Refusal,
    Sentence,
)
from ...drawing.numerals import short
from ...engine.layout import Drawer, Part, Place, Prose
from ...engine.panels import Panel, Words
from ...engine.resolving import varied, with_defaults
from ...engine.settings import Values
from ...engine.workbench import Workbench
from ..cells import Cell, Cells, cell_records, held_out_cell
from ..exports.python_script import labels_of
from ..frame import CloudFrame
from ..measures import MEASURES, SPLITS, measures_for, title_of, why_not_measured
from ..solving import offer_to_shrink

# The room for a bar, as a multiple of the longest of the methods' bars.
_HEADROOM = 1.25
COMPARISON_PANELS: list[Panel] = [
    Words("comparison", "The table of Compare on my data. Needs that view, and no true map."),
    Words("finding-compared", "Which rows of that table come closest."),
    Words("caveats", "What its measures can and cannot tell."),
]
COMPARISON_LAYOUT: list[Part] = [
    Prose(
        "Each row learns its map on a random half of your points, and is tested on the other "
        "half. EMD moves an unseen point as it does the nearest one that it saw. You see the mean "
        f"± standard deviation over {len(SPLITS)} such splits. [Click a row to load it.](hint)"
    ),
    Place("comparison"),
    Place("finding-compared"),
    Drawer("What each measure can tell", [Place("caveats")]),
]


@dataclass(frozen=True)
class Trial:
    """One row of the comparison. Its method is None for not moving."""

    method: Method | None
    # The method's settings that differ from those on screen.
    changes: Values = field(default_factory=dict)
    # The words that name those changes.
    setting: str = ""
    # What a click on the row applies.
    loads: Values = field(default_factory=dict)
    is_current: bool = False

    @property
    def title(self) -> str:
        return self.method.title if self.method else "Not moving"


# A trial, with its cell on each split.
_Result = tuple[Trial, list[Cell]]


def draw_comparison(rivals: Iterable[Trial], frame: CloudFrame, bench: Workbench) -> None:
    names, trials = measures_for(frame.clouds), [Trial(None), *rivals]
    frame.items |= {panel.name: Absent() for panel in COMPARISON_PANELS}
    if reason := why_not_measured(frame.clouds):
        is_large = frame.clouds.size > LIVE_POINTS
        offers = offer_to_shrink(frame.clouds, LIVE_POINTS) if is_large else {}
        frame.items["comparison"] = Refusal(reason, offers)
        return
    frame.script_ending = partial(_script, trials, frame)
    frame.active += [CLASSIFIER.name] if "accuracy" in names else []
    if not frame.with_sweeps:
        return
    cells = Cells(frame, bench.sweep, held_out_cell)
    results = [(trial, cells.want_on_splits(trial.method, trial.changes)) for trial in trials]
    is_done = all(len(found) == len(SPLITS) for _, found in results)
    closest = _closest(results) if is_done else []
    finding = _finding(results, closest) if is_done else Sentence("The splits are being solved.")
    caveats = (Entry(MEASURES[name].title.capitalize(), MEASURES[name].meaning) for name in names)
    frame.items |= {
        "comparison": _table(results, closest, names, frame.values),
        "finding-compared": finding,
        "caveats": Readout(tuple(caveats)),
    }
    frame.tables["comparison"] = partial(cell_records, [c for _, found in results for c in found])


def numbers_of(cells: list[Cell], name: str) -> Array:
    numbers = np.array([cell.metrics[name] for cell in cells])
    return numbers[np.isfinite(numbers)]


def mean_and_spread(cells: list[Cell], name: str) -> tuple[str, str]:
    if len(cells) < len(SPLITS):
        return "…", ""
    if not len(numbers := numbers_of(cells, name)):
        return "none", ""
    mean, spread = float(numbers.mean()), float(numbers.std(ddof=len(numbers) > 1))
    if MEASURES[name].is_share:
        return f"{mean:.0%}", f"± {spread:.0%}"
    if not 1e-3 <= mean < 1e3:
        return short(mean), f"± {short(spread, 2)}"
    decimals = 2 - math.floor(math.log10(mean))
    return f"{mean:.{decimals}f}", f"± {spread:.{decimals}f}"


def _mean(cells: list[Cell], name: str) -> float:
    numbers = numbers_of(cells, name)
    return float(numbers.mean()) if len(numbers) and len(cells) == len(SPLITS) else 0.0


def _table(
    results: list[_Result], closest: list[Trial], names: list[str], values: Values
) -> Comparison:
    floor = _mean(results[0][1], "between_halves")
    # Not moving is often so far off that on its scale the methods would all look alike.
    longest = {name: max((_mean(c, name) for _, c in results[1:]), default=0.0) for name in names}
    longest["held_out_fit"] = max(longest["held_out_fit"], floor)
    longest = {name: _HEADROOM * length for name, length in longest.items()}

    def measured(trial: Trial, cells: list[Cell], name: str) -> Measured:
        colour = "accent" if trial.method else "muted"
        if name == "held_out_fit" and trial in closest:
            colour = "good"
        unit = 1 if MEASURES[name].is_share else longest[name] or 1
        mark = floor / unit if name == "held_out_fit" and longest[name] else None
        bar = Bar(((colour, min(_mean(cells, name) / unit, 1)),), mark)
        return Measured(*mean_and_spread(cells, name), bar)

    rows = tuple(
        Candidate(
            trial.title,
            trial.setting,
            tuple(measured(trial, cells, name) for name in names),
            dict(trial.loads),
            trial.is_current,
            _warning(cells),
        )
        for trial, cells in results
    )
    titles = {name: title_of(name, values) for name in names}
    headings = ((t[0].upper() + t[1:], MEASURES[name].question) for name, t in titles.items())
    return Comparison(tuple(headings), rows)


def _warning(cells: list[Cell]) -> str:
    if any(np.isnan(cell.metrics["held_out_fit"]) for cell in cells):
        return max(cell.fault for cell in cells) or "could not be solved"
    if shortfall := max((cell.shortfall for cell in cells), default=""):
        return shortfall
    return "drops points" if any(cell.metrics["unmapped"] for cell in cells) else ""


def _closest(results: list[_Result]) -> list[Trial]:
    """Return the trial with the best held-out fit, and those that tie with it.

    Two trials tie if their ranges of one standard deviation overlap.
    """
    sound = [
        (trial, numbers_of(cells, "held_out_fit"))
        for trial, cells in results
        if not _warning(cells)
    ]
    if not sound:
        return []
    best = min((fits for _, fits in sound), key=np.mean)
    reach = best.mean() + best.std(ddof=1)
    return [trial for trial, fits in sound if fits.mean() - fits.std(ddof=1) <= reach]


def _finding(results: list[_Result], closest: list[Trial]) -> Sentence:
    if not closest:
        return Sentence("Nothing could be tested on these points.")
    if any(trial.method is None for trial in closest):
        lead = "No method clearly brings unseen points closer than not moving does."
    elif len(closest) > 1:
        lead = f"The {len(closest)} green rows bring unseen points closest, and about equally so."
    else:
        named = " with ".join(filter(None, (closest[0].title, closest[0].setting)))
        lead = f"{named} brings unseen points closest."
    floor = short(_mean(results[0][1], "between_halves"))
    return Sentence(
        f"Closest need not mean the best map. The tick on the first column's bars is {floor}, the "
        "cost between two halves of the target itself. A bar as short as that means that the cloud "
        "has arrived, but shrinking it can give a shorter one.",
        lead=lead,
    )


def _script(trials: list[Trial], frame: CloudFrame) -> list[str]:
    lines = ["", "trials = {"]
    for trial in trials:
        name, solver, arguments = f"{trial.title} {trial.setting}".strip(), None, {}
        if method := trial.method:
            values = varied(frame, method.settings, trial.changes)
            arguments = method.arguments(with_defaults(values, method.settings, frame.clouds))
            solver = method.code
        lines.append(f"    {name!r}: ({solver}, {arguments!r}),")
    return [
        *lines,
        "}",
        f"both_labels = {labels_of(frame.clouds, 'source')}, {labels_of(frame.clouds, 'target')}",
        "for name, (solve, settings) in trials.items():",
        f"    settings['classifier'] = {frame.values[CLASSIFIER.name]!r}",
        f"    runs = [assess(problem, solve, *both_labels, seed=k, **settings) for k in {SPLITS}]",
        f"    for measure in {measures_for(frame.clouds)!r}:",
        "        print(name, measure, np.nanmean([getattr(run, measure) for run in runs]))",
    ]
