"""The flags of `kmeot solve`. Those for reading are the keywords of `read_pair`."""

import argparse
import shlex
from pathlib import Path
from typing import Any

from kmeot_core import InputError
from kmeot_core.basics.advice import Options
from kmeot_core.reading.scaling import SCALINGS

from ..catalog.data_sets import COST
from ..catalog.methods import METHODS, by_keyword
from ..engine.settings import Choice

# Methods whose settings have the same keyword share a flag, which the first of them describes.
METHOD_FLAGS = by_keyword(METHODS.values())
_SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SEPARATOR_NAMES = {separator: name for name, separator in _SEPARATORS.items()}
_READING: dict[str, dict[str, Any]] = {
    "split": {
        "nargs": "+",
        "metavar": ("COLUMN", "VALUE"),
        "help": "cut one file in two: at a threshold, or by the source's and the target's value",
    },
    "skip_missing": {"action": "store_true", "help": "skip rows with an empty cell, NA or ?"},
    "coordinates": {"nargs": "+", "metavar": "COLUMN"},
    "skip_columns": {"nargs": "+", "metavar": "COLUMN"},
    "skip_source_rows": {"nargs": "+", "type": int, "metavar": "ROW"},
    "skip_target_rows": {"nargs": "+", "type": int, "metavar": "ROW"},
    "labels": {"metavar": "COLUMN"},
    "labels_file": {"nargs": "+", "metavar": "FILE", "help": "the source's, then the target's"},
    "ids": {"metavar": "COLUMN"},
    "weights": {"metavar": "COLUMN"},
    "part": {"help": "a sheet or a variable"},
    "decimal": {"choices": [".", ","], "metavar": "MARK"},
    "separator": {"choices": _SEPARATORS},
    "encoding": {"help": "such as cp1251 or shift_jis"},
    "header": {"action": argparse.BooleanOptionalAction},
    "transpose": {"action": "store_true", "help": "one point a column"},
    "scale": {"choices": SCALINGS},
}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def add_solve_flags(solve: argparse.ArgumentParser) -> None:
    solve.add_argument("source")
    solve.add_argument("target", nargs="?", help="leave out if the first file holds both clouds")
    solve.add_argument("--method", choices=METHODS, default="kme")
    solve.add_argument("--cost", choices=COST.options, default=COST.default)
    solve.add_argument(
        "--rows", type=int, metavar="N", help="solve on a sample of each cloud, and map the rest"
    )
    solve.add_argument("--seed", type=int, default=0, help="of that sample")
    solve.add_argument("--out", type=Path, metavar="DIR", help="write moved.csv and plan.csv")
    solve.add_argument(
        "--assess", action="store_true", help="add held-out fit, instability and accuracy"
    )
    settings = solve.add_argument_group("the methods' settings")
    for keyword, setting in METHOD_FLAGS.items():
        about = setting.help
        if isinstance(setting, Choice):
            about += f" One of {', '.join(setting.options)}. Default: {setting.default}."
        settings.add_argument(_flag(keyword), dest=f"method.{keyword}", metavar="X", help=about)
    reading = solve.add_argument_group(
        "reading the files", "A COLUMN is a name, or a position counted from 1."
    )
    for name, declaration in _READING.items():
        reading.add_argument(_flag(name), **declaration)


def reading_options(given: argparse.Namespace) -> dict[str, Any]:
    options = {name: getattr(given, name) for name in _READING}
    if given.split and len(given.split) not in (2, 3):
        raise InputError("Give --split COLUMN SOURCE_VALUE TARGET_VALUE or --split COLUMN NUMBER.")
    options["separator"] = _SEPARATORS.get(given.separator)
    return {name: value for name, value in options.items() if value is not None}


def as_flags(options: Options) -> str:
    words = []
    for name, value in options.items():
        words.append(_flag(f"no_{name}" if value is False else name))
        if value is ...:
            words.append("COLUMN SOURCE_VALUE TARGET_VALUE" if name == "split" else "NAME")
        elif name == "separator":
            words.append(_SEPARATOR_NAMES[value])
        elif name == "decimal":  # Bare, it would read as the sentence's own punctuation.
            words.append(f"'{value}'")
        elif not isinstance(value, bool):
            values = value if isinstance(value, list | tuple) else [value]
            words += [shlex.quote(str(each)) for each in values]
    return " ".join(words)
