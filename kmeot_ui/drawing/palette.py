"""Colours for both themes. Those of classes are colour-blind-safe (Okabe and Ito, then Tol)."""

from string import ascii_uppercase
from typing import Any

from kmeot_core.basics.checks import Indices

# A plan's colours span this many powers of ten below a point's whole mass.
PLAN_DECADES = 3
# Numbered colours: ten for classes, then ten for clusters, which must not be mistaken for classes.
FIRST_CLUSTER = 10

PALETTES: dict[str, dict[str, Any]] = {
    "light": {
        "named": {
            "source": "#d9480f", "target": "#1273bd", "ink": "#1d2030", "muted": "#5f6478",
            "truth": "#009e73", "accent": "#5b46c9", "paper": "#ffffff", "grid": "#e6e7ee",
            "good": "#00785a", "warning": "#b93a06",
        },
        "classes": [
            "#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00",
            "#56b4e9", "#332288", "#999933", "#882255", "#777777",
            "#4b3f8f", "#7fb8b0", "#b08968", "#c5a3e0", "#2f5d50",
            "#c9c27a", "#8c4a5e", "#8fa8c8", "#333333", "#e0a9a0",
        ],
        "ramps": {
            "plan": ["#f6f5fa", "#f7dfa9", "#ee9a63", "#c4497a", "#66207f", "#140b34"],
            "signed": ["#762a83", "#c2a5cf", "#ffffff", "#a6dba0", "#1b7837"],
            "grey": ["#ffffff", "#1d2030"],
            "source": ["#d9480f00", "#d9480fa0"],
            "target": ["#1273bd00", "#1273bda0"],
        },
    },
    "dark": {
        "named": {
            "source": "#ff8a5c", "target": "#56b4e9", "ink": "#f1f2f8", "muted": "#a3a8bd",
            "truth": "#2fd0a2", "accent": "#9483f0", "paper": "#12141c", "grid": "#272b3a",
            "good": "#2fd0a2", "warning": "#ffa27d",
        },
        "classes": [
            "#f0b429", "#4aa8e8", "#2fc79b", "#e394c1", "#ff7a45",
            "#b5e3ff", "#9c8cff", "#c9c95a", "#d4567f", "#aaaaaa",
            "#9683e8", "#b9e8df", "#b08968", "#ecd0ff", "#4f9480",
            "#e3dc9a", "#b8647e", "#7f98b8", "#ffffff", "#f0b9b0",
        ],
        "ramps": {
            "plan": ["#191b27", "#40236e", "#962f80", "#e65c62", "#fdb072", "#fffbd0"],
            "signed": ["#b069d1", "#4d2d63", "#12141c", "#1f5436", "#4fbf6f"],
            "grey": ["#12141c", "#f1f2f8"],
            "source": ["#ff8a5c00", "#ff8a5cb0"],
            "target": ["#56b4e900", "#56b4e9b0"],
        },
    },
}  # fmt: skip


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
    name, _, opacity = value.partition("/")
    colour = palette["classes"][int(name)] if name.isdigit() else palette["named"][name]
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity or 1})"
