"""All that a panel can show: a scene, a chart, or words and numbers."""

from dataclasses import dataclass, field
from typing import Any, Literal

from .scene import Scene

Tone = Literal["plain", "good", "busy", "warning"]


@dataclass(frozen=True, eq=False)
class Chart:
    """A Plotly figure as plain data.

    A colour is a name or number of `palette`, with any opacity after a slash.
    """

    title: str
    figure: dict[str, Any]
    # What it shows, for those who cannot see it.
    description: str


@dataclass(frozen=True)
class Sentence:
    text: str
    tone: Tone = "plain"
    # Words that stand in bold before the text.
    lead: str = ""
    # What the visitor can do, which an exported figure leaves out.
    hint: str = ""


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Absent:
    """An item that takes up no room."""


@dataclass(frozen=True)
class Refusal:
    """A message in a panel's place. `offers` maps a button's text to the settings it applies."""

    message: str
    offers: dict[str, dict[str, Any]] = field(default_factory=dict)
    tone: Tone = "plain"


@dataclass(frozen=True)
class Suggestion:
    """A sentence, with a button that applies `values` if there are any."""

    text: str
    label: str
    values: dict[str, Any]
    is_taken: bool


@dataclass(frozen=True)
class Formula:
    """Lines of HTML from `typeset`. The first is the formula, and the others say more about it."""

    lines: tuple[str, ...]
    title: str = ""


@dataclass(frozen=True)
class Symbols:
    """Symbols and their meanings, as HTML from `typeset`."""

    entries: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Entry:
    label: str
    value: str
    help: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True)
class Readout:
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Key:
    """One entry of a legend.

    A "ramp" runs through the ramp that `colour` names. A "hint" says what the visitor can do, and
    an exported figure leaves it out.
    """

    label: str
    colour: str | int
    marker: Literal[
        "dot", "ring", "cross", "line", "dashes", "area", "glow", "arrow", "beyond", "ramp", "hint",
        "none",
    ] = "dot"  # fmt: skip


@dataclass(frozen=True)
class Legend:
    keys: tuple[Key, ...]


@dataclass(frozen=True)
class Bar:
    """A bar of pieces, each a colour and a share of the bar's room. `mark` is a share too."""

    pieces: tuple[tuple[str, float], ...]
    mark: float | None = None


@dataclass(frozen=True)
class Score:
    """How one method does: a number, what it compares with, and why."""

    figure: str
    comparison: str
    tone: Tone
    # None for a number of which less is not better.
    bar: Bar | None
    verdict: Sentence


@dataclass(frozen=True)
class Ranking:
    """A list of rows, each with a name, a bar and a number."""

    rows: tuple[tuple[str, Bar, str], ...]


@dataclass(frozen=True)
class Curve:
    """An error along a slider's range, beside EMD's `level`. An error of None leaves a gap."""

    values: tuple[float, ...]
    errors: tuple[float | None, ...]
    # True where the error leaves out dropped points, or the solve did not converge.
    doubtful: tuple[bool, ...]
    level: float
    description: str


@dataclass(frozen=True)
class Measured:
    """A mean, and how much it varies."""

    mean: str
    spread: str
    bar: Bar


@dataclass(frozen=True)
class Candidate:
    title: str
    setting: str
    measures: tuple[Measured, ...]
    # The settings that a click applies. They are empty for a row that cannot be loaded.
    values: dict[str, Any]
    is_current: bool = False
    warning: str = ""


@dataclass(frozen=True)
class Comparison:
    """A table of candidates. Each heading is a measure's name and the question that it asks."""

    headings: tuple[tuple[str, str], ...]
    rows: tuple[Candidate, ...]


@dataclass(frozen=True)
class Profile:
    """One column's histograms, each drawn over the target's. Heights run from 0 to 1."""

    name: str
    ends: tuple[str, str]
    target: tuple[float, ...]
    histograms: tuple[tuple[float, ...], ...]
    # The mean and standard deviation of the target, and then of each of the histograms.
    summaries: tuple[str, ...]


@dataclass(frozen=True)
class Profiles:
    headings: tuple[str, ...]
    rows: tuple[Profile, ...]


@dataclass(frozen=True)
class Menus:
    """Menus for settings whose options come from the data. An option's value is its position."""

    options: tuple[str, ...]
    # A setting's name, its label and its value.
    menus: tuple[tuple[str, str, int], ...]


@dataclass(frozen=True)
class Action:
    """A button that adds a step to the page's edits. It is disabled if `step` is empty."""

    text: str
    step: str
    # Its whole name, for a screen reader.
    about: str = ""


@dataclass(frozen=True)
class Square:
    """One cell of a matrix. `look` is a class of the style sheets."""

    text: str
    look: Literal["plain", "source", "target", "used", "level", "over", "faint", "margin"] = "plain"
    # Words that stand in small type under the text.
    note: str = ""
    action: Action | None = None


@dataclass(frozen=True)
class Matrix:
    """A small table in figures. Its first row and its first column are headings."""

    title: Sentence
    rows: tuple[tuple[Square, ...], ...]


@dataclass(frozen=True)
class Stepper:
    name: str
    colour: str
    value: str
    less: Action
    more: Action
    # If the value can be typed: its text, and the step to which the new number is added.
    typed: Action | None = None


@dataclass(frozen=True)
class Steppers:
    """Whole numbers that the visitor changes by one at a time, in a group for each cloud."""

    title: Sentence
    groups: tuple[tuple[Stepper, ...], ...]
    actions: tuple[Action, ...]


Text = (
    Sentence | Grid | Formula | Symbols | Readout | Legend | Score | Ranking | Comparison
    | Profiles | Menus | Matrix | Steppers | Suggestion
)  # fmt: skip
Item = Scene | Chart | Curve | Text | Absent | Refusal
