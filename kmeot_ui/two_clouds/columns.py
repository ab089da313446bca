"""Methods side by side: for each, its picture, plan, score, formula and numbers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from kmeot_core import Solution

from ..catalog.method import Method
from ..catalog.methods import EMD
from ..drawing.items import Absent, Formula, Key, Legend, Refusal, Sentence
from ..drawing.palette import FIRST_PLACE, PLAN_DECADES
from ..drawing.scene import Scene
from ..engine.layout import Box, Column, Drawer, Part, Place
from ..engine.page import Exports
from ..engine.panels import Panel, Picture, Words
from ..engine.work import Work
from ..engine.workbench import Workbench
from .deciding.held_out_readouts import draw_held_out
from .exports.csv_tables import solution_files
from .exports.python_script import transport_script
from .frame import CloudFrame
from .looks import ground_of, is_by_class, pattern_in_view
from .readouts import glossary, readout
from .scenes.embedding import embedding_scene
from .scenes.map_scenes import Ground, arrow_scene, moved_scene
from .scenes.plan_scenes import Order, by_class, plan_order, plan_scene
from .solving import solve, solve_or_refuse
from .touch import draw_touchable
from .verdicts import NOTABLY_MISPLACED, finding, misplaced, score

Solver = Callable[[Method, CloudFrame, Workbench], Work[Solution] | Refusal]

_WORDS = {
    "title": "The method's name.",
    "score": "Its error or its cost beside EMD's, with a verdict.",
    "effect": "What it does, in one sentence.",
    "formula": "Its objective, with the present values.",
    "readout": "Its other numbers.",
}
_EMBEDDING_KEYS = (
    Key("Shading: a cloud's mass smoothed over σ, its kernel mean embedding", "ink", "none"),
    Key("Outline: the mass that the method really moves, smoothed alike", "ink", "line"),
)
_PLAN_KEY = Legend(
    (Key(f"plan: {100 / 10**PLAN_DECADES:g}–100% of a point's mass", "plan", "ramp"),)
)


def panels_of(column: str) -> list[Panel]:
    return [
        Picture(
            f"{column}-arrows", "Where the method sends each point.", group=column, touchable=True
        ),
        Picture(f"{column}-plan", "Its plan as a heatmap, with the marginals.", group=column),
        *(Words(f"{column}-{part}", about) for part, about in _WORDS.items()),
        Words(
            f"{column}-held-out",
            "Its held-out measures, where there is no true map.",
            live_only=True,
        ),
    ]


def column_panels(columns: Iterable[str]) -> Iterator[Panel]:
    for name in columns:
        yield from panels_of(name)
    yield Words("legend", "The key to the arrows.")
    yield Words("plan-key", "The key to the plans.")
    yield Words("finding", "Which method does best.")
    yield Words("symbols", "What the formulas' symbols mean.")


KEYS = Box("keys", [Place("legend"), Place("plan-key")])


def _places(column: str, *parts: str) -> list[Part]:
    return [Place(f"{column}-{part}") for part in parts]


def side_by_side(columns: Iterable[str], *more: str) -> Box:
    """Return each column's pictures and score, with any `more` of its panels under them."""
    parts = "title", "arrows", "plan", "score", *more
    return Box("methods", [Column(name, _places(name, *parts)) for name in columns])


def formulas_of(columns: Iterable[str]) -> Drawer:
    parts = "effect", "formula", "readout", "held-out"
    numbers = [Box("stack", _places(name, *parts)) for name in columns]
    return Drawer("Formulas and numbers", [Box("beside", numbers), Place("symbols")])


def solution_exports(frame: CloudFrame) -> Exports:
    return Exports(transport_script(frame), solution_files(frame))


def draw_columns(
    columns: Mapping[str, Method],
    frame: CloudFrame,
    bench: Workbench,
    picture: str = "arrows",
    solver: Solver = solve_or_refuse,
) -> None:
    """Solve each column's method and fill its panels.

    The `picture` is "arrows", "pattern", "moved" or "embedding".
    """
    solve(EMD, frame, bench)  # It orders every plan.
    shown, formulas = {}, []
    for name, method in columns.items():
        work = solver(method, frame, bench)
        formulas.append(Formula(method.formula(frame.values_of(method.name))))
        frame.settings_of[name] = method.setting_names
        frame.items |= {
            f"{name}-title": Sentence(method.subtitle, lead=method.title),
            f"{name}-effect": Sentence(method.effect, lead=method.title),
            f"{name}-formula": formulas[-1],
        }
        if solution := _draw_column(name, method, work, picture, frame, bench):
            shown[method.name] = solution
    is_ready = all(frame.items[f"{name}-score"] is not None for name in columns)
    is_final = is_ready and shown.keys() <= frame.solutions.keys()
    marks = (
        "pattern" if picture != "embedding" and pattern_in_view(frame, bench, picture) else picture
    )
    frame.items |= {
        "legend": map_legend(marks, list(shown.values()), ground_of(frame, bench)),
        "plan-key": _PLAN_KEY,
        "finding": finding(shown, frame, is_final=is_final, can_compare=not bench.is_recording),
        "symbols": glossary(formulas, frame.clouds),
    }
    draw_held_out(columns, frame, bench)


def map_legend(picture: str, solutions: list[Solution], ground: Ground) -> Legend:
    if picture == "embedding":
        return Legend(_EMBEDDING_KEYS)
    coloured = (
        ", coloured by class" if ground.colours.max() < FIRST_PLACE else ", coloured by height"
    )
    keys = {
        "arrows": [
            Key("source", "source"),
            Key("target", "target"),
            Key(f"barycentric map{coloured}", "muted", "arrow"),
        ],
        "moved": [Key("moved source", "source"), Key("target", "target")],
        "pattern": [
            Key("a dartboard on the source, before and after the map", "source", "area"),
            Key("target", "target"),
        ],
    }[picture]
    shown = {
        Key("true density", "source" if picture == "arrows" else "target", "glow"): (
            ground.densities and picture != "pattern"
        ),
        Key("coupling", "muted", "line"): picture == "arrows" and ground.shows_coupling,
        Key("gets too little; a dot's area is its mass", "target", "ring"): picture == "arrows"
        and any(misplaced(solution) >= NOTABLY_MISPLACED for solution in solutions),
        Key("dropped", "source", "cross"): picture != "pattern"
        and any(solution.dropped.any() for solution in solutions),
        Key("beyond the edge", "ink", "beyond"): ground.plane.crops or picture == "pattern",
        Key("true map", "truth", "dashes" if picture == "pattern" else "line"): (
            ground.truth is not None and (ground.with_truth or picture == "pattern")
        ),
    }
    return Legend((*keys, *(key for key, is_shown in shown.items() if is_shown)))


def order_of(exact: Solution, frame: CloudFrame, bench: Workbench) -> Order:
    """Return the order that all plans on screen share."""
    order, clouds = bench.call("order", plan_order, exact, frame.plane), frame.clouds
    if not is_by_class(frame):
        return order
    arguments = order, clouds.classes.codes, clouds.target_codes
    return bench.remember("order by class", exact, lambda: by_class(*arguments))


def _draw_column(
    name: str,
    method: Method,
    work: Work[Solution] | Refusal,
    picture: str,
    frame: CloudFrame,
    bench: Workbench,
) -> Solution | None:
    """Fill one column's panels, and return the solution on screen, which may be a draft."""
    arrows, *others = (f"{name}-{part}" for part in ("arrows", "plan", "score", "readout"))
    frame.items |= dict.fromkeys((arrows, *others))
    if isinstance(work, Refusal):
        frame.items |= dict.fromkeys(others, Absent()) | {arrows: work}
        return None
    solution, exact = work.result or work.draft, frame.solutions.get(EMD.name)
    if solution is None or exact is None:
        return None
    finished = work.result is not None
    # An exported figure has no score under it to say so.
    remark = "" if solution.converged else "not converged" if finished else "still refining"
    order, ground = order_of(exact, frame, bench), ground_of(frame, bench)
    frame.items |= bench.remember(
        f"{name} items",
        (solution, is_by_class(frame)),
        lambda: {
            f"{name}-plan": replace(plan_scene(method.title, solution, order), remark=remark),
            f"{name}-score": score(method, solution, exact, frame, finished=finished),
            f"{name}-readout": readout(solution, frame.clouds, bench.seconds_of(work), finished),
        },
    )

    def draw() -> Scene:
        if picture == "embedding":
            return embedding_scene(method.title, solution, frame.plane, frame.values["sigma"])
        return (moved_scene if picture == "moved" else arrow_scene)(method.title, solution, ground)

    key = solution, picture, frame.values["sigma"] if picture == "embedding" else ground
    scene = bench.remember(f"{name} picture", key, lambda: replace(draw(), remark=remark))
    if picture == "embedding":
        frame.items[arrows] = scene
    else:
        draw_touchable(arrows, scene, solution, ground.colours, frame, bench, picture)
    return solution
