"""The Papers page's conclusions from an experiment's rows, in words."""

from operator import attrgetter
from statistics import fmean

from kmeot_core.experiments.images import LEFT_OVER, OUT_OF_SAMPLE, STEPS, WHOLE
from kmeot_core.experiments.scores import TUNED, UNTUNED, Summary
from kmeot_core.experiments.shortfalls import BEST_POSSIBLE, CLASSES_LEFT

from ...drawing.items import Sentence
from ...drawing.numerals import short
from ...two_clouds.verdicts import against_emd, listed
from .result_charts import PUBLISHED

# For each solver in the race, its pairs of seconds and gap.
Traces = dict[str, list[tuple[float, float]]]
# A score is reproduced if ours is at most this many points lower.
_REPRODUCED = 3


def _untuned_means(rows: list[Summary]) -> dict[str, float]:
    """Return each method's untuned mean over the tasks of the first table."""
    own = [row for row in rows if (row.table, row.tuning) == (rows[0].table, UNTUNED)]
    return {
        row.method: fmean(each.mean for each in own if each.method == row.method) for row in own
    }


def _beside_ours(rows: list[Summary]) -> list[tuple[Summary, float]]:
    """Pair each published score that we ran too with our mean, which is the tuned one if any."""
    what_was_run = attrgetter("table", "task", "method")
    ours = {what_was_run(row): row.mean for row in rows if row.tuning == UNTUNED}
    ours |= {what_was_run(row): row.mean for row in rows if row.tuning == TUNED}
    published = (row for row in rows if row.tuning == PUBLISHED)
    return [(row, ours[what_was_run(row)]) for row in published if what_was_run(row) in ours]


def about_accuracies(rows: list[Summary]) -> Sentence:
    means = _untuned_means(rows)
    first, second = sorted(means, key=means.__getitem__, reverse=True)[:2]
    where = " and on the images seen" if rows[0].table == "in sample" else ""
    best = (
        f"Untuned{where}, “{first}” does best on average ({means[first]:.1f}%), ahead of "
        f"“{second}” ({means[second]:.1f}%)."
    )
    pairs = _beside_ours(rows)
    if not pairs:
        return Sentence("", lead=best)
    short = [(row, mean) for row, mean in pairs if mean < row.mean - _REPRODUCED]
    lead = f"We reproduce {len(pairs) - len(short)} of the {len(pairs)} published scores."
    best = f"That means that ours is at most {_REPRODUCED} percentage points lower. {best}"
    if not short:
        return Sentence(best, lead=lead)
    row, mean = max(short, key=lambda pair: pair[0].mean - pair[1])
    gap = f"{row.method} falls furthest short, on {row.task}"
    if row.table == OUT_OF_SAMPLE:
        gap += " with new images"
    gap += f": {mean:.1f}% against {row.mean:.1f}%."
    return Sentence(f"{best} {gap}{_cause(row, rows)}", lead=lead)


def _cause(short: Summary, rows: list[Summary]) -> str:
    """Say why a score falls short of the published one, if the run has measured that."""
    of_the_task = [row for row in rows if row.task == short.task]
    steps = {row.method: row.mean for row in of_the_task if row.table == STEPS}
    if short.table == WHOLE and steps:
        return f" Its weakest step is the {min(steps, key=steps.__getitem__).split()[0].lower()}."
    causes = {row.method: row.mean for row in of_the_task if row.table == LEFT_OVER}
    if short.table == OUT_OF_SAMPLE and causes.get(BEST_POSSIBLE, 100) < 100:
        return (
            " One class has no new images for the classifier to learn from, so it is never "
            f"recognised. On the other classes KME scores {causes[CLASSES_LEFT]:.1f}%."
        )
    return ""


def about_errors(rows: list[Summary]) -> Sentence:
    largest = max(int(row.task) for row in rows)
    errors = _untuned_means([row for row in rows if int(row.task) == largest])
    kme = errors["KME"]
    beside = against_emd(kme, errors["EMD"])[0] if "EMD" in errors else "EMD has no answer here"
    better = [f"{method} ({short(error, 2)})" for method, error in errors.items() if error < kme]
    return Sentence(
        f"But it is beaten by {listed(better)}." if better else "Nothing else does better.",
        lead=f"With {largest} points, untuned KME's error is {short(kme, 2)}: {beside}.",
    )


def about_the_race(traces: Traces) -> Sentence:
    ends = {name: trace[-1] for name, trace in traces.items()}
    each = [
        f"{name} at {short(gap, 1)} after {short(seconds, 2)} s"
        for name, (seconds, gap) in ends.items()
    ]
    closest = min(ends, key=lambda name: ends[name][1])
    return Sentence(
        f"Each solver's last gap: {'; '.join(each)}.",
        lead=f"“{closest}” gets closest to the optimum.",
    )
