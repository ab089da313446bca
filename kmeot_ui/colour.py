"""The Colour page's frame: one photograph in another's colours."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from kmeot_core import Problem, Solution
from kmeot_core.checks import Array

from .clouds import OWN, Clouds
from .frames import Frame, Page
from .methods import EMD, KME, SINKHORN, Method
from .photos import CREDIT, Photograph, sample_photograph
from .plan_scenes import readout
from .plane import Plane
from .scene import Item, Legend, Sentence
from .settings import LIVE_POINTS, QUICK_FORM, SETTINGS, Choice, Number
from .solving import solve
from .workbench import Workbench

_SAMPLES = {"temple": ("china", "flower"), "flower": ("flower", "china")}


def _start(values: dict[str, Any], bench: Workbench) -> Frame:
    lacks_photos = values["photos"] == OWN and bench.photos is None
    if lacks_photos:
        values["photos"] = "temple"
    pair = bench.photos if values["photos"] == OWN else None
    source, target = pair or map(sample_photograph, _SAMPLES[values["photos"]])

    def sampled() -> tuple[Clouds, Plane]:
        random = np.random.default_rng(values["seed"])
        problem = Problem(
            source.sample(values["pixels"], random), target.sample(values["pixels"], random)
        )
        clouds = Clouds(problem, None, None, axis_names=["red", "green", "blue"])
        return clouds, Plane.of(clouds)

    key = source, target, values["pixels"], values["seed"]
    frame = Frame(
        values, *bench.remember("pixels", key, sampled), results={"photos": (source, target)}
    )
    if lacks_photos:
        frame.corrections["photos"] = values["photos"]
        frame.notices.append(
            "Load two photographs with “Your photos” first. A link cannot carry them."
        )
    return frame


def _colour_map(method: Method, solution: Solution) -> Callable[[Array], Array]:
    if method.maps_new_points:
        return solution.transform
    return lambda colours: solution.transported[KDTree(solution.problem.source).query(colours)[1]]


def _draw(frame: Frame, bench: Workbench) -> None:
    source, target = frame.results["photos"]
    frame.items |= bench.remember(
        "photos",
        (source, target),
        lambda: {
            "source": source.small.scene("Source"),
            "target": target.small.scene("Target: the colours to take"),
        },
    )
    frame.items["credit"] = Sentence("" if frame.values["photos"] == OWN else CREDIT)
    frame.items["legend"] = Legend(())
    for method in (EMD, SINKHORN, KME):
        _draw_result(method, source, frame, bench)


def _draw_result(method: Method, source: Photograph, frame: Frame, bench: Workbench) -> None:
    job, names = solve(method, frame, bench), (f"{method.name}-photo", f"{method.name}-readout")
    frame.items |= dict.fromkeys(names)
    if (solution := job.result or job.draft) is None:
        return
    move = _colour_map(method, solution)
    title = (
        method.title
        if method.maps_new_points
        else f"{method.title}, by each pixel's nearest sample"
    )

    def items() -> dict[str, Item]:
        numbers = readout(solution, frame.clouds, job.seconds, job.result is not None)
        return {names[0]: source.small.recoloured(move).scene(title), names[1]: numbers}

    frame.items |= bench.remember(f"{method.name} photo", solution, items)
    frame.downloads[f"{method.name}.png"] = lambda: source.recoloured(move).encoded("PNG")


COLOUR = Page(
    "colour",
    {name: SETTINGS[name] for name in ("sigma", "lam", "nu", "epsilon", "seed")}
    | {
        "form": QUICK_FORM,
        "photos": Choice(
            "photos",
            "Photos",
            "The source, and whose colours it takes.",
            {"temple": "temple ← flower", "flower": "flower ← temple", OWN: "your own"},
        ),
        "pixels": Number(
            "pixels",
            "Pixels",
            "Sampled from each photograph to fit the map.",
            200,
            20,
            LIVE_POINTS,
            10,
            whole=True,
        ),
    },
    _draw,
    start=_start,
)
