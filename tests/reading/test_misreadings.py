"""Ordinary files that a careless reader gets wrong in silence."""

import io
import re
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart
from scipy.io import mmwrite, savemat
from scipy.sparse import coo_array, csr_array, save_npz

from kmeot_core import InputError, read_points
from kmeot_core.reading.files import File

from files import text, workbook, written

COUNTS = [[0, 5, 0], [3, 0, 1]]
PAIRS = [[1.5, 2], [3.5, 4], [5.5, 7]]
ROWS = [["x", "y"], *PAIRS]


def with_chart_and_hidden_sheet(book):
    book.create_chartsheet("Chart", 0).add_chart(BarChart())
    book["Old"].sheet_state = "hidden"


def mat_with(name, matlab_class):
    """A matrix, and beside it an element of a class that SciPy cannot write."""

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    flags, size = (
        element(6, struct.pack("<II", matlab_class, 0)),
        element(5, struct.pack("<ii", 1, 1)),
    )
    if matlab_class == 17:  # An opaque object has no size.
        odd = flags + element(1, name) + element(1, b"MCOS") + element(1, b"string")
    else:
        odd = flags + size + element(1, name)
    as_bytes = element(6, struct.pack("<II", 9, 0)) + element(5, struct.pack("<ii", 1, 8))
    workspace = as_bytes + element(1, b"") + element(2, bytes(8))
    plain = written("a.mat", lambda f: savemat(f, {"X": PAIRS})).data
    return File("a.mat", plain + element(14, odd) + element(14, workspace))


READS_AS = {
    "bars in labels": (text("x,y,gene\n1.5,2,sp|71|a\n3.5,4,sp|72|b\n5.5,7,sp|73|c\n"), PAIRS),
    "the same without names": (text("1.5,2,sp|71|a\n3.5,4,sp|72|b\n5.5,7,sp|73|c\n"), PAIRS),
    "semicolons in labels": (text("x,y,tags\n1.5,2,a;1;2\n3.5,4,b;3;4\n5.5,7,c;5;6\n"), PAIRS),
    "bars among spaces": (text("x y gene\n1.5 2 sp|71|a\n3.5 4 sp|72|b\n5.5 7 sp|73|c\n"), PAIRS),
    "numbers in labels": (text("1.5,2,lot 1\n3.5,4,lot 2\n5.5,7,lot 1\n"), PAIRS),
    "tabs after commas": (text("x,\ty\n1.5,\t2\n3.5,\t4\n5.5,\t7\n"), PAIRS),
    "word vectors": (text('"so 1.5 2\nit 3.5 4\ngoes" 5.5 7\n', "a.vec"), PAIRS),
    "word vectors with a count": (
        text('2 3\n"a 1 2 3\nb" 4 5 6\n', "a.vec"),
        [[1, 2, 3], [4, 5, 6]],
    ),
    "a comment over two lines": (text('x,y,note\n1.5,2,"wet,\ncold"\n3.5,4,a\n5.5,7,b\n'), PAIRS),
    "inches": (text('x,y,size\n1.5,2,5" disk\n3.5,4,3" disk\n5.5,7,b\n'), PAIRS),
    "three decimals in a workbook": (
        workbook(data=[["x", "y"], [2.345, "0,5"], [10.125, "1,5"]]),
        [[2.345, 0.5], [10.125, 1.5]],
    ),
    "decimal commas that start late": (
        text("x;y\n" + "1;2\n" * 600 + "1,250;2,5\n"),
        [[1, 2]] * 600 + [[1.25, 2.5]],
    ),
    "a cover sheet": (workbook(Cover=[["Survey"], ["Year", 2024]], Data=ROWS), PAIRS),
    "charts and hidden sheets": (
        workbook(with_chart_and_hidden_sheet, Old=[[9, 9], [8, 8]], Data=ROWS),
        PAIRS,
    ),
    "years in a workbook": (
        workbook(
            data=[["id", 2021, 2022], *([key, *xy] for key, xy in zip("abc", PAIRS, strict=True))]
        ),
        PAIRS,
    ),
    "years beside a country": (text("country,2021,2022\nA,1.5,2\nB,3.5,4\nC,5.5,7\n"), PAIRS),
    "a first value of 0": (text("0\n0.25\n3.5\n"), [[0], [0.25], [3.5]]),
    "an id number": (text("Id Number,x,y\n7,1.5,2\n9,3.5,4\n8,5.5,7\n"), PAIRS),
    "a measured index": (text("index,y\n1.5,2\n3.5,4\n5.5,7\n"), PAIRS),
    "a last label of average": (text("x,y,grade\n1.5,2,good\n3.5,4,poor\n5.5,7,average\n"), PAIRS),
    "a last label of total": (
        text("x,y,eclipse\n1.5,2,ring\n3.5,4,part\n9.5,1,total\n"),
        [*PAIRS[:2], [9.5, 1]],
    ),
    "a true average": (text("x,y,who\n1.5,2,a\n3.5,4,b\n5.5,7,c\n3.5,4.33,Average\n"), PAIRS),
    "Matrix Market": (written("a.mtx", lambda f: mmwrite(f, coo_array(COUNTS))), COUNTS),
    "a sparse npz": (written("a.npz", lambda f: save_npz(f, csr_array(COUNTS))), COUNTS),
    "a separator after each row": (text("x,y\n1,2,\n3,4,\n"), [[1, 2], [3, 4]]),
    "an unnamed last column": (text("x,y\n1.5,2,a\n3.5,4,b\n5.5,7,a\n"), PAIRS),
    "one column from R": (text('"x"\n"1" 0.5\n"2" 0.25\n"3" 4\n'), [[0.5], [0.25], [4]]),
    "a MATLAB string": (mat_with(b"title", 17), PAIRS),
    "a MATLAB function": (mat_with(b"f", 16), PAIRS),
}


@pytest.mark.parametrize(("file", "points"), READS_AS.values(), ids=READS_AS)
def test_it_reads_as_it_was_meant(file, points):
    assert read_points(file).points.tolist() == points


REFUSED = {
    "an open quote": (text('x,y,c\n1,2,a\n2,3,"b\n3,5,b\n4,1,b\n'), "line 3 opens a quot"),
    "two stray quotes": (text('x,y,c\n1,2,"a\n2,3,b\n3,5,b"\n4,1,b\n'), "line 2 opens a quot"),
    "a quote in the first column": (text('c,x\na,1\n"b,2\nc,3\n'), "line 3 opens a quot"),
    "a quote within a line": (text('x,c,site\n1,"a","n"\n2,"b,"n"\n3,"a","s"\n'), "line 3 has 2"),
    "a quote in the last line": (text('x,c,site\n1,a,n\n2,b,s\n3,"a,s\n'), "line 4 has 2"),
    "a short line": (text("x,y,label\n1,2,a\n3,4\n5,6,b\n"), "line 3 has 2"),
    "brackets": (text("x,y\n1,(2.5)\n2,-1\n3,(4)\n"), "line 2, column 2.*brackets"),
    "percent in only some rows": (text("x,y\n1,0.5\n2,50%\n"), "line 3, column 2"),
    "lists": (
        written("a.parquet", pd.DataFrame({"x": [1.5, 2], "seen": [[1, 2], [3, 4]]}).to_parquet),
        "seen holds lists",
    ),
    "formulas": (workbook(data=[["x", "sum"], [1, "=A2*2"], [3, "=A3*2"]]), "sum holds formulas"),
    "formulas as labels": (workbook(data=[["x", "label"], [1, "=A2>2"]]), "label holds formulas"),
    "two separators": (text("1;2;a,3,4\n5;6;b,7,8\n"), "semicolons or by commas.*separator=';'"),
    "a point or thousands": (text('x,y\n1.234,"0,5"\n'), "1.234, which may have decimals"),
    "bare years": (text("2021,2022\n1.5,2\n3.5,4\n"), "may name the columns.*header=True"),
    "wavelengths": (text("400,450\n" + "0.1,0.2\n0.3,0.1\n" * 3), "may name the columns"),
    "ARFF": (text("% About, 2020\n@relation r\n@attribute x real\n@data\n1,2\n", "a.txt"), "ARFF"),
    "PLY": (text("ply\nformat ascii 1.0\nend_header\n0 0 1\n3 0 1 2\n", "a.ply"), "PLY"),
    "OBJ": (text("v 0 0 1\nv 0 1 0\nf 1 2 3\n", "a.obj"), "OBJ"),
    "LIBSVM": (text("1 1:0.5 3:2\n-1 2:0.25 3:1\n", "a.txt"), "LIBSVM"),
    "JSON lines": (text('{"x": 1, "y": 2}\n{"x": 3, "y": 4}\n', "a.jsonl"), "JSON"),
    "HDF5": (File("a.h5ad", b"\x89HDF\r\n\x1a\n\0"), "HDF5"),
    "old Excel": (File("a.xls", b"\xd0\xcf\x11\xe0\0"), "xls"),
}


@pytest.mark.parametrize(("file", "message"), REFUSED.values(), ids=REFUSED)
def test_it_is_refused_with_the_cause(file, message):
    with pytest.raises(InputError, match=message):
        read_points(file)


def test_the_options_that_a_refusal_offers_lift_it():
    for name in ("formulas", "lists", "two separators", "a point or thousands", "bare years"):
        file = REFUSED[name][0]
        with pytest.raises(InputError) as refusal:
            read_points(file)
        remedies = refusal.value.advice.remedies
        assert remedies, name
        for remedy in remedies:
            assert read_points(file, **remedy.options).points.size


def test_a_formula_gives_its_saved_value():
    unsaved = zipfile.ZipFile(io.BytesIO(REFUSED["formulas"][0].data))

    def save(stream):
        with zipfile.ZipFile(stream, "w") as saved:
            for name in unsaved.namelist():
                saved.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>8</v>", unsaved.read(name)))

    assert read_points(written("a.xlsx", save)).points.tolist() == [[1, 8], [3, 8]]


def test_an_assumed_encoding_is_said_and_can_be_overruled():
    file = text("x;вид\n1;сова\n2;дятел\n", encoding="cp1251")
    assert "Windows-1252" in read_points(file).notes[0]
    named = read_points(file, encoding="cp1251")
    assert (named.labels.tolist(), named.notes) == (["сова", "дятел"], [])
    with pytest.raises(InputError, match="encoding “klingon”"):
        read_points(file, encoding="klingon")


TEXTS = {
    "kind": list("uvuvuvuv"),
    "site": list("nnnnssss"),
    "status": ["ok"] * 8,
    "gene": list("abcdefgh"),
    "remark": ["", "", "", "", "", "wet", "torn", "late"],
}


@pytest.mark.parametrize(
    ("columns", "labels"),
    [
        ("status gene remark kind", "kind"),
        ("status", None),
        ("gene", None),
        ("remark", None),
        ("kind site", None),
    ],
)
def test_a_column_of_text_is_the_labels_only_if_it_alone_names_classes(columns, labels):
    frame = pd.DataFrame({"x": np.arange(8) / 2} | {name: TEXTS[name] for name in columns.split()})
    table = read_points(text(frame.to_csv(index=False)))
    assert table.label_column == labels
    assert table.id_column == ("gene" if "gene" in columns else None)
    assert ("choose one: kind, site" in table.notes[0]) == (columns == "kind site")


R_FILES = {
    "a subset's row numbers": '"u" "v" "class"\n"3" 1.5 2 1\n"8" 3.5 4 0\n"5" 5.5 7 1\n',
    "row names": "u\tv\nfirst\t1.5\t2\nsecond\t3.5\t4\nthird\t5.5\t7\n",
    "a blank last column": "u,v,note\n3,1.5,2,\n8,3.5,4,\n5,5.5,7,wet\n",
}


@pytest.mark.parametrize("content", R_FILES.values(), ids=R_FILES)
def test_names_stay_over_their_columns_where_r_wrote_none_for_its_rows(content):
    table = read_points(text(content))
    assert (table.columns, table.points.tolist()) == (["u", "v"], PAIRS)
    assert table.ids[0] in ("3", "first")


def test_a_subject_number_is_the_id_and_another_column_that_counts_is_questioned():
    rows = "".join(f"{501 + row},{row % 3}.5,{row % 4}\n" for row in range(9))
    known, unknown = (read_points(text(f"{name},u,v\n{rows}")) for name in ("Subject", "mouse"))
    assert (known.columns, known.ids[0]) == (["u", "v"], "501")
    assert "mouse" in unknown.columns and "mouse" in unknown.notes[0]


def test_percentages_get_a_note_and_a_dash_is_a_gap():
    table = read_points(text("u;v\n1,5%;2\n3,5 %;4\n-;6\n5,5%;7\n"), skip_missing=True)
    assert table.points.tolist() == PAIRS
    assert any("percent" in note for note in table.notes)
    assert any("line 4" in note for note in table.notes)


def test_labels_that_were_saved_as_bytes_are_text():
    labels = np.array(["thé".encode(), b"oak", b"oak"])
    frame = pd.DataFrame({"x": [0.5, 1, 2], "label": labels.tolist()})
    for file in (
        written("a.npz", lambda f: np.savez(f, X=PAIRS, y=labels)),
        written("a.parquet", frame.to_parquet),
    ):
        assert read_points(file).labels.tolist() == ["thé", "oak", "oak"]


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_ids_keep_every_digit_and_the_users_own_is_preferred(kind):
    ids = [2**62 + 1, 2**62 + 2, 2**62 + 3]
    frame = pd.DataFrame({"x": [0.5, 1, 2], "sample_id": ids}, index=[5, 3, 8])
    table = read_points(written(f"a.{kind}", getattr(frame, f"to_{kind}")))
    assert (table.columns, table.ids.tolist()) == (["x"], list(map(str, ids)))


COLUMNS = {
    "depth": ["1.5", "2.5", "4", "8"],
    "span": ["3", "1", "4", "1"],
    "patient id": ["007", "008", "010", "011"],
    "kind": ["u", "v", "u", "v"],
    "remark": ["wet", "dry", "cold", "wet"],
    "unfilled": ["", "", "", ""],
}


@given(st.permutations(list(COLUMNS)), st.sets(st.integers(0, 4)), st.booleans())
def test_every_line_and_column_is_used_or_named(names, comments_at, choose):
    lines = [",".join(names), *map(",".join, zip(*map(COLUMNS.get, names), strict=True))]
    for place in sorted(comments_at, reverse=True):
        lines.insert(place, "# a remark")
    table = read_points(text("\n".join(lines)), coordinates=["depth"] if choose else None)
    notes = " ".join(table.notes)
    assert all(name in (*table.columns, table.label_column) or name in notes for name in names)
    named = {int(number) for number in re.findall(r"\d+", notes)}
    header = lines.index(",".join(names)) + 1
    assert sorted([header, *table.lines, *named]) == list(range(1, len(lines) + 1))
    assert table.ids.tolist() == COLUMNS["patient id"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("start", ["# Trees\n", "% Trees\n", "'Trees'\n", ""])
def test_the_first_letter_has_no_say_in_the_encoding(start, encoding):
    content = f"{start}x,label\n1,Café\n2,Zürich\n".encode(encoding)
    assert read_points(io.BytesIO(content)).labels.tolist() == ["Café", "Zürich"]
