import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeot_core import InputError, read_points

POINTS = [[1.5, -2.25], [3.0, 4.125], [0.75, 6.5]]
LABELS = ["thé", "pâte", "thé"]
BODY = "1.5,-2.25,thé\n3,4.125,pâte\n0.75,6.5,thé\n"
CLEAN = "depth,span,class\n" + BODY
FRENCH = CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n")


def read(content, **options):
    stream = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    stream.name = "plants.csv"
    return read_points(stream, **options)


def with_first_column(name, cells):
    rows = zip([name, *cells], CLEAN.splitlines(), strict=True)
    return "".join(f"{cell},{row}\n" for cell, row in rows)


SAVED_AS = {
    "clean": CLEAN,
    "French Excel": FRENCH.encode("cp1252"),
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "title and blank rows": "Plants,,\n,,\n" + CLEAN.replace("pâte\n", "pâte\n,,\n\n"),
    "title with a number": "Survey,2024\n\n" + CLEAN,
    "separator line": "sep=;\n" + FRENCH,
    "comments": "# made by hand\n# " + CLEAN + "# the end\n",
    "units row": CLEAN.replace("class\n", "class\ncm,cm,-\n"),
    "header twice": CLEAN.replace("pâte\n", "pâte\ndepth,span,class\n"),
    "total": CLEAN + "5.25,8.375,Total\n",
    "typographic minus": CLEAN.replace("-", "−"),
    "quoted decimal commas": '"' + FRENCH.replace(";", '","').replace("\r\n", '"\n"')[:-1],
    "pandas index": with_first_column("", "702"),
    "pandas index twice": with_first_column("Unnamed: 0", "012"),
    "id column": with_first_column("Sample_ID", ["17", "4", "99"]),
    "R row numbers": with_first_column("", "123")[1:].replace(",", " "),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them(content):
    table = read(content)
    assert table.points.tolist() == POINTS
    assert table.labels.tolist() == LABELS
    assert table.columns == ["depth", "span"]


@pytest.mark.parametrize(
    ("content", "points"),
    [
        ("1.5e+00 2.0e+00\n3.0e+00 4.0e+00\n", [[1.5, 2], [3, 4]]),
        ("1,5 2,5\n3,5 4\n", [[1.5, 2.5], [3.5, 4]]),
        ("0,1\n2,3\n", [[0, 1], [2, 3]]),
        ("0,1\n0.5,1.5\n2.5,3.5\n", [[0.5, 1.5], [2.5, 3.5]]),
        ("x\n1.5\n2\n", [[1.5], [2]]),
        ("7\n", [[7]]),
        ("# made by hand\n1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("x;y\n1.234,5;2\n1.000;0,5\n", [[1234.5, 2], [1000, 0.5]]),
        ('x,y\n"1,234",2.5\n', [[1234, 2.5]]),
        ("x,y\n0,5\n1,6\n2,7\n", [[0, 5], [1, 6], [2, 7]]),
    ],
)
def test_numbers_without_labels(content, points):
    table = read(content)
    assert table.points.tolist() == points
    assert table.labels is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("4.125", ""), r"plants.csv: line 3, column 2 \(span\) is empty"),
        ("Title\n\n" + CLEAN.replace("1.5", "about 1.5"), "line 4, column 1 .* “about 1.5”"),
        (BODY.replace("1.5", "oops"), "line 1, column 1 holds “oops”"),
        (CLEAN.replace("1.5,-2.25", "NA,NA"), "line 2, column 1"),
        (CLEAN.replace("6.5", "inf"), "line 4, column 2"),
        (CLEAN.replace("pâte", "pâte,7"), "line 3 has 4 cells"),
        ("x,y\n1.5 cm,2\n2.5 cm,3\n", "line 2, column 1"),
        ('x,y\n"1,234",2\n', "line 2, column 1 holds 1,234, which may have decimals or thousands"),
        ("x\n1,5\n2,5\n", "one number or two"),
        ("x\n1,5\n2,5\n3,5\n", "one number or two"),
        ("x y town\n1 2 New York\n3 4 Paris\n", "line 2 has 4 cells"),
        ("", "empty"),
        ("x,y\n", "no numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x81", "not text"),
    ],
)
def test_faults_are_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read_points(tmp_path / "absent.csv")


def test_arguments_settle_what_is_ambiguous():
    assert read("x\n1,5\n2,5\n", decimal=",").points.tolist() == [[1.5], [2.5]]
    assert read("x\n1,5\n2,5\n", decimal=".").points.tolist() == [[1, 5], [2, 5]]
    assert read("400,500\n1,2\n", header=True).columns == ["400", "500"]


def test_arguments_choose_the_columns():
    content = "a,b,Weight,kind,LABEL\n1,2,3,u,7\n4,5,1,v,3\n"
    assert read(content).labels.tolist() == [7, 3]
    assert read(content).columns == ["a", "b", "Weight"]
    table = read(content, coordinates=["B", 0], labels="kind", weights="weight")
    assert table.points.tolist() == [[2, 1], [5, 4]]
    assert (table.labels.tolist(), table.weights.tolist()) == (["u", "v"], [3, 1])
    assert read(content, labels=False).labels is None
    with pytest.raises(InputError, match="no column 'c'"):
        read(content, coordinates=["c"])


def test_transposing():
    table = read(
        "Plants\ndepth,1.5,3,0.75\nspan,-2.25,4.125,6.5\nclass,thé,pâte,thé\n", transpose=True
    )
    assert (table.points.tolist(), table.labels.tolist()) == (POINTS, LABELS)


@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 2), min_size=1, max_size=6),
    st.sampled_from([",", ";", "\t", " ", "|"]),
)
def test_any_floats_come_back_exactly(rows, separator):
    content = "\n".join(separator.join(map(str, row)) for row in [("x", "y"), *rows])
    assert read(content).points.tolist() == [list(row) for row in rows]


@given(st.text('0123456789,;.\t\n "e-x#', max_size=60), st.booleans())
def test_any_text_gives_points_or_a_deliberate_message(content, transpose):
    try:
        assert np.isfinite(read(content, transpose=transpose).points).all()
    except InputError as error:
        assert error.__cause__ is None


def test_a_title_is_not_a_header_and_na_can_be_a_label():
    assert read("Sizes of some leaves\n1.5 2\n3 4\n").columns == ["column 1", "column 2"]
    assert read("x,region\n1,NA\n3,EU\n").labels.tolist() == ["NA", "EU"]
