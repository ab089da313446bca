"""Colours for both themes, in which each hue keeps one meaning.

Warm colours are the source and blues the target, so no class and no method has either.
"""

from string import ascii_uppercase
from typing import Any

from kmeot_core.basics.checks import Indices

# A plan's colours span this many powers of ten below a point's whole mass.
PLAN_DECADES = 3
# The numbered colours: ten for classes, ten for the target's clusters, and then those for the
# places in the source, from its top to its bottom.
FIRST_CLUSTER, FIRST_PLACE, PLACES = 10, 20, 6

PALETTES: dict[str, dict[str, Any]] = {
    "light": {
        "named": {
            "source": "#bf4a00", "target": "#106bb2", "ink": "#1d2030", "muted": "#5f6478",
            "truth": "#008561", "accent": "#5b46c9", "paper": "#ffffff", "grid": "#e6e7ee",
            "good": "#00785a", "warning": "#c01c3c", "plum": "#a8238f",
        },
        "numbered": [
            "#a8238f", "#587d00", "#007a78", "#7a4e24", "#4a2a96",
            "#cf2f5f", "#1c5234", "#8a7000", "#6e1636", "#686f7d",
            "#12356f", "#2f96dc", "#00a0a0", "#8f7be8", "#8792a2",
            "#1f4bff", "#0d5f63", "#111522", "#5a3fb0", "#56708f",
            "#bf8b00", "#e07000", "#dc4f16", "#cb3438", "#a82559", "#741d63",
        ],
        "ramps": {
            "plan": ["#f5f4fa", "#d5cff2", "#a497e3", "#6c57cf", "#3a2790", "#130b38"],
            "signed": ["#762a83", "#c2a5cf", "#ffffff", "#a6dba0", "#1b7837"],
            "grey": ["#ffffff", "#1d2030"],
            "source": ["#e8590c00", "#e8590ca0"],
            "target": ["#1273bd00", "#1273bda0"],
            "accent": ["#5b46c900", "#5b46c9ff"],
            "warning": ["#c01c3c00", "#c01c3cff"],
        },
    },
    "dark": {
        "named": {
            "source": "#ff8a5c", "target": "#56b4e9", "ink": "#f1f2f8", "muted": "#a3a8bd",
            "truth": "#2fd0a2", "accent": "#9483f0", "paper": "#12141c", "grid": "#272b3a",
            "good": "#2fd0a2", "warning": "#ff8fa3", "plum": "#e77ad6",
        },
        "numbered": [
            "#e77ad6", "#a5cf3c", "#3fd0c9", "#c9a27a", "#b3a0ff",
            "#ff7d9e", "#6fbf8a", "#e6d35a", "#f3c1d8", "#aaaaaa",
            "#4f86f7", "#b5e6ff", "#1fc7c0", "#b9a6ff", "#8792a2",
            "#2fb4f0", "#2c8a8f", "#ffffff", "#7a62e0", "#9fe8dc",
            "#ffe066", "#ffb83d", "#ff8f3f", "#ff665c", "#ec5590", "#c866c8",
        ],
        "ramps": {
            "plan": ["#1b1d2b", "#322a63", "#5646ad", "#8b79ec", "#c6bcff", "#ffffff"],
            "signed": ["#b069d1", "#4d2d63", "#12141c", "#1f5436", "#4fbf6f"],
            "grey": ["#12141c", "#f1f2f8"],
            "source": ["#ff8a5c00", "#ff8a5cb0"],
            "target": ["#56b4e900", "#56b4e9b0"],
            "accent": ["#9483f000", "#9483f0ff"],
            "warning": ["#ff8fa300", "#ff8fa3ff"],
        },
    },
}  # fmt: skip
for _palette in PALETTES.values():
    for _place, _colour in enumerate(_palette["numbered"][FIRST_CLUSTER:FIRST_PLACE]):
        _palette["ramps"][f"cluster-{_place}"] = [f"{_colour}00", f"{_colour}ff"]


def class_colours(codes: Indices) -> Indices:
    return codes % FIRST_CLUSTER


def cluster_colours(clusters: Indices) -> Indices:
    return FIRST_CLUSTER + clusters % FIRST_CLUSTER


def letters(count: int) -> list[str]:
    """Return the names of `count` clusters: A, B, C and so on."""
    return list(ascii_uppercase[:count])


def coloured(value: Any, theme: str, key: str = "") -> Any:
    """Replace each colour's name in a Plotly figure by the theme's colour, as the browser does."""
    palette = PALETTES[theme]
    if isinstance(value, dict):
        return {name: coloured(member, theme, name) for name, member in value.items()}
    if isinstance(value, list) and key not in ("x", "y", "z"):
        return [coloured(member, theme, key) for member in value]
    if key == "colorscale":
        return palette["ramps"][value]
    if not key.endswith("color"):
        return value
    name, _, opacity = str(value).partition("/")
    colour = palette["numbered"][int(name)] if name.isdigit() else palette["named"][name]
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity or 1})"
