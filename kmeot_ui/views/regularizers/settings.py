"""The Regularizers page's settings, and which methods and sliders they put on screen."""

from ...catalog.data_sets import COST, DATA_SETS, OPENING_SIZE, data_settings
from ...catalog.kme import FORM, KME
from ...catalog.method import Method
from ...catalog.methods import METHODS, controls_of
from ...catalog.pins import AXES, FOLLOW
from ...catalog.settings import Choice, Slider, Values, by_name, symbol_of
from ...engine.frames import CloudFrame
from ..cells import METRICS
from ..columns import TRUTH
from ..touch import TOUCH_SETTINGS

COLUMNS = ("first", "second", "third", "fourth")
# Each of KME's forms is a method of its own here, so neither KME nor its form is offered.
_TITLES = {name: method.title for name, method in METHODS.items() if method is not KME}
_OR_NONE = _TITLES | {"none": "None"}
_ON_SCREEN = "shown"

METHOD_CONTROLS = by_name(controls_of(METHODS.values()))
del METHOD_CONTROLS[FORM.name]
DATA_CONTROLS = data_settings(DATA_SETS.values(), OPENING_SIZE)
_SWEPT_DATA = ("size", "dimension", "shift", "stretch", "angle", "noise")
SWEEPABLE = by_name(
    setting
    for setting in (*METHOD_CONTROLS.values(), *(DATA_CONTROLS[name] for name in _SWEPT_DATA))
    if isinstance(setting, Slider)
)
_SYMBOLS = {name: symbol_of(setting) for name, setting in SWEEPABLE.items()}

# For each sweep, the controls that go with it.
VIEW_CONTROLS = {
    "strip": [
        Choice(
            "along",
            "Vary",
            "The setting that the strips vary.",
            {"own": "each method's own"} | _SYMBOLS,
        ),
    ],
    "map": [
        Choice("mapped", "Map of", "The method to map.", {_ON_SCREEN: "the last method"} | _TITLES),
        Choice("across", "across", "The setting along the map's foot.", _SYMBOLS, "sigma"),
        Choice("up", "up", "The setting along the map's side.", _SYMBOLS, "lam"),
        Choice("metric", "showing", "The number in each cell.", METRICS),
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
        "View",
        "One setting of each method, or many at once.",
        {
            "none": "Side by side",
            "strip": "Sweep one setting",
            "map": "Map two settings",
            "curves": "Compare curves",
        },
    ),
]
SETTINGS = by_name(
    DATA_CONTROLS.values(),
    METHOD_CONTROLS.values(),
    [COST, *_CHOICES],
    [TRUTH],
    SWEEP_CONTROLS.values(),
    TOUCH_SETTINGS,
    [FOLLOW, AXES],
)


def columns_of(values: Values) -> dict[str, Method]:
    return {name: METHODS[values[name]] for name in COLUMNS if values[name] != "none"}


def mapped_method(values: Values) -> Method:
    """Until the visitor picks one, it is the last of the columns that has a slider."""
    if values["mapped"] != _ON_SCREEN:
        return METHODS[values["mapped"]]
    return sorted(columns_of(values).values(), key=lambda method: bool(method.settings))[-1]


def methods_on_screen(values: Values) -> list[Method]:
    mapped = [mapped_method(values)] if values["view"] == "map" else []
    return [*columns_of(values).values(), *mapped]


def first_slider(method: Method) -> Slider | None:
    return next((each for each in method.settings if isinstance(each, Slider)), None)


def strip_slider(method: Method, values: Values) -> Slider | None:
    return first_slider(method) if values["along"] == "own" else SWEEPABLE[values["along"]]


def offer_sweeps(frame: CloudFrame) -> None:
    """Narrow each of the sweep's menus to the options that apply."""
    values = frame.values
    of_data = [name for name in frame.active if frame.can_be_redrawn]

    def sweepable(*methods: Method) -> list[str]:
        names = [name for method in methods for name in method.active_names(values)] + of_data
        return [name for name in dict.fromkeys(names) if name in SWEEPABLE]

    if values["view"] == "strip":
        frame.offer("along", ["own", *sweepable(*columns_of(values).values())])
    if values["view"] == "map":
        method = mapped_method(values)
        frame.offer("mapped", list(dict.fromkeys([method.name, *_TITLES])))
        frame.offer("across", sweepable(method))
        frame.offer("up", [name for name in sweepable(method) if name != values["across"]])
        has_truth = frame.clouds.truth is not None
        frame.offer("metric", [name for name in METRICS if has_truth or name != "map_error"])


def swept_sliders(values: Values) -> list[Slider]:
    methods = columns_of(values).values()
    by_view: dict[str, list[Slider | None]] = {
        "strip": [strip_slider(method, values) for method in methods],
        "map": [SWEEPABLE[values["across"]], SWEEPABLE[values["up"]]],
        "curves": [first_slider(method) for method in methods],
        "none": [],
    }
    return list(filter(None, by_view[values["view"]]))
