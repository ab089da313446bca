"""The JSON file of a saved experiment, and the tables in it."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..basics.checks import InputError, as_choice, as_points, as_weights
from .cells.raw import MAX_BYTES, as_texts, check_shape
from .files import File, naming
from .scaling import SCALINGS, Scaling
from .table import Table

# Links have the same version. The versions differ only in their settings.
FORMAT, VERSION = "kmeot-experiment", 5
_SIDES = ("source", "target")
_SCALING = ("unscaled", "factor", "offset")
_BYTES_PER_NUMBER = 26
# Each row also stores its weight, its length, its row number and its line.
_BYTES_PER_ROW = 2 * _BYTES_PER_NUMBER + 17
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SavedExperiment:
    page: str
    settings: Mapping[str, Any]
    tables: tuple[Table, Table] | None = None
    version: int = VERSION

    @property
    def fits_a_file(self) -> bool:
        """Whether the saved file is sure to stay under the size that can be read back."""
        size = sum(
            _BYTES_PER_NUMBER * (table.points.size * (2 if table.scaling else 1))
            + _BYTES_PER_ROW * len(table.points)
            + len(json.dumps([_listed(table.labels), _listed(table.ids), table.columns]))
            for table in self.tables or ()
        )
        return size < 0.99 * MAX_BYTES

    def to_json(self) -> str:
        data = self.tables and dict(zip(_SIDES, map(_stored, self.tables), strict=True))
        head = {"format": FORMAT, "version": self.version, "page": self.page}
        return json.dumps(head | {"settings": dict(self.settings), "data": data}) + "\n"

    @classmethod
    def read(cls, file: File) -> "SavedExperiment":
        with naming(file.name):
            try:
                stored = json.loads(file.data)
                if stored["format"] != FORMAT:
                    raise KeyError("format")
                if stored["version"] not in range(1, VERSION + 1):
                    raise InputError(
                        f"it has format version {str(stored['version'])[:20]}, and this release "
                        f"reads up to version {VERSION}. Upgrade kmeot."
                    )
                data = stored["data"]
                tables = None if data is None else (_table(data["source"]), _table(data["target"]))
                page, version = str(stored["page"]), int(stored["version"])
                return cls(page, dict(stored["settings"]), tables, version)
            except InputError:
                raise
            except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
                _log.warning("A saved experiment could not be read", exc_info=True)
                raise InputError("it is not a whole experiment saved by kmeot.") from None


def is_saved_experiment(file: File) -> bool:
    return file.name.lower().endswith(".json") and FORMAT.encode() in file.data


def _listed(array: Any) -> list[Any] | None:
    return None if array is None else array.tolist()


def _stored(table: Table) -> dict[str, Any]:
    scaling = table.scaling
    return {
        "name": table.name,
        "columns": table.columns,
        "notes": table.notes_on_reading,
        "label_column": table.label_column,
        "points": table.points.tolist(),
        "labels": _listed(table.labels),
        "weights": _listed(table.weights),
        "id_column": table.id_column,
        "ids": _listed(table.ids),
        "rows": _listed(table.row_numbers),
        "lines": _listed(table.lines),
        "headings": table.headings,
        "scaling": scaling
        and {"kind": scaling.kind} | {key: getattr(scaling, key).tolist() for key in _SCALING},
    }


def _text(value: object) -> str:
    """Convert a value to text, and replace the lone surrogates that JSON can hold."""
    return str(value).encode(errors="replace").decode()


def _table(stored: Mapping[str, Any]) -> Table:
    points = as_points(stored["points"], "points")
    labels, weights = stored["labels"], stored["weights"]
    check_shape(*points.shape)
    if labels is not None:
        whole = all(type(label) is int and abs(label) < 2**62 for label in labels)
        labels = np.array(labels) if whole else np.array(list(map(_text, labels)), dtype=object)
    labels_fit = labels is None or len(labels) == len(points)
    if not labels_fit or len(stored["columns"]) != points.shape[1]:
        raise ValueError("lengths differ")
    if weights is not None:
        as_weights(weights, len(points), "weights")
        weights = np.array(weights, dtype=np.float64)
    columns, notes = (list(map(_text, stored[key])) for key in ("columns", "notes"))
    label_column = None if labels is None else _text(stored["label_column"])
    return Table(
        points,
        labels,
        columns,
        notes,
        weights=weights,
        name=_text(stored["name"]),
        label_column=label_column,
        **_ties_to_the_file(stored, points.shape),
    )


def _ties_to_the_file(stored: Mapping[str, Any], shape: tuple[int, ...]) -> dict[str, Any]:
    """Read a saved table's ids, rows, lines, headings and scaling, any of which may be absent."""

    def listed(key: str, length: int) -> Any:
        values = stored.get(key)
        if values is not None and len(values) != length:
            raise ValueError("lengths differ")
        return values

    ties: dict[str, Any] = {}
    if ids := listed("ids", shape[0]):
        ties |= {"ids": as_texts(map(_text, ids)), "id_column": _text(stored["id_column"])}
    for key, field in (("rows", "row_numbers"), ("lines", "lines")):
        if numbers := listed(key, shape[0]):
            ties[field] = np.array(list(map(int, numbers)), np.intp)
    if headings := listed("headings", shape[1]):
        ties["headings"] = list(map(_text, headings))
    if scaling := stored.get("scaling"):
        unscaled, factor, offset = (as_points(scaling[key], key) for key in _SCALING)
        if not unscaled.shape == np.broadcast_shapes(shape, factor.shape, offset.shape) == shape:
            raise ValueError("shapes differ")
        kind = as_choice(scaling["kind"], "the scaling", SCALINGS)
        ties["scaling"] = Scaling(kind, unscaled, factor, offset)
    return ties
