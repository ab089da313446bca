"""The Adaptation page's settings and results."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array, Indices

from ...catalog.clouds import MAX_CLASSES
from ...catalog.data_sets import COST, DRAWN_COLUMNS, WITH_CLASSES, data_settings
from ...catalog.hot_da import HOT_SETTINGS
from ...catalog.kme import KME, QUICK_FORM
from ...catalog.learners import CLASSIFIER, LEARNERS, learners_of
from ...catalog.method import Method
from ...catalog.methods import EMD, METHODS, SINKHORN, controls_of
from ...engine.settings import Choice, Number, Switch, Values, by_name
from ...two_clouds.frame import CloudFrame
from ...two_clouds.looks import PATTERN
from ...two_clouds.touch import TOUCH_SETTINGS
from .scoring import Classification

RIVALS = (EMD, SINKHORN, KME)
_SWITCHES = (
    Switch("graph", "Show the neighbour graph", "The clusters are cut out of this graph."),
    Switch(
        "embedding",
        "Show the spectral embedding",
        "Draw the points where the clustering sees them.",
    ),
    Switch(
        "curve",
        "Work out the curve",
        "Score every method at every angle, over several seeds.",
        default=True,
    ),
)
CELL = Number(
    "cell",
    "Cell",
    "The cell of the costs whose transport is shown, counted along the rows. 0 is the first match.",
    default=0,
    low=0,
    high=MAX_CLASSES**2,
    step=1,
    whole=True,
    stays_with_data=True,
)
_STEP = Choice(
    "step",
    "Step",
    "The part of HOT-DA to look at.",
    {
        "match": "Cluster and match",
        "move": "Move",
        "classify": "Classify",
        "angles": "Every angle",
        "clusterings": "Other clusterings",
        "flows": "Class flows",
    },
)
_OTHERS = {name: method for name, method in METHODS.items() if method not in RIVALS}
EXTRA = Choice(
    "extra",
    "Also score",
    "One more method to compare with.",
    {"none": "nothing else"} | {name: method.title for name, method in _OTHERS.items()},
)
DATA_CONTROLS = data_settings(WITH_CLASSES, size=100)
HOT_CONTROLS = by_name(HOT_SETTINGS.values(), [CLASSIFIER])
RIVAL_CONTROLS = by_name(controls_of(METHODS.values())) | {QUICK_FORM.name: QUICK_FORM}
SETTINGS = by_name(
    DATA_CONTROLS.values(),
    HOT_CONTROLS.values(),
    RIVAL_CONTROLS.values(),
    [COST, EXTRA, _STEP],
    [CELL],
    [learner.switch for learner in LEARNERS],
    DRAWN_COLUMNS,
    _SWITCHES,
    [PATTERN],
    TOUCH_SETTINGS,
)


def adapter_names(own: Iterable[Method]) -> list[str]:
    """Return the name of every adapter that can be scored, in the order of their pictures."""
    rivals = [*(method.name for method in RIVALS), EXTRA.name, *(method.name for method in own)]
    return ["none", *rivals, *(learner.name for learner in LEARNERS), "hot"]


def switch_for(own: Method) -> Switch:
    return Switch(f"score_{own.name}", f"Score {own.title}", own.effect or "Your own method.")


def rivals_of(values: Values, own: Iterable[Method] = ()) -> dict[str, Method]:
    """Return HOT-DA's rivals, by the name under which each has its panel and its score."""
    extra = {} if values[EXTRA.name] == "none" else {EXTRA.name: METHODS[values[EXTRA.name]]}
    scored = {method.name: method for method in own if values[switch_for(method).name]}
    return {method.name: method for method in RIVALS} | extra | scored


@dataclass(eq=False)
class AdaptationFrame(CloudFrame):
    # The target's clusters, as each way of clustering finds them.
    clusters: dict[str, Indices] = field(default_factory=dict)
    hot: Adaptation | None = None
    # Each adapter's score.
    scores: dict[str, Classification] = field(default_factory=dict)
    # For each finished seed, accuracies by angle and adapter.
    curve: list[Array] = field(default_factory=list)

    @property
    def own_methods(self) -> list[Method]:
        return [method for method in self.methods.values() if method.owner]

    @property
    def rivals(self) -> dict[str, Method]:
        return rivals_of(self.values, self.own_methods)

    @property
    def adapters(self) -> dict[str, str]:
        """The title of every adapter that is scored, by its name."""
        rivals = {name: method.title for name, method in self.rivals.items()}
        learners = {learner.name: learner.title for learner in learners_of(self.values)}
        return {"none": "No adaptation", **rivals, **learners, "hot": "HOT-DA"}

    @property
    def other_titles(self) -> list[str]:
        return ["HOT-DA", *(learner.title for learner in learners_of(self.values))]

    @property
    def is_images(self) -> bool:
        return self.data_set is not None and self.data_set.is_images

    def class_coupling(self, plan: Array, clusters: Indices) -> Array:
        """Return the mass that a plan sends from each class (a row) to each cluster."""
        member = np.eye(len(self.clouds.classes.names))
        return member[self.clouds.classes.codes].T @ plan @ member[clusters]
