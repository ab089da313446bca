"""The app's pictures of a solution, as Plotly figures."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from kmeot_core import Solution, solve_emd
from kmeot_core.basics.checks import as_choice
from kmeot_core.solution import fell_short

from ..catalog.clouds import Clouds
from ..catalog.methods import METHODS, status_short_of_convergence
from ..drawing.figures import figure
from ..drawing.palette import FIRST_PLACE, PALETTES, coloured
from ..two_clouds.scenes.map_scenes import Ground, arrow_scene, moved_scene
from ..two_clouds.scenes.plan_scenes import plan_order, plan_scene
from ..two_clouds.scenes.plane import Plane


def plot(solution: Solution, kind: str = "arrows", theme: str = "light") -> go.Figure:
    """Draw a solution as a Plotly figure, as the app shows it.

    Above two dimensions the points are projected onto their first two principal components. The
    title says so if the solver did not converge.

    Parameters
    ----------
    solution : Solution
        The result of a solver, such as `solve_emd` or `solve_kme`.
    kind : {"arrows", "moved", "plan"}, default "arrows"
        "arrows" draws the barycentric map, as an arrow from each source point. "moved" draws the
        moved source points over the target. "plan" draws the coupling as a heatmap with its
        marginals, and solves EMD to order its rows and columns.
    theme : {"light", "dark"}, default "light"
        The colours of the figure.

    Returns
    -------
    plotly.graph_objects.Figure
        The figure, which a notebook shows if it is a cell's last value.

    Raises
    ------
    InputError
        If `kind` or `theme` is unknown, or if the problem has only a cost matrix and `kind` is
        not "plan".

    Examples
    --------
    >>> from kmeot_core import Problem, solve_emd
    >>> from kmeot_ui.notebook import plot
    >>> solution = solve_emd(Problem([[0, 0], [1, 0]], [[0, 2], [1, 3]]))
    >>> figure = plot(solution, "moved")
    >>> figure.layout.title.text
    'EMD: the moved points'
    >>> [(trace.name, trace.y) for trace in figure.data]
    [('target', (2.0, 3.0)), ('moved source', (2.0, 3.0))]
    """
    as_choice(kind, "kind", ("arrows", "moved", "plan"))
    as_choice(theme, "theme", PALETTES)
    problem = solution.problem
    clouds = Clouds(problem, axis_names=list(map(str, problem.columns or [""])))
    plane = Plane.of(clouds)
    title = METHODS[solution.method].title if solution.method in METHODS else solution.method
    if kind == "plan":
        scene = plan_scene(title, solution, plan_order(solve_emd(problem), plane))
    else:
        draw = arrow_scene if kind == "arrows" else moved_scene
        scene = draw(title, solution, Ground(plane, np.full(len(plane.source), FIRST_PLACE + 2)))
    status = status_short_of_convergence(solution.method, solution.parameters)
    drawn = figure(replace(scene, remark=status if fell_short(solution.converged) else ""), None)
    drawn["data"] = [trace for trace in drawn["data"] if trace["x"]]
    drawn["layout"] |= {"paper_bgcolor": "paper", "plot_bgcolor": "paper", "font": {"color": "ink"}}
    return go.Figure(coloured(drawn, theme))
