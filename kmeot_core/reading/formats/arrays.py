"""NumPy, MATLAB and Matrix Market files. Sizes are checked first, and pickles never load."""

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
from scipy.sparse import issparse, load_npz

from ...basics.advice import some_of
from ...basics.checks import InputError
from ..cells.raw import RawCells, as_texts, check_archive, check_shape, check_unpacked

Variables = dict[str, NDArray[Any]]

_LABEL_VARIABLE = re.compile(r"(y|labels?|class(es)?|gnd|targets?)([_\W].*|[st])?|.*_(y|labels?)")
_MAT_COMPRESSED = 15


def read_npy(stream: IO[bytes]) -> NDArray[Any]:
    is_old = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        raise InputError("it holds pickled objects, which could run code. Save a numeric array.")
    check_unpacked(math.prod(shape) * max(dtype.itemsize, 8))
    stream.seek(0)
    values = npy.read_array(stream, allow_pickle=False)
    return values.astype(np.dtypes.StringDType()) if dtype.kind == "S" else values


def read_npz(data: bytes) -> Variables:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_archive(archive)
        members = [name for name in archive.namelist() if name.endswith(".npy")]
        variables = {name.removesuffix(".npy"): read_npy(archive.open(name)) for name in members}
    if not {"format", "shape", "data"} <= variables.keys():
        return variables
    check_unpacked(8 * math.prod(variables["shape"].tolist()))
    matrix = load_npz(io.BytesIO(data))
    if hasattr(matrix, "check_format"):  # Filling in trusts the indices.
        matrix.check_format(full_check=True)
    return {"matrix": matrix.toarray()}


def read_matrix_market(data: bytes) -> Variables:
    from scipy.io import mminfo, mmread

    rows, columns, entries, *_ = mminfo(io.BytesIO(data))
    check_unpacked(8 * max(rows * columns, entries))
    matrix = mmread(io.BytesIO(data))
    return {"matrix": matrix.toarray() if issparse(matrix) else matrix}


def read_mat(data: bytes) -> Variables:
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import varmats_from_mat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError("it is a version 7.3 file. In MATLAB, save it again with '-v7'.")
    streams = [io.BytesIO(data)]
    if data.startswith(b"MATLAB"):
        check_unpacked(_mat_size(data))
        # MATLAB's own objects, such as a string or a table, and their workspace have no name.
        streams = [each for name, each in varmats_from_mat(streams[0]) if name not in ("None", "")]
    listed = [
        (stream, name, shape, kind)
        for stream in streams
        for name, shape, kind in whosmat(stream, chars_as_strings=False)
        if kind not in ("struct", "object", "function")
    ]
    check_unpacked(sum(8 * math.prod(shape) for _, _, shape, _ in listed))
    variables = {}
    for stream, name, _, kind in listed:
        value = loadmat(stream, variable_names=[name])[name]
        if kind == "cell":
            value = as_texts("".join(map(str, np.ravel(cell))) for cell in value.ravel())
        variables[name] = value.toarray() if issparse(value) else value
    return variables


def _mat_size(data: bytes) -> int:
    """Return the unpacked size that the elements of a MAT file declare."""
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
    """Name the variables that could hold points: the matrices, or failing that the vectors."""
    numeric = {k: v for k, v in variables.items() if v.dtype.kind in "biufcV" and v.size > 0}
    matrices = [name for name, value in numeric.items() if value.squeeze().ndim > 1]
    vectors = [name for name, value in numeric.items() if value.size > 1]
    unlabelled = [name for name in vectors if not re.match("label|class", name.lower())]
    return matrices or unlabelled or list(numeric)


def cells_from_variables(variables: Variables, name: str, transpose: bool) -> RawCells:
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
    labelled_by = None if is_vector else _labels_for(variables, name, values.shape)
    labels = None if labelled_by is None else variables[labelled_by].ravel()
    if not transpose and labels is not None and len(labels) != len(values):
        transpose = True
        notes.append("Read as one point a column, since that is what the labels count.")
    values = values.T if transpose else values
    check_shape(*values.shape)
    numbers, used = values.astype(np.float64, copy=False), {name}
    if labelled_by and labels is not None and len(labels) == len(values):
        header = [""] * values.shape[1] + ["label"]
        as_numbers = labels if labels.dtype.kind in "iuf" else np.full(len(labels), np.nan)
        numbers = np.column_stack([numbers, as_numbers])
        used.add(labelled_by)
    if others := [other for other in variables if other not in used]:
        notes.append(f"Read from the variable {name}. The file also has {some_of(others)}.")

    def cell(row: int, column: int) -> str:
        if labels is not None and column == values.shape[1]:
            return str(labels.item(row)).strip()
        return str(values[row, column].item()).removesuffix(".0")

    text_size = 0 if labels is None else sum(len(str(label)) for label in labels.tolist())
    return RawCells(numbers, header, cell, tuple(notes), text_size)


def _labels_for(variables: Variables, name: str, shape: tuple[int, ...]) -> str | None:
    found = [
        other
        for other, value in variables.items()
        if _LABEL_VARIABLE.fullmatch(other.lower()) and value.squeeze().ndim == 1
    ]
    if len(point_variables(variables)) > 1:  # X_src goes with Y_src, source with source_labels.
        found = [k for k in found if k[1:].lower() == name[1:].lower() or name.lower() in k.lower()]
    return next((other for other in found if variables[other].size in shape), None)
