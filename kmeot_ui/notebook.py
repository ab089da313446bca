"""The app's pictures of a solution, for notebooks."""

from dataclasses import replace
from typing import Any

import plotly.graph_objects as go

from kmeot_core import Solution, solve_emd
from kmeot_core.basics.checks import as_choice

from .catalog.clouds import Clouds
from .catalog.methods import METHODS
from .drawing.figures import figure
from .drawing.palette import PALETTES
from .two_clouds.scenes.map_scenes import arrow_scene, moved_scene
from .two_clouds.scenes.plan_scenes import plan_order, plan_scene
from .two_clouds.scenes.plane import Plane

__all__ = ["plot"]


def plot(solution: Solution, kind: str = "arrows", theme: str = "light") -> go.Figure:
    """`kind` is "arrows", "moved" or "plan". Above two dimensions the points are projected."""
    as_choice(kind, "kind", ("arrows", "moved", "plan"))
    palette, problem = PALETTES[as_choice(theme, "theme", PALETTES)], solution.problem
    clouds = Clouds(problem, axis_names=list(map(str, problem.columns or ())))
    plane = Plane.of(clouds)
    title = METHODS[solution.method].title if solution.method in METHODS else solution.method
    if kind == "plan":
        scene = plan_scene(title, solution, plan_order(solve_emd(problem), plane))
    else:
        draw = arrow_scene if kind == "arrows" else moved_scene
        scene = draw(title, solution, clouds, plane, with_truth=False)
    drawn = figure(replace(scene, remark="" if solution.converged else "not converged"), None)
    drawn["data"] = [trace for trace in drawn["data"] if trace["x"]]
    drawn["layout"] |= {"paper_bgcolor": "paper", "plot_bgcolor": "paper", "font": {"color": "ink"}}
    return go.Figure(_coloured(drawn, palette))


def _coloured(value: Any, palette: dict[str, Any], key: str = "") -> Any:
    """With the palette's colour for each name, as the browser does it for the app."""
    if isinstance(value, dict):
        return {name: _coloured(member, palette, name) for name, member in value.items()}
    if key in ("data", "annotations"):
        return [_coloured(member, palette) for member in value]
    if key == "colorscale":
        return palette["ramps"][value]
    if not key.endswith("color"):
        return value
    name, _, opacity = value.partition("/")
    red, green, blue = bytes.fromhex(palette["named"][name][1:])
    return f"rgba({red}, {green}, {blue}, {opacity or 1})"
