"""The Distances page's frame, settings and exports."""

from dataclasses import replace
from typing import Any

from ...catalog.clouds import Clouds
from ...catalog.kme import SIGMA
from ...catalog.methods import EPSILON
from ...engine.page import Exports, Page
from ...engine.panels import Words
from ...engine.settings import Choice, DataChoice, Number, Scaled, Values, by_name
from ...engine.views import Views
from ...engine.workbench import Workbench
from ...exports.csv_text import as_file
from ...two_clouds.exports.csv_tables import with_settings
from ...two_clouds.frame import CloudFrame
from ...two_clouds.scenes.plane import Plane
from . import apart, between, flow, samples
from .gauges import GAUGES
from .pairs import PAIRS, WIDEST_GAP, problem_at

VIEWS = Views(
    "study",
    "What changes: the gap, the source's points, the size of two samples, or ε.",
    {"apart": apart.VIEW, "flow": flow.VIEW, "samples": samples.VIEW, "between": between.VIEW},
)
_LEGENDS = {
    "apart": apart.LEGEND,
    "flow": flow.LEGEND,
    "samples": samples.LEGEND,
    "between": between.LEGEND,
}
_SETTINGS: list[Choice | Number | Scaled] = [
    DataChoice(
        "clouds", "Clouds", "The two clouds' shapes.", PAIRS, shaped_by=dict.fromkeys(PAIRS, ())
    ),
    VIEWS.choice,
    Number(
        "gap",
        "Gap",
        "How far apart the two clouds' centres are.",
        default=1.25,
        low=0,
        high=WIDEST_GAP,
        step=0.05,
        poles=("on top", "far apart"),
        plays=True,
    ),
    Number(
        "flow_time",
        "Time",
        "The share of its steps that each flow has taken. Each runs at its own speed.",
        default=1,
        low=0,
        high=1,
        step=0.01,
        poles=("start", "end"),
        plays=True,
    ),
    # Every cloud here has a radius of about 1, so the defaults need not follow the data.
    replace(
        SIGMA,
        help="How widely MMD and KL smooth each point.",
        from_data=lambda clouds: 0.5,
        low=-0.7,
        high=0.8,
    ),
    replace(
        EPSILON,
        help="How much Sinkhorn blurs its plans.",
        from_data=lambda clouds: 1.0,
        low=-2,
        high=2,
    ),
]


def _gap(values: Values) -> float:
    return flow.GAP if values["study"] == "flow" else values["gap"]


def _start(values: dict[str, Any], bench: Workbench) -> CloudFrame:
    key = values["clouds"], _gap(values)
    clouds = bench.remember("clouds", key, lambda: Clouds(problem_at(*key)))
    return CloudFrame(values, clouds, Plane.of(clouds), shaping=("clouds",))


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    frame.settings_of = {"mmd": ["sigma"], "sinkhorn": ["epsilon"]}
    frame.items["legend"] = _LEGENDS[frame.values["study"]]
    VIEWS.draw(frame, bench)


def _exports(frame: CloudFrame) -> Exports:
    values, problem = frame.values, frame.clouds.problem
    settings = {"gap": _gap(values), "sigma": values["sigma"], "epsilon": values["epsilon"]}
    records = []
    for name, gauge in GAUGES.items():
        value, pull = gauge.read(problem, *gauge.arguments(values))
        net = apart.towards_the_target(pull)
        records.append({"distance": name, "value": value, "pull_towards_target": net, **settings})
    files = {"distances.csv": as_file(with_settings, records, frame)}
    return replace(VIEWS.exports(frame), files=files)


DISTANCES = Page(
    "distances",
    settings=by_name(_SETTINGS),
    panels=[
        *VIEWS.panels,
        Words("legend", "The key to the view that study names."),
    ],
    start=_start,
    draw=_draw,
    exports=_exports,
    view_choice=VIEWS.name,
)
