"""A lesson's file, parted into its head of TOML and its body of Markdown."""

import re
import tomllib
from pathlib import Path
from typing import Any

from kmeot_core import InputError
from kmeot_core.reading.formats.text import decoded

from ..drawing.formulas import PRICE

Head = dict[str, Any]

_COMMENT_OR_STRING = re.compile(
    r"""#[^\n]*|'{3}.*?'{3}|'[^'\n]*'|"{3}.*?"{3}|"(?:\\.|[^"\\\n])*\"""", re.DOTALL
)
_FORMULA = re.compile(rf"(?!{PRICE.pattern})\$[^$]+\$(?!\d)|(?<!\\)\\\(.*?\\\)")
# This matches TOML's own escapes, and captures any other backslash as a command of TeX.
_BACKSLASH = re.compile(r'\\[\\"]|\\u[0-9A-Fa-f]{4}|(\\(?:[A-Za-z]+|.))')


def head_and_body(path: Path, faults: list[str]) -> tuple[Head, str]:
    try:
        text = decoded(path.read_bytes(), None)[0]
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from None
    except InputError:
        raise InputError("It is not plain text. Save it as UTF-8.") from None
    before, *rest = "\n".join(text.splitlines()).split("+++", 2)
    if len(rest) < 2:
        which = "both are" if not rest else "the first is" if "=" in before else "the second is"
        raise InputError(f"Its settings must stand between two lines of +++, and {which} missing.")
    # Blank lines stand in for those before the head, so that an error has the file's line number.
    toml = _with_tex_as_meant("\n" * before.count("\n") + rest[0], faults)
    try:
        return tomllib.loads(toml), rest[1]
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Its settings cannot be read as TOML: {error}.") from None


def _with_tex_as_meant(toml: str, faults: list[str]) -> str:
    """Double the backslashes of formulas between double quotes, where TOML reads escapes."""

    def doubled(formula: re.Match[str]) -> str:
        return _BACKSLASH.sub(lambda each: f"\\{each[0]}" if each[1] else each[0], formula[0])

    def mended(string: re.Match[str]) -> str:
        formulas = _FORMULA.findall(string[0]) if string[0].startswith('"') else []
        if not (command := next(filter(None, _BACKSLASH.findall("".join(formulas))), None)):
            return string[0]
        line = toml.count("\n", 0, string.start()) + 1
        faults.append(
            f"In line {line}, TOML cannot keep the backslash of “{command[:30]}” between "
            r"double quotes. Use single ones, as in ask = 'What is $\nu$?'."
        )
        return _FORMULA.sub(doubled, string[0])

    return _COMMENT_OR_STRING.sub(mended, toml)
