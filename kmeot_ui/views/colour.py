"""The Colour page's frame: one photograph in another's colours."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from kmeot_core import Problem, Solution
from kmeot_core.basics.checks import Array

from ..catalog.clouds import Clouds
from ..catalog.data_sets import SEED
from ..catalog.kme import KME, LAM, NU, QUICK_FORM, SIGMA
from ..catalog.method import Method
from ..catalog.methods import EMD, EPSILON, SINKHORN
from ..catalog.photos import CREDIT, Photograph, PhotoPair, sample_photograph
from ..catalog.pins import FOLLOW
from ..catalog.settings import LIVE_POINTS, OWN, DataChoice, Number, Setting, by_name
from ..drawing.plan_scenes import readout
from ..drawing.plane import Plane
from ..drawing.scene import Item, Photo, Scene, Sentence
from ..engine.frames import CloudFrame
from ..engine.page import Exports, Page
from ..engine.panels import Picture, Words
from ..engine.solving import solve
from ..engine.workbench import Workbench
from ..exports.csv_tables import solution_files
from ..exports.python_script import transport_script

COLUMNS = (EMD, KME, SINKHORN)
_SAMPLES = {"temple": ("china", "flower"), "flower": ("flower", "china")}
_PAIRS = {"temple": "temple ← flower", "flower": "flower ← temple", OWN: "your own"}


@dataclass(eq=False)
class ColourFrame(CloudFrame):
    photos: PhotoPair


@cache
def _sample_pair(name: str) -> PhotoPair:
    return PhotoPair(*map(sample_photograph, _SAMPLES[name]))


def _start(values: dict[str, Any], bench: Workbench) -> ColourFrame:
    chosen, pixels = values["photos"], values["pixels"]
    photos = bench.uploaded(PhotoPair) if chosen == OWN else _sample_pair(chosen)

    def sampled() -> tuple[Clouds, Plane]:
        random = np.random.default_rng(values["seed"])
        problem = Problem(
            photos.source.sample(pixels, random), photos.target.sample(pixels, random)
        )
        clouds = Clouds(problem, axis_names=["red", "green", "blue"])
        return clouds, Plane.of(clouds)

    clouds, plane = bench.remember("pixels", (photos, pixels, values["seed"]), sampled)
    return ColourFrame(values, clouds, plane, photos)


def _colour_map(method: Method, solution: Solution) -> Callable[[Array], Array]:
    if method.maps_new_points:
        return solution.transform
    return lambda colours: solution.transported[KDTree(solution.problem.source).query(colours)[1]]


def _scene(title: str, photograph: Photograph) -> Scene:
    extent = 0, photograph.image.width, 0, photograph.image.height
    url = "data:image/jpeg;base64," + b64encode(photograph.encoded("JPEG")).decode()
    return Scene(title, extent, [Photo(url, extent)])


def _draw(frame: ColourFrame, bench: Workbench) -> None:
    photos = frame.photos
    frame.items |= bench.remember(
        "photos",
        photos,
        lambda: {
            "source": _scene("Source", photos.source.small),
            "target": _scene("Target: the colours to take", photos.target.small),
        },
    )
    frame.items["credit"] = Sentence("" if frame.values["photos"] == OWN else CREDIT)
    for method in (EMD, SINKHORN, KME):  # The slowest is last, to hold up no other.
        _draw_result(method, frame, bench)


def _draw_result(method: Method, frame: ColourFrame, bench: Workbench) -> None:
    picture, numbers = f"{method.name}-photo", f"{method.name}-readout"
    frame.items |= {picture: None, numbers: None}
    work = solve(method, frame, bench)
    if (solution := work.result or work.draft) is None:
        return
    title = method.title
    if not method.maps_new_points:
        title += ", by each pixel's nearest sample"

    def items() -> dict[str, Item]:
        recoloured = frame.photos.source.small.recoloured(_colour_map(method, solution))
        return {
            picture: _scene(title, recoloured),
            numbers: readout(solution, frame.clouds, work.seconds, work.result is not None),
        }

    frame.items |= bench.remember(f"{method.name} photo", solution, items)


def _exports(frame: ColourFrame) -> Exports:
    def full_size(method: Method) -> bytes:
        move = _colour_map(method, frame.solutions[method.name])
        return frame.photos.source.recoloured(move).encoded("PNG")

    pictures = {f"{method.name}.png": partial(full_size, method) for method in COLUMNS}
    return Exports(transport_script(frame), {**pictures, **solution_files(frame)})


METHOD_CONTROLS: dict[str, Setting] = by_name([SIGMA, LAM, NU, EPSILON, QUICK_FORM])
DATA_CONTROLS: dict[str, Setting] = by_name(
    [
        DataChoice(
            "photos",
            "Photos",
            "The source, and whose colours it takes.",
            _PAIRS,
            upload="photos",
            stand_in="temple",
            shaped_by=dict.fromkeys(_PAIRS, ("pixels", "seed")),
        ),
        Number(
            "pixels",
            "Pixels",
            "Sampled from each photograph to fit the map.",
            default=200,
            low=20,
            high=LIVE_POINTS,
            step=10,
            whole=True,
        ),
        # The other pages' seed draws points, and has nothing to do with these pixels.
        replace(SEED, stays_with_data=True),
    ]
)
COLOUR = Page(
    "colour",
    settings=by_name(METHOD_CONTROLS.values(), DATA_CONTROLS.values(), [FOLLOW]),
    panels=[
        Picture("source"),
        Picture("target"),
        *(Picture(f"{method.name}-photo") for method in COLUMNS),
        *(Words(f"{method.name}-readout") for method in COLUMNS),
        Words("credit"),
    ],
    start=_start,
    draw=_draw,
    exports=_exports,
)
