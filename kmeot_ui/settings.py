"""Every setting, declared once. Controls, URL parameters and validation all come from here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

from kmeot_core import InputError
from kmeot_core.clustering import default_neighbours
from kmeot_core.datasets import MAX_DIMENSION
from kmeot_core.kme import FORMS, default_penalty, default_sigma
from kmeot_core.mapping import default_map_width
from kmeot_core.regularized import default_eta, default_gamma
from kmeot_core.sinkhorn import default_epsilon
from kmeot_core.unbalanced import default_tau

from .version_one import could_hold

if TYPE_CHECKING:
    from .clouds import Clouds

Values = Mapping[str, Any]

LIVE_POINTS = 300
MAX_POINTS = 1000
# A number box reaches this many times past either end of a slider whose range follows the data.
_REACH = 100


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    help: str
    options: Mapping[str, str]
    preferred: str | None = None

    @property
    def default(self) -> str:
        return self.preferred or next(iter(self.options))

    def parse(self, given: object) -> str:
        if isinstance(given, str) and given.strip().lower() in self.options:
            return given.strip().lower()
        raise InputError(f"one of {', '.join(self.options)}")


@dataclass(frozen=True)
class Number:
    """Without a `step`, the slider is logarithmic."""

    name: str
    label: str
    help: str
    default: float
    low: float
    high: float
    step: float | None = None
    whole: bool = False
    # Above this value a drag solves only on release.
    live_up_to: float | None = None

    def parse(self, given: object) -> float:
        number, whole = _number(given), self.whole
        if not self.low <= number <= self.high or (whole and number % 1):
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{kind} from {self.low:g} to {self.high:g}")
        return int(number) if whole else number


@dataclass(frozen=True)
class Scaled:
    """A number in the papers' units whose default comes from the data (None until it is set).

    The slider runs from 10**low to 10**high times that default. One that `follows` another
    setting takes that one's value until it is set itself.
    """

    name: str
    symbol: str
    label: str
    help: str
    from_data: Callable[["Clouds"], float]
    low: float
    high: float
    or_zero: bool = False
    whole: bool = False
    follows: str | None = None
    default = None

    def parse(self, given: object) -> float | None:
        if given is None or given == "auto":
            return None
        number = _number(given)
        if self.whole:
            if not 1 <= number <= MAX_POINTS or number % 1:
                raise InputError(f"a whole number from 1 to {MAX_POINTS}")
            return int(number)
        if not (0 < number < math.inf or (self.or_zero and number == 0)):
            raise InputError("0 or a positive number" if self.or_zero else "a positive number")
        return number

    def automatic(self, clouds: "Clouds") -> float:
        """Rounded, so that the number on screen is the number used."""
        value = self.from_data(clouds)
        return value if self.whole else float(f"{value:.3g}")

    def check(self, value: float, automatic: float, clouds: "Clouds") -> None:
        low, high = automatic * 10**self.low / _REACH, automatic * 10**self.high * _REACH
        if value and not (low <= value <= high or could_hold(self.name, value, clouds.problem)):
            raise InputError(f"a number from {low:.2g} to {high:.2g} for these points")


@dataclass(frozen=True)
class Switch:
    name: str
    label: str
    help: str
    default: bool = False

    def parse(self, given: object) -> bool:
        word = str(given).strip().lower()
        if word not in ("true", "1", "false", "0"):
            raise InputError("true or false")
        return word in ("true", "1")


class Setting(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def default(self) -> object: ...

    def parse(self, given: object) -> object:
        """Raises an InputError that says what is wanted."""


def _number(given: object) -> float:
    try:
        return float(str(given).replace(",", "."))
    except ValueError:
        return math.nan


def complaint(setting: Setting, given: object, wanted: InputError) -> str:
    return f"{setting.name} = “{str(given)[:30]}” is not {wanted}, so it is back at its default."


def parse_values(
    given: Values, settings: Mapping[str, Setting]
) -> tuple[dict[str, Any], list[str]]:
    """The usable values among those given, and a notice for each of the others."""
    values, notices = {}, []
    for name, setting in settings.items():
        if name in given:
            try:
                values[name] = setting.parse(given[name])
            except InputError as wanted:
                notices.append(complaint(setting, given[name], wanted))
    return values, notices


_FORM = Choice(
    "form",
    "KME form",
    "full is the paper's estimator (8); simplified (9) drops its smoothness constraints; "
    "separable is smooth and quick.",
    {form: form for form in FORMS},
)
# For pages that solve too much, or too large, for `full`.
QUICK_FORM = replace(_FORM, preferred="separable")
_DECLARED: list[Setting] = [
    Scaled("sigma", "σ", "kernel width", "How far a point's influence reaches.",
           lambda clouds: default_sigma(clouds.problem), -0.9, 1.5),
    Scaled("lam", "λ", "marginal penalty", "The price of missing the clouds' densities.",
           lambda clouds: default_penalty(clouds.problem), -4.8, 1.6, or_zero=True),
    Scaled("nu", "ν", "covariance penalty", "A second price. It copies λ until you set it.",
           lambda clouds: default_penalty(clouds.problem), -4.8, 1.6, or_zero=True,
           follows="lam"),
    Scaled("epsilon", "ε", "entropy", "How much Sinkhorn blurs its plan.",
           lambda clouds: default_epsilon(clouds.problem), -1.8, 3),
    _FORM,
    Choice("cost", "Cost", "The price of moving a unit of mass between two points.",
           {"sqeuclidean": "squared Euclidean", "euclidean": "Euclidean",
            "cityblock": "cityblock"}),
    Number("size", "Points", "Points in each cloud.",
           100, 5, MAX_POINTS, whole=True, live_up_to=LIVE_POINTS),
    Number("rows", "Rows", "The most rows of each file to solve on. A longer file is sampled.",
           LIVE_POINTS, 5, MAX_POINTS, whole=True, live_up_to=LIVE_POINTS),
    Number("dimension", "Dimension", "Coordinates of each point.",
           2, 1, MAX_DIMENSION, whole=True),
    Number("angle", "Angle", "Degrees by which the target is turned.", 40.0, 0, 180, 1),
    Number("shift", "Shift", "How far the target lies from the source.", 2.5, 0, 10, 0.1),
    Number("stretch", "Stretch", "How much the target's first axis is stretched.", 2.0, 0.2, 5),
    Number("noise", "Noise", "Standard deviation of the jitter on each point.", 0.05, 0, 0.5, 0.01),
    Number("seed", "Seed", "Another seed draws other points.", 0, 0, 999, 1, whole=True),
    Number("imbalance", "Imbalance", "The first class's size over the last's.", 1.0, 1, 8, 0.1),
    Number("classes", "Classes", "How many blobs.", 3, 3, 6, 1, whole=True),
    Number("digits", "Digits", "How many digits, from 0 up.", 5, 2, 10, 1, whole=True),
    Number("blur", "Blur", "The width of the target's blur, in pixels.", 0.0, 0, 2, 0.05),
    Scaled("epsilon_outer", "ε", "matching entropy", "How soft the class-to-cluster plan Γ is.",
           lambda clouds: default_epsilon(clouds.problem), -2, 2.5),
    Scaled("epsilon_inner", "ε′", "inner entropy", "How much each class blurs as it moves.",
           lambda clouds: default_epsilon(clouds.problem), -2, 2.5),
    Scaled("neighbours", "", "Neighbours", "Edges from each target in the graph.",
           lambda clouds: default_neighbours(clouds.problem.target, len(clouds.classes.names)),
           -0.8, 1, whole=True),
    Choice("atom_weights", "Clusters", "Let the clusters take any size, as the paper does, or hold "
           "them to the source's class shares.",
           {"free": "any size", "source": "sized as classes"}),
    Choice("class_weights", "Weights", "What each class and cluster weighs in the matching.",
           {"size": "by size", "uniform": "uniform"}),
    Choice("matching", "Matching", "With argmax, two classes can pick one cluster.",
           {"argmax": "argmax", "one-to-one": "one-to-one"}),
    Choice("classifier", "Classifier", "Fitted on the moved source points.",
           {"svm": "RBF SVM", "1nn": "1-NN"}),
    Switch("graph", "graph", "Draw the neighbour graph."),
    Switch("embedding", "embedding", "Draw the points where the spectral methods see them."),
    Switch("curve", "curve", "Score every method at every angle, over several seeds.", True),
    Switch("grid", "warped grid", "Show where the out-of-sample map takes a square grid."),
    Choice("background", "Behind", "Mass moves where c(x, y) − f(x) − g(y) is least. A witness "
           "shows where KME's plan has too much mass or too little.",
           {"none": "nothing", "f": "source potential f", "g": "target potential g",
            "source-witness": "source's MMD witness", "target-witness": "target's MMD witness"}),
    Scaled("gamma", "γ", "quadratic weight", "How much the plan spreads.",
           lambda clouds: default_gamma(clouds.problem), -2.5, 2),
    Scaled("tau", "τ", "marginal price", "The price of creating or destroying mass.",
           lambda clouds: default_tau(clouds.problem), -2, 1),
    Scaled("eta", "η", "class penalty", "The price of mixing classes at a target.",
           lambda clouds: default_eta(clouds.problem), -2, 1.5, or_zero=True),
    Number("mass", "Mass", "The share of the mass that moves.", 0.8, 0.05, 1, 0.01),
    Number("steps", "Steps", "Odd steps fit the rows, even ones the columns.",
           1, 1, 60, 1, whole=True),
    Choice("kernel", "Kernels", "Gaussian on both sides, on the source alone, or on neither.",
           {"gaussian": "continuous", "semi-discrete": "semi-discrete", "delta": "discrete"}),
    Number("delta", "Radius Δ", "How far the conditional maps' marginals may stray.",
           0.05, 0, 0.5, 0.005),
    Number("theta", "Radius ϑ", "How far the plan may stray from the conditional maps.",
           0.0, 0, 0.2, 0.002),
    Number("zeta", "Radius ζ", "How far the plan's marginals may stray.", 0.05, 0, 0.5, 0.005),
    Number("mu", "Weight μ", "Of the transport cost, against the map's fit.", 1.0, 0.001, 10),
    Number("ridge", "Ridge", "How simple the fitted map must be.", 0.01, 0.001, 10),
    Scaled("width", "w", "map's kernel width", "How smooth OTKer's map is.",
           lambda clouds: default_map_width(clouds.problem), -1, 1),
]  # fmt: skip
SETTINGS = {setting.name: setting for setting in _DECLARED}
