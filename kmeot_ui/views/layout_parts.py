"""Arrangements that the layouts of several pages share."""

from ..engine.layout import ACTIONS, Box, Part, Prose, titled


def page_head(question: str, *data_pickers: Part) -> list[Part]:
    return [Box("lead", [Prose(question)]), Box("sets", list(data_pickers)), ACTIONS]


def row(*panels: str) -> Box:
    return Box("row", titled(*panels))
