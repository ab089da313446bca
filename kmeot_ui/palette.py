"""Colours for both themes. Classes follow Okabe and Ito, then Tol: colour-blind-safe."""

from typing import Any

# A plan's colours span this many powers of ten below a point's whole mass.
PLAN_DECADES = 3

PALETTES: dict[str, dict[str, Any]] = {
    "light": {
        "named": {
            "source": "#d9480f", "target": "#1273bd", "ink": "#1d2030", "muted": "#5f6478",
            "truth": "#009e73", "paper": "#ffffff", "grid": "#e6e7ee",
        },
        "classes": [
            "#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00",
            "#56b4e9", "#332288", "#999933", "#882255", "#777777",
        ],
        "ramps": {
            "plan": ["#f6f5fa", "#f7dfa9", "#ee9a63", "#c4497a", "#66207f", "#140b34"],
            "grey": ["#ffffff", "#1d2030"],
        },
    },
    "dark": {
        "named": {
            "source": "#ff8a5c", "target": "#56b4e9", "ink": "#f1f2f8", "muted": "#a3a8bd",
            "truth": "#2fd0a2", "paper": "#12141c", "grid": "#272b3a",
        },
        "classes": [
            "#f0b429", "#4aa8e8", "#2fc79b", "#e394c1", "#ff7a45",
            "#b5e3ff", "#9c8cff", "#c9c95a", "#d4567f", "#aaaaaa",
        ],
        "ramps": {
            "plan": ["#191b27", "#40236e", "#962f80", "#e65c62", "#fdb072", "#fffbd0"],
            "grey": ["#12141c", "#f1f2f8"],
        },
    },
}  # fmt: skip
