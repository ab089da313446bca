"""Where the Semi-discrete page's controls and panels stand."""

from ...engine.layout import Box, Controls, Layout, Place, Tabs, page_head, titled
from .page import SEMI_DISCRETE

QUESTION = (
    "A whole [square](source) of mass must go to a few [targets](target). Who gets which part?"
)
LAYOUT = Layout(
    SEMI_DISCRETE,
    head=page_head(QUESTION, Tabs("targets")),
    rail=[],
    stage=[
        Box("toolbar knobs", [Controls(["ascent", "sigma"])]),
        Place("legend"),
        Box("row cells", titled("cells", "masses", "kme-cells", "kme-masses")),
        Place("finding"),
    ],
)
