"""Methods side by side: for each, its picture, plan, score, formula and numbers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from kmeot_core import Solution

from ..catalog.method import Method
from ..catalog.methods import EMD
from ..drawing.items import Absent, Formula, Key, Legend, Refusal, Sentence
from ..drawing.palette import PLAN_DECADES
from ..drawing.scene import Scene
from ..engine.layout import Box, Column, Drawer, Part, Place
from ..engine.page import Exports
from ..engine.panels import Panel, Picture, Words
from ..engine.settings import Switch
from ..engine.workbench import Workbench
from .deciding.held_out_readouts import draw_held_out
from .exports.csv_tables import solution_files
from .exports.python_script import transport_script
from .frame import CloudFrame
from .readouts import glossary, readout
from .scenes.embedding import embedding_scene
from .scenes.map_scenes import arrow_scene, moved_scene
from .scenes.plan_scenes import plan_order, plan_scene
from .solving import solve, solve_or_refuse
from .touch import draw_touchable
from .verdicts import NOTABLY_MISPLACED, finding, misplaced, score

TRUTH = Switch("truth", "Show the true map", "Draw where each point should go.")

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
    (
        Key(
            "The plan: the share of its mass that each source point (a row) sends to each target "
            "(a column).",
            "ink",
            "none",
        ),
        Key(f"{100 / 10**PLAN_DECADES:g}% to 100%", "plan", "ramp"),
        Key("The edges show each total.", "ink", "none"),
    )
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


def _places(column: str, *parts: str) -> list[Part]:
    return [Place(f"{column}-{part}") for part in parts]


def side_by_side(columns: Iterable[str]) -> list[Part]:
    pictures, numbers = list[Part](), list[Part]()
    for name in columns:
        pictures.append(Column(name, _places(name, "title", "arrows", "plan", "score")))
        numbers.append(Box("stack", _places(name, "effect", "formula", "readout", "held-out")))
    return [
        Place("legend"),
        Box("methods", [Place("plan-key"), *pictures]),
        Place("finding"),
        Drawer("Formulas and numbers", [Box("beside", numbers), Place("symbols")]),
    ]


def solution_exports(frame: CloudFrame) -> Exports:
    return Exports(transport_script(frame), solution_files(frame))


def draw_columns(
    columns: Mapping[str, Method], frame: CloudFrame, bench: Workbench, picture: str = "arrows"
) -> None:
    """Solve each column's method and fill its panels, as "arrows", "moved" or "embedding"."""
    solve(EMD, frame, bench)  # It orders every plan.
    shown, formulas = {}, []
    for name, method in columns.items():
        formulas.append(Formula(method.formula(frame.values)))
        frame.settings_of[name] = method.setting_names
        frame.items |= {
            f"{name}-title": Sentence(method.subtitle, lead=method.title),
            f"{name}-effect": Sentence(method.effect, lead=method.title),
            f"{name}-formula": formulas[-1],
        }
        if solution := _draw_column(name, method, picture, frame, bench):
            shown[method.name] = solution
    is_ready = all(frame.items[f"{name}-score"] is not None for name in columns)
    is_final = is_ready and shown.keys() <= frame.solutions.keys()
    frame.items |= {
        "legend": _legend(picture, list(shown.values()), frame),
        "plan-key": _PLAN_KEY,
        "finding": finding(shown, frame, is_final=is_final, can_compare=not bench.is_recording),
        "symbols": glossary(formulas, frame.clouds),
    }
    draw_held_out(columns, frame, bench)


def _legend(picture: str, solutions: list[Solution], frame: CloudFrame) -> Legend:
    if picture == "embedding":
        return Legend(_EMBEDDING_KEYS)
    if picture == "moved":
        keys = [Key("source points after their move", "source"), Key("target", "target")]
    else:
        keys = [
            Key("source", "source"),
            Key("target", "target"),
            Key("how one point shares out its mass", "accent", "line"),
            Key("where each point's mass goes, on average", "ink", "arrow"),
        ]
        if any(misplaced(solution) >= NOTABLY_MISPLACED for solution in solutions):
            keys.append(Key("gets too little; a dot's area is its mass", "target", "ring"))
    if any(solution.dropped.any() for solution in solutions):
        keys.append(Key("dropped", "source", "cross"))
    if frame.values[TRUTH.name] and frame.clouds.truth is not None:
        keys.append(Key("to the true place", "truth", "line"))
    return Legend(tuple(keys))


def _draw_column(
    name: str, method: Method, picture: str, frame: CloudFrame, bench: Workbench
) -> Solution | None:
    """Fill one column's panels, and return the solution on screen, which may be a draft."""
    arrows, *others = (f"{name}-{part}" for part in ("arrows", "plan", "score", "readout"))
    frame.items |= dict.fromkeys((arrows, *others))
    work = solve_or_refuse(method, frame, bench)
    if isinstance(work, Refusal):
        frame.items |= dict.fromkeys(others, Absent()) | {arrows: work}
        return None
    solution, exact = work.result or work.draft, frame.solutions.get(EMD.name)
    if solution is None or exact is None:
        return None
    finished = work.result is not None
    # An exported figure has no score under it to say so.
    remark = "" if solution.converged else "not converged" if finished else "still refining"
    order = bench.call("order", plan_order, exact, frame.plane)
    frame.items |= bench.remember(
        f"{name} items",
        solution,
        lambda: {
            f"{name}-plan": replace(plan_scene(method.title, solution, order), remark=remark),
            f"{name}-score": score(method, solution, exact, frame, finished=finished),
            f"{name}-readout": readout(solution, frame.clouds, bench.seconds_of(work), finished),
        },
    )
    look = picture, frame.values["sigma" if picture == "embedding" else TRUTH.name]
    scene = bench.remember(
        f"{name} picture",
        (solution, look),
        lambda: replace(_picture(picture, method.title, solution, frame), remark=remark),
    )
    if picture == "embedding":
        frame.items[arrows] = scene
    else:
        draw_touchable(arrows, scene, solution, "accent", frame, bench)
    return solution


def _picture(kind: str, title: str, solution: Solution, frame: CloudFrame) -> Scene:
    if kind == "embedding":
        return embedding_scene(title, solution, frame.plane, frame.values["sigma"])
    draw = moved_scene if kind == "moved" else arrow_scene
    return draw(title, solution, frame.clouds, frame.plane, with_truth=frame.values[TRUTH.name])
