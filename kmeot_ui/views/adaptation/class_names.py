"""Class names that fit a picture and can still be told apart."""

from collections.abc import Sequence
from itertools import takewhile

from kmeot_core import Adaptation

from ...drawing.palette import letters


def _shared_length(one: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _cut(text: str, length: int, start: int) -> str:
    """Cut a text to `length`, keeping it from `start` on, or from earlier if there is room."""
    if len(text) <= length:
        return text
    start = min(start, len(text) - length + 1)
    kept = f"…{text[start:]}" if start > 1 else text
    return kept if len(kept) <= length else f"{kept[: length - 1]}…"


def short_names(labels: Sequence[object], length: int) -> list[str]:
    """Shorten class names so that each shows where it first differs from the one most like it."""
    texts = [f"class {label}" if str(label).isdigit() else str(label) for label in labels]
    names = []
    for index, text in enumerate(texts):
        others = texts[:index] + texts[index + 1 :]
        shared = max((_shared_length(text, other) for other in others), default=0)
        names.append(_cut(text, length, shared if shared > length - 2 else 0))
    if len(set(names)) == len(names):
        return names
    return [f"{number} {name}" for number, name in enumerate(names, 1)]


def in_words(result: Adaptation) -> str:
    names = letters(len(result.classes))
    pairs = (f"{label} goes to {names[cluster]}" for label, cluster in result.matching.items())
    return f"{', '.join(pairs)}."
