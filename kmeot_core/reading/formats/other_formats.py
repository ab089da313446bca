"""Well-known formats that are not read. As text, several would give plausible nonsense."""

import re

from ...basics.checks import InputError

# Each format's name has a pattern for how such a file starts.
_BY_CONTENT = {
    "an ARFF file": rb"(?i)(\s|%.*\n)*@relation\b",
    "a PLY mesh": rb"ply\s+format ",
    "an OFF mesh": rb"[CN]?OFF\s+\d",
    "a PCD point cloud": rb"# \.PCD",
    "a VTK file": rb"# vtk DataFile",
    "a LIBSVM file": rb"(#.*\n)*[-+\d.,]+ +(qid:\d+ +)?\d+:[-+\d.e]+( +\d+:[-+\d.e]+)+\s",
    "JSON": rb'\s*(\{\s*"|\[\s*[\[{\d-])',
    "XML or HTML": rb"(?i)\s*<(\?xml|!doctype|html|table)",
    "an HDF5 file": rb"\x89HDF",
    "an older Office file (.xls)": rb"\xd0\xcf\x11\xe0",
    "a Feather or Arrow file": rb"ARROW1",
    "an SQLite database": rb"SQLite format",
    "a PDF": rb"%PDF",
}
_BY_SUFFIX = {
    "an OpenDocument spreadsheet": (".ods",),
    "a Numbers spreadsheet": (".numbers",),
    "a binary Excel workbook": (".xlsb",),
    "an archive": (".zip", ".tar", ".tgz", ".7z", ".bz2", ".xz", ".zst"),
    "an R data file": (".rds", ".rda", ".rdata"),
    "an SPSS file": (".sav",),
    "a Stata file": (".dta",),
    "a SAS file": (".sas7bdat", ".xpt"),
    "a PyTorch file": (".pt", ".pth", ".safetensors"),
    "a NetCDF file": (".nc",),
    "an FCS file": (".fcs",),
    "an OBJ mesh": (".obj",),
    "an STL mesh": (".stl",),
}
_START_BYTES = 50_000


def refuse_other_formats(suffix: str, data: bytes) -> None:
    if suffix in (".pkl", ".pickle") or data[:2] in (b"\x80\x04", b"\x80\x05"):
        raise InputError("it is a pickle, which could run code. Save it as .npy or CSV.")
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        raise InputError("it is a picture, not text. The Colour page takes photographs.")
    start = data[:_START_BYTES].removeprefix(b"\xef\xbb\xbf")
    names = [name for name, pattern in _BY_CONTENT.items() if re.match(pattern, start)]
    names += [name for name, suffixes in _BY_SUFFIX.items() if suffix in suffixes]
    if names:
        raise InputError(f"it is {names[0]}, which kmeot does not read. Save its points as CSV.")
