"""The Regularizers page's frame: up to four methods side by side, and sweeps of their settings."""

from functools import partial

from .charts import Series, line_chart
from .clouds import DATA_SETS, data_choice, data_controls
from .columns import draw_columns
from .frames import Frame, Page
from .methods import EMD, KME, METHODS, Method
from .scene import Absent, Chart, Sentence
from .settings import LIVE_POINTS, SETTINGS, Choice
from .solving import refusal_of
from .sweep_cells import MERITS, METRICS, Cell, Cells, axis_values, symbol
from .sweep_scenes import map_scene, strip_scene
from .touch import TOUCH_SETTINGS
from .workbench import Workbench

COLUMNS = ("first", "second", "third", "fourth")
CURVES = ("spread", "marginal_error")
METHOD_CONTROLS = (
    "sigma",
    "lam",
    "nu",
    "epsilon",
    "gamma",
    "tau",
    "eta",
    "mass",
    "steps",
    "delta",
    "zeta",
    "theta",
    "mu",
    "ridge",
    "width",
)
_VIEW_CONTROLS = {
    "strip": ["along"],
    "map": ["mapped", "across", "up", "metric"],
    "curves": [],
    "none": [],
}


def _draw(frame: Frame, bench: Workbench) -> None:
    values, view = frame.values, frame.values["view"]
    cells = Cells(frame, bench)
    columns = {name: METHODS[values[name]] for name in COLUMNS if values[name] != "none"}
    hideable = [*(f"{name}-{part}" for name in COLUMNS for part in ("arrows", "strip")), "map"]
    frame.items |= dict.fromkeys([*hideable, *(f"{name}-curve" for name in CURVES)], Absent())
    frame.items |= {f"{name}-effect": Sentence(method.effect) for name, method in columns.items()}
    frame.active += [name for method in columns.values() for name in method.settings]
    frame.active += _VIEW_CONTROLS[view]
    draw_columns(columns, frame, bench, compact=view != "none")
    usable = {k: m for k, m in columns.items() if not refusal_of(m, frame.clouds, values)}
    if view == "none":
        said = ""
    elif max(frame.clouds.problem.cost_matrix.shape) > LIVE_POINTS:
        said = f"Sweeps take at most {LIVE_POINTS} points a side."
    else:
        said = {"strip": _strips, "map": _map, "curves": _curves}[view](usable, cells, frame, bench)
    frame.items["sweep"] = Sentence(said, progress=bench.sweep_progress)


def _strips(columns: dict[str, Method], cells: Cells, frame: Frame, bench: Workbench) -> str:
    along = frame.values["along"]
    swept = {
        name: (method, setting)
        for name, method in columns.items()
        if cells.bears_on(
            method, setting := next(iter(method.settings), "") if along == "own" else along
        )
    }
    for name, (method, setting) in swept.items():
        values = axis_values(setting, frame, 7)
        found = [cells.want(method, {setting: value}) for value in values]
        drawn = method.title, (setting, values), found, frame.values[setting], len(swept)
        frame.items[f"{name}-strip"] = bench.remember(
            f"{name} strip", drawn, partial(strip_scene, *drawn)
        )
    if not swept:
        return "That setting bears on none of these methods or points."
    return "Black or white dots are the moved points; ⚠ did not converge. Click a value to load it."


def _map(columns: dict[str, Method], cells: Cells, frame: Frame, bench: Workbench) -> str:
    values = frame.values
    method, metric, names = (
        METHODS[values["mapped"]],
        values["metric"],
        (values["across"], values["up"]),
    )
    frame.active += method.settings
    if refusal := refusal_of(method, frame.clouds, values):
        return refusal.message
    if names[0] == names[1] or not all(cells.bears_on(method, name) for name in names):
        usable = [symbol(name) for name in _AXES if cells.bears_on(method, name)]
        return f"Choose two different settings that bear on {method.title}: {', '.join(usable)}."
    if metric == "map_error" and frame.clouds.truth is None:
        return "These points have no known true map. Choose another metric, or other data."
    xs, ys = (axis_values(name, frame, 9) for name in names)
    grid = [dict(zip(names, (x, y), strict=True)) for y in ys for x in xs]
    # From the middle outwards: the corners are the slowest.
    order = sorted(
        range(len(grid)),
        key=lambda i: abs(i % len(xs) - len(xs) // 2) + abs(i // len(xs) - len(ys) // 2),
    )
    found = {index: cells.want(method, grid[index]) for index in order[:3]}
    exact = [cells.want(EMD, changes) for changes in grid]  # Not first: POT is slow to import.
    found |= {index: cells.want(method, grid[index]) for index in order[3:]}
    drawn = (
        method.title,
        ((names[0], xs), (names[1], ys)),
        metric,
        [found[i] for i in range(len(grid))],
        exact,
        (values[names[0]], values[names[1]]),
    )
    frame.items["map"] = bench.remember("map", drawn, partial(map_scene, *drawn))
    marks = "Purple frame: where the sliders are · ✕ unmapped points · ⚠ not converged"
    if metric in MERITS:
        marks += " · ★ best · green frame: beats EMD. A cell with ✕ or ⚠ cannot win."
    else:
        marks += ". No cell is marked best, since a plan can lower this without being better."
    return f"{marks} Click a cell to load it."


def _curves(columns: dict[str, Method], cells: Cells, frame: Frame, bench: Workbench) -> str:
    metric = "transport_cost" if frame.clouds.truth is None else "map_error"
    runs: dict[str, list[tuple[str, Cell]]] = {}
    for method in columns.values():
        varied = [{name: v} for name in method.settings[:1] for v in axis_values(name, frame, 9)]
        runs[method.title] = [
            (", ".join(f"{symbol(name)} = {value:g}" for name, value in changes.items()), cell)
            for changes in varied or [{}]
            if (cell := cells.want(method, changes)) and cell.xy
        ]
    for x_metric in CURVES:
        chart = partial(_trade_off, runs, x_metric, metric)
        frame.items[f"{x_metric}-curve"] = bench.at_rest(f"{x_metric} curve", runs, chart)
    unknown = (
        "" if metric == "map_error" else " These points have no true map, so this is the cost."
    )
    return f"Each method along its first slider: compare heights at equal smoothing.{unknown}"


def _trade_off(runs: dict[str, list[tuple[str, Cell]]], x_metric: str, metric: str) -> Chart:
    series = [
        Series(
            title,
            [round(cell.metrics[x_metric], 6) for _, cell in run],
            [[cell.metrics[metric]] for _, cell in run],
            [
                f"{at} · {cell.metrics['unmapped']:.0f} unmapped"
                + " · not converged" * (not cell.converged)
                for at, cell in run
            ],
        )
        for title, run in runs.items()
    ]
    title = f"{METRICS[metric]} against {METRICS[x_metric]}"
    return line_chart(title, series, METRICS[x_metric], METRICS[metric], log_x=x_metric == "spread")


DATA_CONTROLS = data_controls(*DATA_SETS)
_AXES = {
    name: symbol(name)
    for name in (*METHOD_CONTROLS, "size", "dimension", "shift", "stretch", "angle", "noise")
}
_TITLES = {name: method.title for name, method in METHODS.items() if method is not KME}
_CHOICES = [
    *(
        Choice(
            name,
            f"{name.capitalize()} method",
            "",
            _TITLES | ({"none": "None"} if index > 1 else {}),
            preferred,
        )
        for index, (name, preferred) in enumerate(
            zip(COLUMNS, ("emd", "sinkhorn", "quadratic", "kme-full"), strict=True)
        )
    ),
    Choice(
        "view",
        "Sweep",
        "Many settings at once.",
        {
            "strip": "a strip of values",
            "map": "a map of two settings",
            "curves": "at equal smoothing",
            "none": "none",
        },
    ),
    Choice(
        "along", "along", "The setting that the strips vary.", {"own": "each method's own"} | _AXES
    ),
    Choice("mapped", "of", "The method to map.", _TITLES, "kme-full"),
    Choice("across", "across", "The setting along the map's foot.", _AXES, "sigma"),
    Choice("up", "up", "The setting along the map's side.", _AXES, "lam"),
    Choice(
        "metric", "showing", "Lower is lighter on the light theme, darker on the dark.", METRICS
    ),
]
REGULARIZERS = Page(
    "regularizers",
    {"data": data_choice(*DATA_SETS)}
    | {name: SETTINGS[name] for name in (*METHOD_CONTROLS, "kernel", "cost", *DATA_CONTROLS)}
    | {choice.name: choice for choice in _CHOICES}
    | TOUCH_SETTINGS,
    _draw,
    extras={"view": "none"},
)
