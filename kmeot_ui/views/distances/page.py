"""The Distances page's frame, settings and exports."""

from dataclasses import replace
from typing import Any

from ...catalog.clouds import Clouds
from ...catalog.kme import SIGMA
from ...catalog.methods import EPSILON
from ...engine.page import Exports, Page
from ...engine.panels import Panel, Picture, Words
from ...engine.settings import Choice, DataChoice, Number, Scaled, by_name
from ...engine.workbench import Workbench
from ...exports.csv_text import as_file
from ...two_clouds.exports.csv_tables import with_settings
from ...two_clouds.exports.python_script import points_on_screen
from ...two_clouds.frame import CloudFrame
from ...two_clouds.scenes.plane import Plane
from . import apart, between, samples
from .gauges import GAUGES
from .pairs import PAIRS, WIDEST_GAP, problem_at

_LEGENDS = {"apart": apart.LEGEND, "samples": samples.LEGEND, "between": between.LEGEND}
_SLIDERS = {
    "apart": ["gap", "sigma", "epsilon"],
    "samples": ["sigma", "epsilon"],
    "between": ["gap", "epsilon"],
}
_SETTINGS: list[Choice | Number | Scaled] = [
    DataChoice(
        "clouds", "Clouds", "The two clouds' shapes.", PAIRS, shaped_by=dict.fromkeys(PAIRS, ())
    ),
    Choice(
        "study",
        "View",
        "What changes: the gap, the size of two samples, or ε.",
        {
            "apart": "As the clouds part",
            "samples": "From samples",
            "between": "Sinkhorn between the two",
        },
    ),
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
_APART: list[Panel] = [
    Picture("clouds", "The two clouds, smoothed. Dragging changes the gap."),
    Picture("curves", "Every distance against the gap."),
    *(Picture(f"{name}-pull", "That distance, and its pull on each point.") for name in GAUGES),
    *(Words(f"{name}-note", "Its pull on the whole cloud, and its meaning.") for name in GAUGES),
    Words("finding", "Whether MMD still sees the gap."),
]
_SAMPLES: list[Panel] = [
    *(Picture(f"{name}-rate", "That distance between two samples, by size.") for name in GAUGES),
    Words("gains", "By how much more points lower each of those estimates."),
    Words("gains-title", "The title of that table."),
    Words("samples-finding", "MMD's rate beside W₂'s."),
]
_BETWEEN: list[Panel] = [
    *(
        Picture(f"between-{cost}", f"The Sinkhorn divergence along ε, if a trip costs {words}.")
        for cost, words in between.COSTS.items()
    ),
    Words("between-finding", "What its two ends are."),
]


def _start(values: dict[str, Any], bench: Workbench) -> CloudFrame:
    key = values["clouds"], values["gap"]
    clouds = bench.remember("clouds", key, lambda: Clouds(problem_at(*key)))
    return CloudFrame(values, clouds, Plane.of(clouds), shaping=("clouds",))


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    study = frame.values["study"]

    def is_wanted(view: str, panels: list[Panel]) -> bool:
        if bench.on_screen is None:
            return study == view and frame.with_sweeps
        return bench.shows(*(panel.name for panel in panels))

    frame.active += _SLIDERS[study]
    frame.settings_of = {"mmd": ["sigma"], "sinkhorn": ["epsilon"]}
    frame.items["legend"] = _LEGENDS[study]
    if is_wanted("apart", _APART):
        apart.draw_apart(frame, bench)
    if is_wanted("samples", _SAMPLES):
        samples.draw_samples(frame, bench)
    if is_wanted("between", _BETWEEN):
        between.draw_between(frame, bench)


def _exports(frame: CloudFrame) -> Exports:
    values, problem = frame.values, frame.clouds.problem
    lines = [
        "import numpy as np",
        "from kmeot_core import Problem, mmd, sinkhorn_divergence, wasserstein",
        "",
        *points_on_screen(problem),
        'print("wasserstein", wasserstein(problem))',
        f'print("sinkhorn", sinkhorn_divergence(problem, epsilon={values["epsilon"]!r}) ** 0.5)',
        f'print("mmd", mmd(problem, sigma={values["sigma"]!r}))',
    ]
    settings = {name: values[name] for name in ("gap", "sigma", "epsilon")}
    records = []
    for name, gauge in GAUGES.items():
        value, pull = gauge.read(problem, apart.setting_of(gauge, values))
        net = apart.towards_the_target(pull)
        records.append({"distance": name, "value": value, "pull_towards_target": net, **settings})
    files = {"distances.csv": as_file(with_settings, records, frame)}
    return Exports("\n".join([*lines, ""]), files)


DISTANCES = Page(
    "distances",
    settings=by_name(_SETTINGS),
    panels=[
        *_APART,
        *_SAMPLES,
        *_BETWEEN,
        Words("legend", "The key to the view that study names."),
    ],
    start=_start,
    draw=_draw,
    exports=_exports,
)
