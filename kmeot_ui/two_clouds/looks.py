"""How the pictures of two clouds look: their settings, and the parts that all methods share."""

from functools import partial

from ..catalog.data_sets import generator_arguments
from ..drawing.palette import class_colours
from ..drawing.scene import Raster
from ..engine.settings import Switch
from ..engine.workbench import Workbench
from .frame import CloudFrame
from .scenes.densities import density_layers
from .scenes.map_scenes import Ground
from .scenes.pattern import Pattern

TRUTH = Switch("truth", "True map", "Draw where each point should go.")
PATTERN = Switch(
    "grid",
    "Warp a pattern",
    "Lay a dartboard on the source, and let each map carry it along.",
)
BY_CLASS = Switch(
    "by_class",
    "By class",
    "Order the plans by class, so that mass on a wrong class shows as a block.",
    default=True,
)
LOOKS = TRUTH, PATTERN, BY_CLASS


def pattern_in_view(frame: CloudFrame, bench: Workbench, picture: str = "") -> Pattern | None:
    """Return the pattern, if this picture or the switch asks for it and the points can bear it."""
    is_wanted = picture == "pattern" or frame.values[PATTERN.name]
    return bench.call("pattern", Pattern.on, frame.plane) if is_wanted else None


def is_by_class(frame: CloudFrame) -> bool:
    return frame.values.get(BY_CLASS.name, False) and frame.clouds.has_few_classes


def looks_that_apply(frame: CloudFrame) -> list[str]:
    applies = {
        TRUTH: frame.clouds.truth is not None,
        PATTERN: len(frame.plane.axes) == 2,
        BY_CLASS: frame.clouds.has_few_classes,
    }
    return [switch.name for switch in LOOKS if applies[switch]]


def _densities(frame: CloudFrame, bench: Workbench) -> tuple[list[Raster], str]:
    """Return the shading of generated points in a plane, and a name for it."""
    if (
        (data_set := frame.data_set) is None
        or not frame.can_be_redrawn
        or len(frame.plane.axes) != 2
    ):
        return [], ""
    of_the_draw = {"size"} if data_set.is_shaped_by_seed else {"size", "seed"}
    given = generator_arguments(frame.values).items()
    arguments = {name: value for name, value in given if name not in of_the_draw}
    layers = bench.call("densities", density_layers, data_set, arguments)
    return layers, f"{data_set.name} {arguments}"


def _ground(frame: CloudFrame, bench: Workbench) -> Ground:
    clouds, plane = frame.clouds, frame.plane
    by_place = plane.colours_at(plane.source)
    return Ground(
        plane,
        class_colours(clouds.classes.codes) if is_by_class(frame) else by_place,
        *_densities(frame, bench),
        None if clouds.truth is None else plane.project(clouds.truth),
        frame.values.get(TRUTH.name, False),
    )


def ground_of(frame: CloudFrame, bench: Workbench) -> Ground:
    key = frame.plane, frame.values.get(TRUTH.name), is_by_class(frame)
    return bench.remember("ground", key, partial(_ground, frame, bench))
