"""Every generated data set with its sliders. The pages' choices and controls follow from here."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, replace

from kmeot_core import Problem, datasets
from kmeot_core.reading.cells.raw import MAX_COLUMNS

from ..engine.settings import OWN, Choice, DataChoice, Number, Values, by_name
from .clouds import LIVE_POINTS, MAX_POINTS, Clouds


@dataclass(frozen=True)
class DataSet:
    """A generated data set, whose `generate` takes the `settings` by name."""

    name: str
    title: str
    generate: Callable[..., datasets.Sample]
    settings: tuple[Number, ...]
    _: KW_ONLY
    # Adaptation offers the data sets that have classes.
    has_classes: bool = False
    # Whether each point is a picture of 8 × 8 pixels.
    is_images: bool = False
    # Whether another seed draws other distributions, and not only other points.
    is_shaped_by_seed: bool = False


# Few enough points to follow each arrow.
OPENING_SIZE = 50

COST = Choice(
    "cost",
    "Cost",
    "The price of moving a unit of mass between two points.",
    {"sqeuclidean": "squared Euclidean", "euclidean": "Euclidean", "cityblock": "cityblock"},
)
SEED = Number(
    "seed",
    "Seed",
    "Another seed draws other points.",
    default=0,
    low=0,
    high=999,
    step=1,
    whole=True,
    redraws=True,
)
# These count columns from 1. With both at 0, a file of many columns is projected.
DRAWN_COLUMNS = tuple(
    Number(
        name,
        label,
        "The column of your files to draw.",
        default=0,
        low=0,
        high=MAX_COLUMNS,
        step=1,
        whole=True,
        stays_with_data=True,
    )
    for name, label in (("x_column", "Across"), ("y_column", "Up"))
)
ANGLE = Number(
    "angle",
    "Angle",
    "Degrees by which the target is turned.",
    default=40.0,
    low=0,
    high=180,
    poles=("unturned", "upside down"),
    step=1,
)
_SIZE = Number(
    "size",
    "Points",
    "Points in each cloud.",
    default=100,
    low=5,
    high=MAX_POINTS,
    poles=("few", "many"),
    whole=True,
    live_up_to=LIVE_POINTS,
    redraws=True,
)
ROWS = replace(
    _SIZE,
    name="rows",
    label="Rows",
    help="The most rows of each file to solve on. A longer file is sampled.",
    default=LIVE_POINTS,
)
_DIMENSION = Number(
    "dimension",
    "Dimension",
    "Coordinates of each point.",
    default=2,
    low=1,
    high=datasets.MAX_DIMENSION,
    poles=("a line", "many"),
    whole=True,
    redraws=True,
)
_NOISE = Number(
    "noise",
    "Noise",
    "Standard deviation of the jitter on each point.",
    default=0.05,
    low=0,
    high=0.5,
    poles=("clean", "noisy"),
    step=0.01,
)
_IMBALANCE = Number(
    "imbalance",
    "Imbalance",
    "The first class's size over the last's.",
    default=1.0,
    low=1,
    high=8,
    poles=("equal", "unequal"),
    step=0.1,
    redraws=True,
)
_ANY_DIMENSION = (_SIZE, _DIMENSION, SEED)
_SHAPE = (_SIZE, _NOISE, SEED)
_TURNED = (_SIZE, ANGLE, _NOISE, _IMBALANCE, SEED)


_DECLARED = (
    DataSet(
        "gaussians",
        "Gaussians",
        datasets.gaussians,
        (
            *_ANY_DIMENSION,
            Number(
                "shift",
                "Shift",
                "How far the target lies from the source.",
                default=4.5,
                low=0,
                high=10,
                poles=("on top", "far away"),
                step=0.1,
            ),
            Number(
                "stretch",
                "Stretch",
                "How much the target's first axis is stretched.",
                default=2.0,
                low=0.2,
                high=5,
                poles=("squeezed", "stretched"),
            ),
            ANGLE,
        ),
    ),
    DataSet("moons", "Rotated moons", datasets.moons, _TURNED, has_classes=True),
    DataSet("slide", "Sliding square", datasets.slide, _ANY_DIMENSION),
    DataSet(
        "paper",
        "Paper's Gaussians",
        datasets.paper_gaussians,
        _ANY_DIMENSION,
        is_shaped_by_seed=True,
    ),
    DataSet("to-split", "Torn in two", datasets.gaussian_to_split, _ANY_DIMENSION),
    DataSet("to-ring", "Out to a ring", datasets.gaussian_to_ring, _ANY_DIMENSION),
    DataSet("to-modes", "Into three clumps", datasets.gaussian_to_modes, _ANY_DIMENSION),
    DataSet("circles", "Circles", datasets.circles, _TURNED, has_classes=True),
    DataSet(
        "blobs",
        "Blobs",
        datasets.blobs,
        (
            *_TURNED,
            Number(
                "classes",
                "Classes",
                "How many blobs.",
                default=3,
                low=3,
                high=6,
                poles=("few", "many"),
                step=1,
                whole=True,
                redraws=True,
            ),
        ),
        has_classes=True,
    ),
    DataSet(
        "digits",
        "Handwritten digits",
        datasets.digits,
        (
            *_SHAPE,
            ANGLE,
            Number(
                "blur",
                "Blur",
                "The width of the target's blur, in pixels.",
                default=0.0,
                low=0,
                high=2,
                poles=("sharp", "blurred"),
                step=0.05,
            ),
            Number(
                "digits",
                "Digits",
                "How many digits, from 0 up.",
                default=5,
                low=2,
                high=10,
                poles=("two", "all ten"),
                step=1,
                whole=True,
                redraws=True,
            ),
        ),
        has_classes=True,
        is_images=True,
    ),
    DataSet("bands", "Three bands", datasets.bands, (_SIZE, SEED)),
    DataSet("same-points", "The same points, moved", datasets.same_points, (_SIZE, SEED)),
    DataSet("contaminated", "Outliers in the target", datasets.contaminated, (_SIZE, SEED)),
    DataSet("modes", "Modes of unequal weight", datasets.unequal_modes, _SHAPE),
    DataSet("outliers", "Outliers", datasets.outliers, _SHAPE),
    DataSet("ring", "A blob in a circle", datasets.ring, _SHAPE),
)
DATA_SETS = {data_set.name: data_set for data_set in _DECLARED}
WITH_CLASSES = [data_set for data_set in _DECLARED if data_set.has_classes]


def shaping_names(data: str) -> tuple[str, ...]:
    """Return the names of the settings that shape a data set's points, or sample a file's rows."""
    settings = (ROWS, SEED) if data == OWN else DATA_SETS[data].settings
    return tuple(setting.name for setting in settings)


def data_settings(
    offered: Iterable[DataSet], size: int, opening: str | None = None
) -> dict[str, DataChoice | Number]:
    """Return the choice between these data sets and the visitor's files, then all their sliders.

    A page opens on the `opening` set or else the first, with `size` points.
    """
    data_sets = list(offered)
    titles = {each.name: each.title for each in data_sets} | {OWN: "Your own files"}
    choice = DataChoice(
        "data",
        "Data",
        "The source and target clouds.",
        titles,
        opening,
        upload="files",
        stand_in="moons",
        shaped_by={name: (*shaping_names(name), COST.name) for name in titles},
    )
    sliders = by_name([_SIZE, ROWS], *(each.settings for each in data_sets))
    del sliders[SEED.name]  # It goes last.
    sliders[_SIZE.name] = replace(_SIZE, default=size)
    return {choice.name: choice, **sliders, SEED.name: SEED}


def drawn_columns(values: Values, count: int) -> tuple[int, int] | None:
    """Return the two of `count` columns to draw, counted from 0, or None to let `Plane` choose.

    If only one is chosen, the other is the first of the remaining columns.
    """
    x, y = (values[each.name] - 1 if values[each.name] <= count else -1 for each in DRAWN_COLUMNS)
    if count <= 2 or max(x, y) < 0:
        return None
    if x < 0:
        return int(y == 0), y
    return x, int(x == 0) if y in (-1, x) else y


def generator_arguments(values: Values) -> dict[str, object]:
    return {name: values[name] for name in shaping_names(values["data"])}


def generated_clouds(values: Values) -> Clouds:
    sample = DATA_SETS[values["data"]].generate(**generator_arguments(values))
    problem = Problem(sample.source, sample.target, cost=values["cost"])
    true_map = sample.true_map if problem.cost == "sqeuclidean" else None
    drawn, notes = len(sample.source), []
    if drawn < values["size"]:
        notes.append(f"There are images enough for {drawn} points a side.")
    return Clouds(
        problem,
        sample.source_labels,
        sample.target_labels,
        truth=true_map(sample.source) if true_map else None,
        notes=tuple(notes),
        fresh=sample.fresh,
    )
