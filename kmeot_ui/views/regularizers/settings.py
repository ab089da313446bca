"""The Regularizers page's settings, and which methods and sliders they put on screen."""

from collections.abc import Iterable

from ...catalog.data_sets import COST, DATA_SETS, DRAWN_COLUMNS, OPENING_SIZE, data_settings
from ...catalog.kme import FORM, KME
from ...catalog.learners import CLASSIFIER
from ...catalog.method import Method
from ...catalog.methods import METHODS, by_keyword, controls_of
from ...engine.settings import Choice, Slider, Values, by_name, symbol_of
from ...two_clouds.cells import METRICS
from ...two_clouds.frame import CloudFrame
from ...two_clouds.looks import LOOKS
from ...two_clouds.measures import MEASURES, measures_for, why_not_measured
from ...two_clouds.touch import TOUCH_SETTINGS
from .gallery import GALLERY, SMOOTHING, TILES

COLUMNS = ("first", "second", "third", "fourth")
# Each of KME's forms is a method of its own here, so neither KME nor its form is offered.
_TITLES = {name: method.title for name, method in METHODS.items() if method is not KME}
_OR_NONE = _TITLES | {"none": "None"}
_ON_SCREEN = "shown"

METHOD_CONTROLS = by_name(controls_of(METHODS.values()))
del METHOD_CONTROLS[FORM.name]
DATA_CONTROLS = data_settings(DATA_SETS.values(), OPENING_SIZE, opening="bands")
_SWEPT_DATA = ("size", "dimension", "shift", "stretch", "angle", "noise")
# A sweep names a setting by its keyword, so that each method can vary its own of that name.
SWEEPABLE = {
    name: setting
    for name, setting in (by_keyword(METHODS.values()) | DATA_CONTROLS).items()
    if isinstance(setting, Slider) and (name in _SWEPT_DATA or name not in DATA_CONTROLS)
}
_SYMBOLS = {name: symbol_of(setting) for name, setting in SWEEPABLE.items()}

_SCORE = Choice(
    "score",
    "Judge by",
    "The number by which the settings are compared.",
    {name: METRICS[name] for name in ("map_error", "transport_cost", *MEASURES)},
)
# For each sweep, the controls that go with it.
VIEW_CONTROLS = {
    "strip": [
        Choice(
            "along",
            "Vary",
            "The setting that the strips vary.",
            {"own": "each one's own"} | _SYMBOLS,
        ),
        _SCORE,
    ],
    "map": [
        Choice("mapped", "Map of", "The method to map.", {_ON_SCREEN: "the last method"} | _TITLES),
        Choice("across", "across", "The setting along the map's foot.", _SYMBOLS, "sigma"),
        Choice("up", "up", "The setting along the map's side.", _SYMBOLS, "lam"),
        Choice("metric", "showing", "The number in each cell.", METRICS),
    ],
    "curves": [_SCORE],
    "compare": [],
    "gallery": [],
    "none": [],
}
SWEEP_CONTROLS = by_name(*VIEW_CONTROLS.values())
_CHOICES = [
    Choice("first", "First method", "", _TITLES, "emd"),
    Choice("second", "Second method", "", _TITLES, "sinkhorn"),
    Choice("third", "Third method", "", _OR_NONE, "quadratic"),
    Choice("fourth", "Fourth method", "", _OR_NONE, "kme-full"),
]
_VIEW = Choice(
    "view",
    "View",
    "One setting of each method, or many at once.",
    {
        "gallery": "Gallery",
        "none": "Side by side",
        "strip": "Sweep one setting",
        "map": "Map two settings",
        "curves": "Compare curves",
        "compare": "Compare on my data",
    },
)
SETTINGS = by_name(
    DATA_CONTROLS.values(),
    METHOD_CONTROLS.values(),
    [COST, CLASSIFIER, *_CHOICES, _VIEW, TILES],
    [SMOOTHING],
    LOOKS,
    DRAWN_COLUMNS,
    SWEEP_CONTROLS.values(),
    TOUCH_SETTINGS,
)


def columns_of(values: Values) -> dict[str, Method]:
    return {name: METHODS[values[name]] for name in COLUMNS if values[name] != "none"}


def mapped_method(values: Values) -> Method:
    """Return the method to map: the visitor's pick, or else the last column's with a slider."""
    if values["mapped"] != _ON_SCREEN:
        return METHODS[values["mapped"]]
    return sorted(columns_of(values).values(), key=lambda method: bool(method.settings))[-1]


def columns_on_screen(values: Values) -> dict[str, Method]:
    if values["view"] == "gallery":
        return GALLERY
    mapped = {"mapped": mapped_method(values)} if values["view"] == "map" else {}
    return columns_of(values) | mapped


def first_slider(method: Method) -> Slider | None:
    return next((each for each in method.settings if isinstance(each, Slider)), None)


def strip_slider(method: Method, values: Values) -> Slider | None:
    along = values["along"]
    return first_slider(method) if along == "own" else slider_named(along, method)


def slider_named(keyword: str, method: Method) -> Slider:
    own = method.by_keyword.get(keyword)
    return own if isinstance(own, Slider) else SWEEPABLE[keyword]


def offer_sweeps(frame: CloudFrame) -> None:
    """Narrow each of the sweep's menus to the options that apply."""
    values, has_truth = frame.values, frame.clouds.truth is not None
    of_data = [name for name in frame.active if frame.can_be_redrawn]

    def sweepable(*methods: Method) -> list[str]:
        names = [
            keyword
            for method in methods
            for keyword, setting in method.by_keyword.items()
            if setting.name in method.active_names(values)
        ]
        return [name for name in dict.fromkeys(names + of_data) if name in SWEEPABLE]

    def measurable(names: Iterable[str]) -> list[str]:
        held_out = [] if why_not_measured(frame.clouds) else measures_for(frame.clouds)
        applies = {name: name in held_out for name in MEASURES} | {"map_error": has_truth}
        return [name for name in names if applies.get(name, True)]

    frame.offer("view", [name for name in _VIEW.options if name != "compare" or not has_truth])
    if values["view"] in ("strip", "curves"):
        frame.offer(_SCORE.name, measurable(_SCORE.options))
    if values["view"] == "strip":
        frame.offer("along", ["own", *sweepable(*columns_of(values).values())])
    if values["view"] == "map":
        method = mapped_method(values)
        frame.offer("mapped", list(dict.fromkeys([method.name, *_TITLES])))
        frame.offer("across", sweepable(method))
        frame.offer("up", [name for name in sweepable(method) if name != values["across"]])
        frame.offer("metric", measurable(METRICS))


def swept_sliders(values: Values) -> list[Slider]:
    methods = columns_of(values).values()
    by_view: dict[str, list[Slider | None]] = {
        "strip": [strip_slider(method, values) for method in methods],
        "map": [slider_named(values[side], mapped_method(values)) for side in ("across", "up")],
        "curves": [first_slider(method) for method in methods],
    }
    return list(filter(None, by_view.get(values["view"], [])))
