"""The keys to the marks on the pictures of two clouds."""

from collections.abc import Iterator

from kmeot_core import Solution

from ..drawing.items import Key, Legend
from ..drawing.palette import FIRST_PLACE, PLAN_DECADES
from .scenes.map_scenes import Ground
from .verdicts import NOTABLY_MISPLACED, misplaced

PLAN_KEY = Legend(
    (Key(f"plan: {100 / 10**PLAN_DECADES:g}–100% of a point's mass", "plan", "ramp"),)
)
_TARGET, _BEYOND = Key("target", "target"), Key("beyond the edge", "ink", "beyond")
_EMBEDDING_KEYS = (
    Key("Shading: a cloud's mass smoothed over σ, its kernel mean embedding", "ink", "none"),
    Key("Outline: the mass that the method really moves, smoothed alike", "ink", "line"),
)


def _arrow_keys(solutions: list[Solution], ground: Ground) -> Iterator[Key]:
    coloured_by = "class" if ground.colours.max() < FIRST_PLACE else "height"
    yield from (Key("source", "source"), _TARGET)
    yield Key(f"barycentric map, coloured by {coloured_by}", "muted", "arrow")
    if ground.shows_coupling:
        yield Key("coupling", "muted", "line")
    if any(misplaced(solution) >= NOTABLY_MISPLACED for solution in solutions):
        yield Key("gets too little; a dot's area is its mass", "target", "ring")


def _keys_of_both(solutions: list[Solution], ground: Ground) -> Iterator[Key]:
    """Yield the keys that the arrows and the moved points have in common."""
    if ground.densities:
        yield Key("true density", "target", "glow")
    if any(solution.dropped.any() for solution in solutions):
        yield Key("dropped", "source", "cross")
    if ground.plane.crops:
        yield _BEYOND
    if ground.with_truth and ground.truth is not None:
        yield Key("true map", "truth", "line")


def map_legend(picture: str, solutions: list[Solution], ground: Ground) -> Legend:
    if picture == "embedding":
        return Legend(_EMBEDDING_KEYS)
    if picture == "pattern":
        board = Key("a dartboard on the source, before and after the map", "source", "area")
        outline = [] if ground.truth is None else [Key("true map", "truth", "dashes")]
        return Legend((board, *outline, _TARGET, _BEYOND))
    moved = Key("moved source", "source"), _TARGET
    own = moved if picture == "moved" else _arrow_keys(solutions, ground)
    return Legend((*own, *_keys_of_both(solutions, ground)))
