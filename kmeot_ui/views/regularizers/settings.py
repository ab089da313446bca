"""The Regularizers page's settings, and which methods and sliders they put on screen."""

from collections.abc import Iterable, Mapping

from ...catalog.data_sets import COST, DATA_SETS, DRAWN_COLUMNS, OPENING_SIZE, data_settings
from ...catalog.kme import FORM, KME
from ...catalog.learners import CLASSIFIER
from ...catalog.method import Method
from ...catalog.methods import METHODS, by_keyword, controls_of
from ...engine.settings import Choice, Setting, Slider, Values, by_name, symbol_of
from ...engine.workbench import Workbench
from ...two_clouds.cells import METRICS
from ...two_clouds.frame import CloudFrame
from ...two_clouds.looks import LOOKS
from ...two_clouds.measures import MEASURES, measures_for, why_not_measured
from ...two_clouds.touch import TOUCH_SETTINGS
from .gallery import GALLERY, SMOOTHING, TILES

COLUMNS = ("first", "second", "third", "fourth")
_ON_SCREEN = "shown"
DATA_CONTROLS = data_settings(DATA_SETS.values(), OPENING_SIZE, opening="bands")
_SWEPT_DATA = ("size", "dimension", "shift", "stretch", "angle", "noise")

_SCORE = Choice(
    "score",
    "Judge by",
    "The number by which the settings are compared.",
    {name: METRICS[name] for name in ("map_error", "transport_cost", *MEASURES)},
)
# For each view, the controls that go with it.
VIEW_CONTROLS = {
    "strip": ["along", "score"],
    "map": ["mapped", "across", "up", "metric"],
    "curves": ["score"],
    "compare": [],
    "gallery": [],
    "none": [],
}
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


def first_slider(method: Method) -> Slider | None:
    return next((each for each in method.settings if isinstance(each, Slider)), None)


class Lineup:
    """The methods that the page offers, which are the built-in ones and the user's `own`."""

    def __init__(self, own: Iterable[Method] = ()) -> None:
        self.own = {method.name: method for method in own}
        self.methods = METHODS | self.own
        # Each of KME's forms is a method of its own here, so neither KME nor its form is offered.
        self._titles = {name: each.title for name, each in self.methods.items() if each is not KME}
        self.controls = by_name(controls_of(self.own.values()), controls_of(METHODS.values()))
        del self.controls[FORM.name]
        # A sweep names a setting by its keyword, so that each method can vary its own of that name.
        self._sweepable = {
            name: setting
            for name, setting in (by_keyword(self.methods.values()) | DATA_CONTROLS).items()
            if isinstance(setting, Slider) and (name in _SWEPT_DATA or name not in DATA_CONTROLS)
        }

    def settings(self) -> Mapping[str, Setting]:
        titles, or_none = self._titles, self._titles | {"none": "None"}
        symbols = {name: symbol_of(setting) for name, setting in self._sweepable.items()}
        columns = [
            Choice("first", "First method", "", titles, "emd"),
            Choice("second", "Second method", "", titles, "sinkhorn"),
            Choice("third", "Third method", "", or_none, "quadratic"),
            Choice("fourth", "Fourth method", "", or_none, "kme-full"),
        ]
        along, mapped = (
            {"own": "each one's own"} | symbols,
            {_ON_SCREEN: "the last method"} | titles,
        )
        sweeps = [
            Choice("along", "Vary", "The setting that the strips vary.", along),
            _SCORE,
            Choice("mapped", "Map of", "The method to map.", mapped),
            Choice("across", "across", "The setting along the map's foot.", symbols, "sigma"),
            Choice("up", "up", "The setting along the map's side.", symbols, "lam"),
            Choice("metric", "showing", "The number in each cell.", METRICS),
        ]
        return by_name(
            DATA_CONTROLS.values(),
            self.controls.values(),
            [COST, CLASSIFIER, *columns, _VIEW, TILES],
            [SMOOTHING],
            LOOKS,
            DRAWN_COLUMNS,
            sweeps,
            TOUCH_SETTINGS,
        )

    def columns(self, values: Values) -> dict[str, Method]:
        return {name: self.methods[values[name]] for name in COLUMNS if values[name] != "none"}

    def mapped(self, values: Values) -> Method:
        """Return the method to map: the visitor's pick, or else the last column's with a slider."""
        if values["mapped"] != _ON_SCREEN:
            return self.methods[values["mapped"]]
        return sorted(self.columns(values).values(), key=lambda method: bool(method.settings))[-1]

    def on_screen(self, values: Values, bench: Workbench) -> dict[str, Method]:
        """Return each column's method. A lesson's gallery has no place for the user's own."""
        if values["view"] == "gallery":
            own = self.own.items()
            return GALLERY | {name: each for name, each in own if bench.shows(f"{name}-arrows")}
        mapped = {"mapped": self.mapped(values)} if values["view"] == "map" else {}
        return self.columns(values) | mapped

    def strip_slider(self, method: Method, values: Values) -> Slider | None:
        along = values["along"]
        return first_slider(method) if along == "own" else self.slider_named(along, method)

    def slider_named(self, keyword: str, method: Method) -> Slider:
        own = method.by_keyword.get(keyword)
        return own if isinstance(own, Slider) else self._sweepable[keyword]

    def offer_sweeps(self, frame: CloudFrame) -> None:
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
            return [name for name in dict.fromkeys(names + of_data) if name in self._sweepable]

        def measurable(names: Iterable[str]) -> list[str]:
            held_out = [] if why_not_measured(frame.clouds) else measures_for(frame.clouds)
            applies = {name: name in held_out for name in MEASURES} | {"map_error": has_truth}
            return [name for name in names if applies.get(name, True)]

        frame.offer("view", [name for name in _VIEW.options if name != "compare" or not has_truth])
        if values["view"] in ("strip", "curves"):
            frame.offer(_SCORE.name, measurable(_SCORE.options))
        if values["view"] == "strip":
            frame.offer("along", ["own", *sweepable(*self.columns(values).values())])
        if values["view"] == "map":
            method = self.mapped(values)
            frame.offer("mapped", list(dict.fromkeys([method.name, *self._titles])))
            frame.offer("across", sweepable(method))
            frame.offer("up", [name for name in sweepable(method) if name != values["across"]])
            frame.offer("metric", measurable(METRICS))

    def swept_sliders(self, values: Values) -> list[Slider]:
        methods, mapped = self.columns(values).values(), self.mapped(values)
        by_view: dict[str, list[Slider | None]] = {
            "strip": [self.strip_slider(method, values) for method in methods],
            "map": [self.slider_named(values[side], mapped) for side in ("across", "up")],
            "curves": [first_slider(method) for method in methods],
        }
        return list(filter(None, by_view.get(values["view"], [])))
