"""The Colour page's frame: one photograph in another's colours."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from kmeot_core import Problem
from kmeot_core.assessment import move_anyhow

from ...catalog.clouds import LIVE_POINTS, Clouds
from ...catalog.data_sets import SEED
from ...catalog.kme import KME, LAM, NU, QUICK_FORM, SIGMA
from ...catalog.method import Method
from ...catalog.methods import EMD, EPSILON, SINKHORN
from ...catalog.photos import CREDIT, PhotoPair, sample_photograph
from ...drawing.items import Item, Sentence
from ...drawing.scene import Scene
from ...engine.page import Exports, Page
from ...engine.panels import Panel, Picture, Words
from ...engine.settings import OWN, DataChoice, Number, Setting, Values, by_name
from ...engine.workbench import Upload, Workbench
from ...two_clouds.exports.csv_tables import method_settings, solution_files
from ...two_clouds.exports.python_script import transport_script
from ...two_clouds.frame import CloudFrame
from ...two_clouds.readouts import readout
from ...two_clouds.scenes.plane import Plane
from ...two_clouds.solving import solve
from .quality import NOT_YET_SCORED, Quality, finding
from .scenes import cloud_scene, photo_scene, rough_photo_scene, with_arrows

COLUMNS = (EMD, KME, SINKHORN)
_FIRST_PAIR = "temple"
_SAMPLES = {"temple": ("china", "flower"), "flower": ("flower", "china")}
_PAIRS = {"temple": "Recolour the temple", "flower": "Recolour the flower", OWN: "Your own photos"}


@dataclass(eq=False)
class ColourFrame(CloudFrame):
    photos: PhotoPair


@cache
def _sample_pair(name: str) -> PhotoPair:
    return PhotoPair(*map(sample_photograph, _SAMPLES[name]))


def photos_on_screen(values: Values, upload: Upload | None) -> PhotoPair:
    chosen = values.get("photos", _FIRST_PAIR)
    if chosen == OWN and isinstance(upload, PhotoPair):
        return upload
    return _sample_pair(_FIRST_PAIR if chosen == OWN else chosen)


def _start(values: dict[str, Any], bench: Workbench) -> ColourFrame:
    chosen, pixels = values["photos"], values["pixels"]
    photos = bench.uploaded(PhotoPair) if chosen == OWN else _sample_pair(chosen)

    def sampled() -> tuple[Clouds, Plane]:
        random = np.random.default_rng(values["seed"])
        source, target = (each.sample(pixels, random) for each in (photos.source, photos.target))
        clouds = Clouds(Problem(source, target), axis_names=["red", "green", "blue"])
        return clouds, Plane.of(clouds)

    clouds, plane = bench.remember("pixels", (photos, pixels, values["seed"]), sampled)
    return ColourFrame(values, clouds, plane, photos, shaping=("photos", "pixels", "seed"))


def _inputs(frame: ColourFrame) -> dict[str, Item]:
    source, target = frame.photos.source, frame.photos.target
    return {
        "source": photo_scene("The source photograph", source.small, "It is to be recoloured."),
        "target": photo_scene("The target photograph", target.small, "A photograph."),
        "credit": Sentence(CREDIT if source.is_sample or target.is_sample else ""),
    }


def _draw(frame: ColourFrame, bench: Workbench) -> None:
    frame.items |= bench.remember("photos", frame.photos, partial(_inputs, frame))
    clouds = bench.remember("cloud scene", frame.clouds, partial(cloud_scene, frame))
    frame.items["clouds"] = clouds
    frame.items["finding"] = finding(None)
    qualities: dict[str, Quality] = {}
    for method in (EMD, SINKHORN, KME):  # The slowest goes last, so it delays no other.
        frame.settings_of[method.name] = method.setting_names
        frame.items[f"{method.name}-title"] = Sentence(method.subtitle, lead=method.title)
        if quality := _draw_result(method, clouds, frame, bench):
            qualities[method.title] = quality
            if exact := qualities.get(EMD.title):
                frame.items[f"{method.name}-score"] = quality.score(exact)
    if len(qualities) == len(COLUMNS):
        frame.items["finding"] = finding(qualities)
        frame.tables["quality"] = partial(_quality_records, qualities, frame)


def _quality_records(qualities: dict[str, Quality], frame: ColourFrame) -> Iterator[Values]:
    for method in COLUMNS:
        settings = method_settings(method.name, frame)
        yield {"method": method.name, **asdict(qualities[method.title]), **settings}


def _draw_result(
    method: Method, clouds: Scene, frame: ColourFrame, bench: Workbench
) -> Quality | None:
    """Draw one method's result, and return its quality once that is measured.

    A drag shows the photograph in fewer colours. Its quality is measured only at rest.
    """
    name, title, photos = method.name, method.title, frame.photos
    frame.items |= dict.fromkeys(
        f"{name}-{part}" for part in ("photo", "cloud", "score", "readout")
    )
    work = solve(method, frame, bench)
    if (solution := work.result or work.draft) is None:
        return None
    how = "" if method.maps_new_points else ", by each pixel's nearest sample"

    recolour = partial(photos.source.small.recoloured, partial(move_anyhow, solution))
    fine = bench.at_rest(f"{name} recoloured", solution, recolour)

    def photo() -> Scene:
        if fine is None:
            return rough_photo_scene(title + how, photos, solution)
        return photo_scene(title + how, fine)

    cloud = partial(with_arrows, clouds, title, solution, frame)
    frame.items[f"{name}-photo"] = bench.remember(f"{name} photo", (solution, fine), photo)
    frame.items[f"{name}-cloud"] = bench.remember(f"{name} cloud", solution, cloud)
    frame.items[f"{name}-score"] = NOT_YET_SCORED
    if bench.shows(f"{name}-readout"):
        seconds, is_finished = bench.seconds_of(work), work.result is not None
        numbers = partial(readout, method, solution, frame.clouds, seconds, is_finished)
        frame.items[f"{name}-readout"] = bench.remember(f"{name} readout", solution, numbers)
    if work.result is None or fine is None:
        return None
    measure = partial(Quality.of, fine, photos.target.small, converged=bool(solution.converged))
    return bench.at_rest(f"{name} quality", solution, measure)


def _exports(frame: ColourFrame) -> Exports:
    def full_size(method: Method) -> bytes:
        move = partial(move_anyhow, frame.solutions[method.name])
        return frame.photos.source.recoloured(move).encoded("PNG")

    pictures = {f"{method.name}.png": partial(full_size, method) for method in COLUMNS}
    return Exports(transport_script(frame), {**pictures, **solution_files(frame)})


_DATA_SETTINGS: list[Setting] = [
    DataChoice(
        "photos",
        "Photos",
        "The source, and whose colours it takes.",
        _PAIRS,
        upload="photos",
        stand_in=_FIRST_PAIR,
        shaped_by=dict.fromkeys(_PAIRS, ("pixels", "seed")),
    ),
    Number(
        "pixels",
        "Pixels",
        "Sampled from each photograph to fit the map.",
        default=200,
        low=20,
        high=LIVE_POINTS,
        poles=("few", "many"),
        step=10,
        whole=True,
    ),
    # The other pages' seed draws points, and has nothing to do with these pixels.
    replace(SEED, stays_with_data=True),
]


def _panels_of(column: str) -> list[Panel]:
    return [
        Picture(f"{column}-photo", "The recoloured photograph."),
        Picture(f"{column}-cloud", "Where the method moves each colour."),
        Words(f"{column}-title", "The method's name."),
        Words(f"{column}-score", "Its mismatch and its grain, beside EMD's."),
        Words(f"{column}-readout", "Its other numbers."),
    ]


COLOUR = Page(
    "colour",
    settings=by_name([SIGMA, LAM, NU, EPSILON, QUICK_FORM], _DATA_SETTINGS),
    panels=[
        Picture("source", "The photograph to recolour."),
        Picture("target", "The photograph whose colours it takes."),
        Picture("clouds", "The colours of both, as points."),
        *(panel for method in COLUMNS for panel in _panels_of(method.name)),
        Words("finding", "Which method comes closest, and which has the least grain."),
        Words("credit", "Who took the sample photographs."),
    ],
    start=_start,
    draw=_draw,
    exports=_exports,
)
