"""A lesson's Markdown as HTML, which is the same for a live lesson and for a recorded one."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin

from kmeot_core import InputError

from ..drawing.formulas import FORMULAS_ALONE, formulas_plugin
from .glossary import glossary
from .pictures import embedded
from .spelling import unknown

_LIVE_ONLY = "**try live"
# Two mistakes that leave markup as plain text, each with the words that explain it.
_SLIPS = (
    (re.compile(r"\$[^$]*\\[A-Za-z]+"), "has no closing $, or a digit straight after it."),
    (re.compile(r"!\[[^]]*\]\([^)]* [^)]*\)"), "needs its file's name between < and >."),
)


def _fold(_: object, tokens: Sequence[Token], at: int, options: object, env: Any) -> str:
    if tokens[at].nesting < 0:
        return "</details>\n"
    title = FORMULAS_ALONE.renderInline(tokens[at].info.strip(), env)
    return f"<details><summary>{title}</summary>\n"


def _image(renderer: Any, tokens: Sequence[Token], at: int, options: object, env: Any) -> str:
    address = str(tokens[at].attrs["src"])
    words = escape(renderer.renderInlineAsText(tokens[at].children, options, env))
    try:
        return f'<img src="{escape(embedded(address, env["folder"]))}" alt="{words}">'
    except InputError as error:
        env["faults"].append(str(error))
    if address.startswith(("http://", "https://")):
        return f'<a href="{escape(address)}" target="_blank">{words or escape(address)}</a>'
    return f"<em>{words}</em>"


def _aim(link: Token, faults: list[str]) -> None:
    """Aim a link at a word of the glossary, or else at a new tab, so that the figure stays."""
    address, anchors = str(link.attrs["href"]), [f"#{term.anchor}" for term in glossary()]
    if not address.startswith("#"):
        link.attrs["target"] = "_blank"
    elif address.casefold() in anchors:
        link.attrs["href"] = address.casefold()
    else:
        faults.append(unknown("glossary word", address, anchors))
        del link.attrs["href"]


def _look_over(state: StateCore) -> None:
    faults = state.env["faults"]
    for before, block in zip([None, *state.tokens], state.tokens, strict=False):
        if before and block.type == "inline" and block.content.casefold().startswith(_LIVE_ONLY):
            before.attrs["class"] = "live-only"
        if block.type == "fence":  # It may scroll, so the keyboard must reach it.
            block.attrs["tabindex"] = 0
        for token in block.children or ():
            if token.type == "link_open":
                _aim(token, faults)
            # A table turns every \| into |. A cell can hold no other bar, so each is turned back.
            if token.tag == "math" and before and before.tag in ("td", "th"):
                token.content = token.content.replace("|", r"\|")
            for slip, cure in _SLIPS if token.type == "text" else ():
                faults.extend(f"“{found[:40]}” {cure}" for found in slip.findall(token.content))


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .use(formulas_plugin)
    .use(container_plugin, "fold", validate=lambda title, _: bool(title.strip()), render=_fold)
)
_MARKDOWN.add_render_rule("image", _image)
_MARKDOWN.core.ruler.push("look_over", _look_over)


class Markup:
    """The renderer of one lesson's texts, which adds their mistakes to `faults`."""

    def __init__(self, folder: Path, faults: list[str]) -> None:
        self._env = {"folder": folder, "faults": faults}

    def blocks(self, text: str) -> str:
        return _MARKDOWN.render(text, self._env)

    def line(self, text: str) -> str:
        return _MARKDOWN.renderInline(text, self._env)

    def plain(self, text: str) -> str:
        """Render a text in which only the formulas are markup, so that 2*3*4 stays as it is."""
        return FORMULAS_ALONE.renderInline(text, self._env)
