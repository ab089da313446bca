"""Methods side by side: for each, its picture, plan, score, formula and numbers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from kmeot_core import Solution
from kmeot_core.solution import fell_short

from ..catalog.method import Method
from ..catalog.methods import EMD, status_short_of_convergence
from ..drawing.items import Absent, Formula, Refusal, Sentence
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
from .legends import PLAN_KEY, map_legend
from .looks import ground_of, is_by_class, pattern_in_view
from .readouts import glossary, readout
from .scenes.embedding import embedding_scene
from .scenes.map_scenes import arrow_scene, moved_scene
from .scenes.plan_scenes import Order, by_class, plan_order, plan_scene
from .solving import solve, solve_or_refuse
from .touch import draw_touchable
from .verdicts import finding, score

Solver = Callable[[Method, CloudFrame, Workbench], Work[Solution] | Refusal]

_WORDS = {
    "title": "The method's name.",
    "score": "Its error or its cost beside EMD's, with a verdict.",
    "effect": "What it does, in one sentence.",
    "formula": "Its objective, with the present values.",
    "readout": "Its other numbers.",
}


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
    is_final = is_ready and shown.keys() <= frame.solutions.keys() and not bench.awaited_solves
    if picture != "embedding" and pattern_in_view(frame, bench, picture):
        picture = "pattern"
    elif picture == "pattern":  # These points cannot bear one.
        picture = "arrows"
    frame.items |= {
        "legend": map_legend(picture, list(shown.values()), ground_of(frame, bench)),
        "plan-key": PLAN_KEY,
        "finding": finding(shown, frame, is_final=is_final, can_compare=not bench.is_recording),
        "symbols": glossary(formulas, frame.clouds),
    }
    draw_held_out(columns, frame, bench)


def _order_of(exact: Solution, frame: CloudFrame, bench: Workbench) -> Order:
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
    status = status_short_of_convergence(solution.method, solution.parameters)
    remark = (status if finished else "still refining") if fell_short(solution.converged) else ""
    order, ground = _order_of(exact, frame, bench), ground_of(frame, bench)
    frame.items |= bench.remember(
        f"{name} items",
        (solution, finished, is_by_class(frame)),
        lambda: {
            f"{name}-plan": replace(plan_scene(method.title, solution, order), remark=remark),
            f"{name}-score": score(method, solution, exact, frame, finished=finished),
            f"{name}-readout": readout(
                method, solution, frame.clouds, bench.seconds_of(work), finished
            ),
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
