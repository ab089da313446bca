"""Formulas in TeX, typeset as MathML, which browsers draw without a script."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape, unescape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

# In Markdown, \[1\] is a number in brackets, so a formula in those needs a sign of TeX.
_AS_IN_LATEX = re.compile(
    r"\\\((?P<inline>.+?)\\\)|\\\[(?P<display>(?=[^]]*[\\^_=][^]]).+?)\\\]"
    r"|(?P<environment>\\begin\{(?P<name>\w+\*?)\}.+?\\end\{(?P=name)\})",
    re.DOTALL,
)
# In "$6, and $x$" the first sign begins a price, since the next one begins a word.
PRICE = re.compile(r"\$\d[^$]*\s\$\S")


def _read_a_price(state: StateInline, silent: bool) -> bool:
    if not PRICE.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def _read_as_in_latex(state: StateInline, silent: bool) -> bool:
    if not (found := _AS_IN_LATEX.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline" if found["inline"] else "math_inline_double", "math", 0)
        token.content = found["inline"] or found["display"] or found["environment"]
    state.pos = found.end()
    return True


def _mathml(_: object, tokens: Sequence[Token], at: int, options: object, env: EnvType) -> str:
    tex, is_display = tokens[at].content.strip(), tokens[at].type != "math_inline"
    # One converter serves a whole text, so that its \newcommand and its equation numbers carry on.
    if "converter" not in env:
        env["converter"] = LatexToMathML(
            macros={"mbox": r"\text{#1}"},
            allow_unreliable_rendering=True,
            global_group=True,
            fancy_error=False,
        )
    try:
        mathml = env["converter"].convert_with_global_state(tex, displaystyle=is_display)
    except LatexError as error:
        env.setdefault("faults", []).append(
            f"The formula “{tex[:40]}” cannot be typeset. {str(error).partition(': ')[2][:120]} "
            r"Correct it, or write \$ if you mean a dollar sign."
        )
        return f"<code>{escape(tex)}</code>"
    return f'<span class="display">{mathml}</span>' if is_display else mathml


def formulas_plugin(markdown: MarkdownIt) -> None:
    """Have a parser typeset formulas. Their mistakes go to the list "faults" of its environment."""
    # Without digits after a closing sign, "$5 or $6" stays a pair of prices.
    dollarmath_plugin(
        markdown,
        allow_labels=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    markdown.inline.ruler.before("math_inline", "price", _read_a_price)
    markdown.inline.ruler.before("escape", "as_in_latex", _read_as_in_latex)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(kind, _mathml)


FORMULAS_ALONE = MarkdownIt("zero").enable("escape").use(formulas_plugin)


@lru_cache(256)
def typeset(text: str) -> str:
    """Return the HTML of one of the app's own texts, in which only the formulas are markup."""
    faults: list[str] = []
    html = FORMULAS_ALONE.renderInline(text, {"faults": faults})
    if faults:
        raise ValueError(faults[0])
    return html


def without_tags(html: str) -> str:
    return unescape(re.sub("<.*?>", "", html))
