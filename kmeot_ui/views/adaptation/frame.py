"""The Adaptation page's settings and results."""

from dataclasses import dataclass, field

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array, Indices

from ...catalog.data_sets import COST, WITH_CLASSES, data_settings
from ...catalog.hot_da import HOT_SETTINGS
from ...catalog.kme import QUICK_FORM
from ...catalog.methods import controls_of
from ...catalog.pins import FOLLOW
from ...catalog.settings import Choice, Switch, by_name
from ...engine.frames import CloudFrame
from ..touch import TOUCH_SETTINGS
from .scoring import RIVALS, Classification

_CLASSIFIER = Choice(
    "classifier",
    "Classifier",
    "Fitted on the moved source points.",
    {"svm": "RBF SVM", "1nn": "1-NN"},
)
_SWITCHES = (
    Switch("graph", "graph", "Draw the neighbour graph."),
    Switch("embedding", "embedding", "Draw the points where the spectral methods see them."),
    Switch(
        "curve", "curve", "Score every method at every angle, over several seeds.", default=True
    ),
)
DATA_CONTROLS = data_settings(WITH_CLASSES)
HOT_CONTROLS = by_name(HOT_SETTINGS.values(), [_CLASSIFIER])
RIVAL_CONTROLS = by_name(controls_of(RIVALS), [COST]) | {QUICK_FORM.name: QUICK_FORM}
SETTINGS = by_name(
    DATA_CONTROLS.values(),
    HOT_CONTROLS.values(),
    RIVAL_CONTROLS.values(),
    _SWITCHES,
    TOUCH_SETTINGS,
    [FOLLOW],
)


@dataclass(eq=False)
class AdaptationFrame(CloudFrame):
    # The target's clusters, as each way of clustering finds them.
    clusters: dict[str, Indices] = field(default_factory=dict)
    hot: Adaptation | None = None
    # By adapter.
    scores: dict[str, Classification] = field(default_factory=dict)
    # For each finished seed, accuracies by angle and adapter.
    curve: list[Array] = field(default_factory=list)
