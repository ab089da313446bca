"""The gallery: five regularizers beside EMD, each set so that it smooths as much as the others."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from kmeot_core import InputError, Solution
from kmeot_core.solution import fell_short

from ...catalog.data_sets import DATA_SETS, OPENING_SIZE, SEED
from ...catalog.method import Method
from ...catalog.methods import METHODS
from ...drawing.items import Refusal, Score, Sentence, Suggestion
from ...drawing.numerals import short
from ...engine.panels import Panel, Words
from ...engine.settings import Choice, Number, Slider, Values, symbol_of
from ...engine.work import Work
from ...engine.workbench import Workbench
from ...two_clouds.columns import draw_columns, panels_of
from ...two_clouds.frame import CloudFrame
from ...two_clouds.solving import refusal_of, solve_or_refuse, unless_slow
from ...two_clouds.verdicts import NOTABLY_MISPLACED, misplaced, wrong_class_share
from .matching import want_at_spread

SMOOTHING = Number(
    "smoothing",
    "Smoothing, in targets per source",
    "Each method is tuned until a source point shares its mass among so many targets.",
    default=8,
    low=2,
    high=24,
    step=2,
    whole=True,
)
TILES = Choice(
    "tiles",
    "Picture",
    "What the gallery draws of each map.",
    {"arrows": "Arrows", "pattern": "Pattern"},
)
# Up to this size the slider's other stops are solved in idle time, so that a drag finds them ready.
_MOST_SOLVED_AHEAD = 100
# If a method misses the wanted spread by more than this share, its card gives the actual spread.
_NOTABLY_OFF = 0.05


@dataclass(frozen=True)
class Showcase:
    """What a method is for, and the data on which it shows that."""

    purpose: str
    data: str
    label: str
    picture: str = "arrows"
    changes: Values = field(default_factory=dict)

    @property
    def values(self) -> Values:
        """The settings that load that data. The seed is left out: the claim holds for any seed."""
        settings = (each for each in DATA_SETS[self.data].settings if each is not SEED)
        usual = {each.name: each.default for each in settings} | {"size": OPENING_SIZE}
        return {"data": self.data, TILES.name: self.picture, **usual, **self.changes}


SHOWCASES = {
    "emd": Showcase("For data without noise.", "same-points", "exact data", "pattern"),
    "sinkhorn": Showcase("For noisy samples.", "slide", "a noisy square", "pattern"),
    "quadratic": Showcase(
        "For sparse plans, in any dimension.",
        "gaussians",
        "ten dimensions",
        changes={"dimension": 10},
    ),
    "kme-separable": Showcase("For maps that bend.", "to-ring", "a ring", "pattern"),
    "unbalanced": Showcase("For data with outliers.", "contaminated", "outliers", "pattern"),
    "group-lasso": Showcase("For labelled classes.", "bands", "three classes"),
}
GALLERY = {name: METHODS[name] for name in SHOWCASES}


def gallery_panels(names: Iterable[str]) -> Iterator[Panel]:
    for name in names:
        yield from panels_of(name)
        yield Words(f"{name}-purpose", 'What it is for. Its panels need view = "gallery".')


def _at_equal_smoothing(
    method: Method, frame: CloudFrame, bench: Workbench
) -> Work[Solution] | Refusal:
    if method.active_smoother(frame.values) is None:
        return solve_or_refuse(method, frame, bench)
    if refusal := refusal_of(method, frame.clouds, frame.values):
        return Refusal(refusal.message)
    try:
        found = want_at_spread(method, frame.values[SMOOTHING.name], frame, bench.solves)
    except InputError as error:
        return Refusal(str(error), tone="warning")
    if found is None:
        return unless_slow(method, Work(), bench)
    frame.own_values[method.name], frame.solutions[method.name] = found
    # The runner hands out a new copy of a result, which would have every picture drawn again.
    key = frame.clouds, method.arguments(frame.values_of(method.name))
    return bench.remember(f"{method.name} at equal smoothing", key, lambda: Work(found[1]))


def _solve_ahead(frame: CloudFrame, bench: Workbench) -> None:
    stops = range(int(SMOOTHING.low), int(SMOOTHING.high) + 1, int(SMOOTHING.step or 1))
    for stop in sorted(stops, key=lambda stop: abs(stop - frame.values[SMOOTHING.name])):
        for name in frame.own_values:
            with suppress(InputError):
                want_at_spread(frame.methods[name], stop, frame, bench.extras)


def _in_brief(name: str, frame: CloudFrame) -> Sentence:
    """Say what a method's error does not tell, and at which settings it was solved."""
    solution, own, facts = frame.solutions[name], frame.own_values.get(name, {}), []
    if (astray := wrong_class_share(solution.plan, frame.clouds)) is not None:
        facts.append(f"{astray:.0%} in a wrong class")
    if (unmoved := misplaced(solution)) >= NOTABLY_MISPLACED:
        facts.append(f"{unmoved:.0%} not moved")
    if own and abs(solution.spread / frame.values[SMOOTHING.name] - 1) > _NOTABLY_OFF:
        facts.append(f"{solution.spread:.1f} targets")
    tuned = (each for each in frame.methods[name].settings if isinstance(each, Slider))
    settings = ", ".join(
        f"{symbol_of(each)} = {short(own[each.name])}" for each in tuned if each.name in own
    )
    return Sentence(settings, lead=" · ".join(facts))


def _purpose(method: Method, frame: CloudFrame, bench: Workbench) -> Suggestion:
    if (showcase := SHOWCASES.get(method.name)) is None:
        return Suggestion(method.effect or "Your own method.", "", {}, is_taken=False)
    loads = {} if bench.is_recording else showcase.values
    is_loaded = showcase.values.items() <= frame.values.items()
    return Suggestion(showcase.purpose, f"Try {showcase.label}", dict(loads), is_loaded)


def draw_gallery(cards: Mapping[str, Method], frame: CloudFrame, bench: Workbench) -> None:
    values = frame.values
    for name, method in cards.items():
        tuned = {each.name for each in (method.smoother, method.smooths_too) if each}
        frame.active += [each for each in method.active_names(values) if each not in tuned]
        frame.items[f"{name}-purpose"] = _purpose(method, frame, bench)
    picture = values[TILES.name] if len(frame.plane.axes) <= 2 else "moved"
    draw_columns(cards, frame, bench, picture, _at_equal_smoothing)
    for name in frame.solutions.keys() & cards.keys():
        score = frame.items[f"{name}-score"]
        if isinstance(score, Score) and not fell_short(frame.solutions[name].converged):
            frame.items[f"{name}-score"] = replace(score, verdict=_in_brief(name, frame))
    is_idle = bench.on_screen is not None and bench.progress is None and not bench.is_recording
    if is_idle and frame.clouds.size <= _MOST_SOLVED_AHEAD:
        _solve_ahead(frame, bench)
