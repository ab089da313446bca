"""The course's glossary. A lesson marks a term with a link such as [plan](#plan)."""

import tomllib
from dataclasses import dataclass
from functools import cache

from .. import ROOT
from ..drawing.formulas import typeset


@dataclass(frozen=True)
class Term:
    anchor: str
    word: str
    # As HTML.
    meaning: str


@cache
def glossary() -> list[Term]:
    text = (ROOT / "assets" / "glossary.toml").read_text(encoding="utf-8")
    terms = (
        Term(anchor, word, typeset(meaning))
        for anchor, (word, meaning) in tomllib.loads(text).items()
    )
    return sorted(terms, key=lambda term: term.word.casefold())
