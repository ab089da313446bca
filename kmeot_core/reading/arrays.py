"""NumPy and MATLAB files. Sizes are checked before anything is loaded, and pickles never are."""

import io
import math
import re
import struct
import zipfile
import zlib
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..basics.checks import InputError
from .sheet import CELL_BREAK, Sheet, check_archive, check_shape, check_unpacked

Variables = dict[str, NDArray[Any]]

_LABEL_VARIABLE = re.compile(r"(y|labels?|class(es)?|gnd|targets?)([_\W].*|[st])?|.*_(y|labels?)")
_MAT_COMPRESSED = 15


def read_npy(stream: IO[bytes]) -> NDArray[Any]:
    first_version = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0)(
        stream
    )
    if dtype.hasobject:
        raise InputError("it holds pickled objects, which could run code. Save a numeric array.")
    check_unpacked(math.prod(shape) * max(dtype.itemsize, 8))
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)


def read_npz(data: bytes) -> Variables:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_archive(archive)
        members = [name for name in archive.namelist() if name.endswith(".npy")]
        return {name.removesuffix(".npy"): read_npy(archive.open(name)) for name in members}


def read_mat(data: bytes) -> Variables:
    from scipy.io import loadmat, whosmat
    from scipy.sparse import issparse

    if data.startswith(b"MATLAB 7.3"):
        raise InputError("it is a version 7.3 file. In MATLAB, save it again with '-v7'.")
    if data.startswith(b"MATLAB"):
        check_unpacked(_mat_size(data))
    listed = [entry for entry in whosmat(io.BytesIO(data)) if entry[2] not in ("struct", "object")]
    check_unpacked(sum(8 * math.prod(shape) for _, shape, _ in listed))
    loaded = loadmat(io.BytesIO(data), variable_names=[name for name, _, _ in listed])
    variables = {}
    for name, _, kind in listed:
        value = loaded[name].toarray() if issparse(loaded[name]) else loaded[name]
        variables[name] = (
            np.array(["".join(map(str, np.ravel(cell))) for cell in value.ravel()])
            if kind == "cell"
            else value
        )
    return variables


def _mat_size(data: bytes) -> int:
    """The unpacked size that the file's elements declare."""
    tag = struct.Struct("<II" if data[126:128] == b"IM" else ">II")
    offset, total = 128, 0
    while offset + tag.size <= len(data):
        kind, size = tag.unpack_from(data, offset)
        offset += tag.size
        if kind == _MAT_COMPRESSED:
            total += tag.unpack(zlib.decompressobj().decompress(data[offset : offset + 1024], 8))[1]
        else:
            total += size
        offset += size
    return total


def point_variables(variables: Variables) -> list[str]:
    """Those that could hold points: the matrices, or failing that the vectors."""
    numeric = {k: v for k, v in variables.items() if v.dtype.kind in "biufcV" and v.size > 0}
    matrices = [name for name, value in numeric.items() if value.squeeze().ndim > 1]
    vectors = [name for name, value in numeric.items() if value.size > 1]
    unlabelled = [name for name in vectors if not re.match("label|class", name.lower())]
    return matrices or unlabelled or list(numeric)


def sheet_from_variables(variables: Variables, name: str, transpose: bool) -> Sheet:
    values, header, notes = variables[name], None, []
    if values.dtype.names:
        raise InputError("it holds a record array. Save a plain numeric array, or a CSV file.")
    if values.dtype.kind not in "biuf" or values.ndim > 2 or values.size == 0:
        raise InputError(
            f"it holds {values.dtype} values of shape {values.shape}. "
            "Give real numbers, one point a row."
        )
    is_vector = values.squeeze().ndim < 2
    values = values.reshape(-1, 1) if is_vector else values
    labels = None if is_vector else _labels_for(variables, name, values.shape)
    if not transpose and labels is not None and len(labels) != len(values):
        transpose = True
        notes.append("Read as one point a column, since that is what the labels count.")
    values = values.T if transpose else values
    check_shape(*values.shape)
    numbers, typed = values.astype(np.float64), []
    if labels is not None and len(labels) == len(values):
        header = [""] * values.shape[1] + ["label"]
        typed = [str(label).replace(CELL_BREAK, " ").strip() for label in labels.tolist()]
        as_numbers = labels if labels.dtype.kind in "iuf" else np.full(len(labels), np.nan)
        numbers = np.column_stack([numbers, as_numbers])
    return Sheet(numbers, header, tuple(notes), typed, values.shape[1])


def _labels_for(variables: Variables, name: str, shape: tuple[int, ...]) -> NDArray[Any] | None:
    found = [
        other
        for other, value in variables.items()
        if _LABEL_VARIABLE.fullmatch(other.lower()) and value.squeeze().ndim == 1
    ]
    if len(point_variables(variables)) > 1:  # X_src goes with Y_src, source with source_labels.
        found = [k for k in found if k[1:].lower() == name[1:].lower() or name.lower() in k.lower()]
    fitting = [variables[other].ravel() for other in found if variables[other].size in shape]
    return fitting[0] if fitting else None
