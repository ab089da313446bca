"""The Regularizers page's settings, and which methods and sliders they put on screen."""

from ...catalog.data_sets import COST, DATA_SETS, data_settings
from ...catalog.kme import FORM, KME
from ...catalog.method import Method
from ...catalog.methods import METHODS, controls_of
from ...catalog.pins import AXES, FOLLOW
from ...catalog.settings import Choice, Slider, Values, by_name
from ..touch import TOUCH_SETTINGS
from .sweep_cells import METRICS, symbol

COLUMNS = ("first", "second", "third", "fourth")
# Each of KME's forms is a method of its own here, so neither KME nor its form is offered.
_TITLES = {name: method.title for name, method in METHODS.items() if method is not KME}
_OR_NONE = _TITLES | {"none": "None"}

METHOD_CONTROLS = by_name(controls_of(METHODS.values()))
del METHOD_CONTROLS[FORM.name]
DATA_CONTROLS = data_settings(DATA_SETS.values())
_SWEPT_DATA = ("size", "dimension", "shift", "stretch", "angle", "noise")
SWEEPABLE = by_name(
    setting
    for setting in (*METHOD_CONTROLS.values(), *(DATA_CONTROLS[name] for name in _SWEPT_DATA))
    if isinstance(setting, Slider)
)
_SYMBOLS = {name: symbol(setting) for name, setting in SWEEPABLE.items()}

# For each sweep, the controls that go with it.
VIEW_CONTROLS = {
    "strip": [
        Choice(
            "along",
            "along",
            "The setting that the strips vary.",
            {"own": "each method's own"} | _SYMBOLS,
        ),
    ],
    "map": [
        Choice("mapped", "of", "The method to map.", _TITLES, "kme-full"),
        Choice("across", "across", "The setting along the map's foot.", _SYMBOLS, "sigma"),
        Choice("up", "up", "The setting along the map's side.", _SYMBOLS, "lam"),
        Choice(
            "metric", "showing", "Lower is lighter on the light theme, darker on the dark.", METRICS
        ),
    ],
    "curves": [],
    "none": [],
}
SWEEP_CONTROLS = by_name(*VIEW_CONTROLS.values())
_CHOICES = [
    Choice("first", "First method", "", _TITLES, "emd"),
    Choice("second", "Second method", "", _TITLES, "sinkhorn"),
    Choice("third", "Third method", "", _OR_NONE, "quadratic"),
    Choice("fourth", "Fourth method", "", _OR_NONE, "kme-full"),
    Choice(
        "view",
        "Sweep",
        "Many settings at once.",
        {
            "strip": "a strip of values",
            "map": "a map of two settings",
            "curves": "at equal smoothing",
            "none": "none",
        },
    ),
]
SETTINGS = by_name(
    DATA_CONTROLS.values(),
    METHOD_CONTROLS.values(),
    [COST, *_CHOICES],
    SWEEP_CONTROLS.values(),
    TOUCH_SETTINGS,
    [FOLLOW, AXES],
)


def columns_of(values: Values) -> dict[str, Method]:
    return {name: METHODS[values[name]] for name in COLUMNS if values[name] != "none"}


def methods_on_screen(values: Values) -> list[Method]:
    mapped = [METHODS[values["mapped"]]] if values["view"] == "map" else []
    return [*columns_of(values).values(), *mapped]


def first_slider(method: Method) -> Slider | None:
    return next((each for each in method.settings if isinstance(each, Slider)), None)


def strip_slider(method: Method, values: Values) -> Slider | None:
    return first_slider(method) if values["along"] == "own" else SWEEPABLE[values["along"]]


def swept_sliders(values: Values) -> list[Slider]:
    methods = columns_of(values).values()
    by_view: dict[str, list[Slider | None]] = {
        "strip": [strip_slider(method, values) for method in methods],
        "map": [SWEEPABLE[values["across"]], SWEEPABLE[values["up"]]],
        "curves": [first_slider(method) for method in methods],
        "none": [],
    }
    return list(filter(None, by_view[values["view"]]))
