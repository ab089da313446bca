"""Messages about a name that is not known."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(name: object, known: Iterable[str], cutoff: float = 0) -> str | None:
    by_folded = {each.casefold(): each for each in known}
    found = get_close_matches(str(name).strip().casefold(), by_folded, 1, cutoff)
    return by_folded[found[0]] if found else None


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    said = f"There is no {what} “{str(name)[:40]}”."
    return f"{said} The nearest is “{other}”." if (other := nearest(name, known)) else said
