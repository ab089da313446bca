"""Warnings that transport between two correctly read tables may still be meaningless."""

from collections import defaultdict

import numpy as np
from scipy.spatial.distance import cdist

from ..basics.advice import Advice, Remedy, some_of
from ..basics.checks import Array, Mask
from ..basics.strays import strays
from .cells.columns import plain_name
from .cells.raw import name_rows
from .table import Table

_FEWEST_ROWS, _MOST_COLUMNS, _MOST_ROWS_LISTED, _MOST_CLASSES = 3, 3, 100, 50
# A column dominates if it costs this many times as much as the others do on average.
_DOMINANT = 10
# Classes' shares are unlike if this share of the mass would have to change class.
_UNLIKE_SHARES = 0.2
_STANDARDISE = Remedy("standardise the columns", {"scale": "standardise"})


def concerns_about(source: Table, target: Table) -> tuple[Advice, ...]:
    """Return advice on whatever could spoil transport between two tables.

    Where it names a share of the cost, that is of the mean squared distance between the two clouds'
    points.
    """
    tables = source, target
    if min(len(source.points), len(target.points)) < _FEWEST_ROWS:
        return ()
    weights = [np.ones(len(t.points)) if t.weights is None else t.weights for t in tables]
    if not all(each.any() for each in weights):
        return ()
    far = [strays(table.points, each) for table, each in zip(tables, weights, strict=True)]
    ordinary = [each * ~rows for each, rows in zip(weights, far, strict=True)]
    costs = _column_costs(source, target, ordinary)
    is_constant = (np.ptp(source.unscaled, axis=0) == 0) & (np.ptp(target.unscaled, axis=0) == 0)
    is_marker = is_constant & (source.unscaled[0] != target.unscaled[0])
    concerns = [
        blank_labels(source),
        *_far_rows(tables, weights, far, costs.sum()),
        _constant_columns(source, target, is_marker),
        _dominant_columns(source, target, np.where(is_constant, 0, costs)),
        _class_shares(source, target, weights),
    ]
    return tuple(filter(None, concerns))


def blank_labels(source: Table) -> Advice | None:
    if source.labels is None or not (blanks := source.take(source.labels == "")).rows.size:
        return None
    remedy = Remedy("skip the rows without a label", {"skip_source_rows": blanks.rows.tolist()})
    return Advice(
        f"The source has no label in {name_rows(blanks.rows, blanks.lines)}.",
        (remedy,) if len(blanks.rows) <= _MOST_ROWS_LISTED else (),
    )


def _column_costs(source: Table, target: Table, weights: list[Array]) -> Array:
    costs = np.zeros(len(source.columns))
    a, b = (each / each.sum() for each in weights)
    for column, (x, y) in enumerate(zip(source.points.T, target.points.T, strict=True)):
        costs[column] = a @ (x - a @ x) ** 2 + b @ (y - b @ y) ** 2 + (a @ x - b @ y) ** 2
    return costs


def _percent(share: float) -> str:
    return "nearly all" if share >= 0.995 else f"{share:.0%}"


def _far_rows(
    tables: tuple[Table, Table], weights: list[Array], far: list[Mask], usual_cost: float
) -> list[Advice]:
    concerns = []
    for side, table, mass, rows in zip(("source", "target"), tables, weights, far, strict=True):
        if not rows.any():
            continue
        centre = np.average(table.points, axis=0, weights=mass * ~rows)
        cost = mass[rows] @ cdist(table.points[rows], [centre], "sqeuclidean")[:, 0] / mass.sum()
        if cost <= usual_cost:
            continue
        numbers, share = table.rows[rows].tolist(), _percent(cost / (cost + usual_cost))
        if len(numbers) == 1:
            text = f"Row {numbers[0]} of the {side} lies so far out that it makes up"
        else:
            text = f"Rows {some_of(numbers, 5)} of the {side} lie so far out that they make up"
        action = "leave out that row" if len(numbers) == 1 else "leave out those rows"
        remedy = Remedy(action, {f"skip_{side}_rows": numbers})
        concerns.append(
            Advice(
                f"{text} {share} of the cost. Look for a slip, or a code for a missing value.",
                (remedy,) if len(numbers) <= _MOST_ROWS_LISTED else (),
            )
        )
    return concerns


def _leaving_out(source: Table, target: Table, names: list[str]) -> tuple[Remedy, ...]:
    """Offer to leave the columns out, unless none would be left or the target's names differ."""
    theirs = set(map(plain_name, target.headings or target.columns))
    if len(names) == len(source.columns) or not theirs.issuperset(map(plain_name, names)):
        return ()
    return (Remedy(f"leave out {some_of(names, 1)}", {"skip_columns": names}),)


def _subject(names: list[str]) -> str:
    if len(names) == 1 and names[0].startswith("column "):
        return names[0].capitalize()
    return f"The column{'s' * (len(names) > 1)} {some_of([f'“{name}”' for name in names])}"


def _constant_columns(source: Table, target: Table, is_marker: Mask) -> Advice | None:
    names = [source.columns[column] for column in np.flatnonzero(is_marker)]
    if not names:
        return None
    verbs = ("is", "it tells") if len(names) == 1 else ("are", "they tell")
    return Advice(
        f"{_subject(names)} {verbs[0]} constant in each cloud, so {verbs[1]} only which cloud a "
        "row is in. That adds the same amount to every cost.",
        _leaving_out(source, target, names),
    )


def _dominant_columns(source: Table, target: Table, costs: Array) -> Advice | None:
    order = np.argsort(-costs)[: np.count_nonzero(costs)]
    for count in range(min(_MOST_COLUMNS, len(order) // 2), 0, -1):
        top, rest = costs[order[:count]], costs[order[count:]]
        if top.min() >= _DOMINANT * rest.mean() and top.sum() > rest.sum():
            names = [source.columns[column] for column in order[:count]]
            is_standard = source.scaling is not None and source.scaling.kind == "standardise"
            return Advice(
                f"{_subject(names)} {'makes' if count == 1 else 'make'} up "
                f"{_percent(top.sum() / costs.sum())} of the cost, so the other columns hardly "
                "count.",
                (*([] if is_standard else [_STANDARDISE]), *_leaving_out(source, target, names)),
            )
    return None


def _class_shares(source: Table, target: Table, weights: list[Array]) -> Advice | None:
    shares = []
    for table, masses in zip((source, target), weights, strict=True):
        totals: dict[str, float] = defaultdict(float)
        for label, mass in zip([] if table.labels is None else table.labels, masses, strict=False):
            totals[str(label)] += mass
        totals.pop("", None)
        if len(totals) > _MOST_CLASSES or not (whole := sum(totals.values())):
            return None
        shares.append({label: total / whole for label, total in totals.items()})
    ours, theirs = shares
    changes = {label: abs(ours.get(label, 0) - theirs.get(label, 0)) for label in ours | theirs}
    if ours.keys().isdisjoint(theirs) or (astray := sum(changes.values()) / 2) < _UNLIKE_SHARES:
        return None
    label = max(changes, key=changes.__getitem__)
    return Advice(
        f"The classes' shares differ widely: “{label[:40]}” is {ours.get(label, 0):.0%} of the "
        f"source and {theirs.get(label, 0):.0%} of the target. A plan that moves all the mass must "
        f"send at least {astray:.0%} of it to another class. No method sees the target's labels."
    )
