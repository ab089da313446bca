"""From tables as researchers have them to two clouds: splits, gaps, labels apart, and warnings."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from kmeot_core import InputError, Problem, read_pair, read_points, solve_emd
from kmeot_core.reading.files import File

from files import text, workbook, written

# The bay's fish are the lake's, 2 longer and 1 deeper. The river's are in neither cloud.
FISH = """tag,site,length,depth,year
a1,lake,10,3,2011
a2,Bay,12,4,2011
a3,river,50,9,2012
a4,lake,20,6,2014
a5,bay,22,7,2014
"""
SIZES = {"coordinates": ["length", "depth"]}


def emd(source, target):
    return solve_emd(Problem(source.points, target.points)).transport_cost


@pytest.mark.parametrize(
    "file",
    [
        text(FISH),
        File("a.csv.gz", gzip.compress(FISH.encode())),
        written("a.parquet", pd.read_csv(io.StringIO(FISH)).to_parquet),
    ],
    ids=lambda file: file.name,
)
def test_a_file_is_split_by_two_values_of_a_column(file):
    source, target = read_pair(file, split=("Site", "lake", "bay"), **SIZES)
    assert emd(source, target) == pytest.approx(2**2 + 1**2)
    assert (source.rows.tolist(), target.rows.tolist()) == ([1, 4], [2, 5])
    assert "Left out: 1 row with river." in source.notes[0]


@pytest.mark.parametrize(
    ("split", "rows"),
    [(("year", 2012), ([1, 2], [3, 4, 5])), ((4, 2014.0, "2011"), ([4, 5], [1, 2]))],
)
def test_a_column_of_numbers_splits_and_is_then_no_coordinate(split, rows):
    source, target = read_pair(text(FISH), split=split)
    assert (source.rows.tolist(), target.rows.tolist()) == rows
    assert source.columns == ["length", "depth"]


@pytest.mark.parametrize(
    ("split", "message"),
    [
        (("site", "lake", "sea"), "never holds “sea”. It holds: lake, Bay, river, bay"),
        (("site", "lake", "lake"), "two different values"),
        (("site", "lake"), "cannot be split at"),
        (("year", 1990), "runs from 2011 to 2014"),
        ("site", "Give a column with"),
        (None, "only one cloud.*split"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(split, message):
    with pytest.raises(InputError, match=message):
        read_pair(text(FISH), split=split)


def test_gaps_are_refused_with_the_offer_to_skip_and_count_them():
    file = text(FISH + "a6,lake,NA,4,2014\na7,bay,,?,2014\na8,lake,30,8,2015\n")
    with pytest.raises(InputError, match=r"line 7, column 3 .* skip_missing=True"):
        read_points(file)
    table = read_points(file, skip_missing=True)
    assert table.rows.tolist() == [1, 2, 3, 4, 5, 8]
    assert table.notes[0] == (
        "Skipped 2 incomplete rows of 8: lines 7, 8. The gaps are in length (2), depth (1)."
    )


def test_only_gaps_that_matter_count_and_a_slip_is_no_gap():
    assert read_pair(text(FISH.replace("50", "NA")), split=("site", "lake", "bay"))
    assert len(read_points(text(FISH.replace("2012", "")), skip_missing=True, **SIZES).points) == 5
    with pytest.raises(InputError, match="holds “5o”"):
        read_points(text(FISH.replace("50", "5o")), skip_missing=True)
    with pytest.raises(InputError, match=r"every row has a gap.*skip_columns=\['y'\]"):
        read_points(text("x,y\n1,NA\n2,NA\n"), skip_missing=True)


@given(st.lists(st.tuples(st.sampled_from("stu"), st.none() | st.integers(-9, 9)), min_size=2))
def test_a_row_number_finds_the_same_record_as_pandas(records):
    frame = pd.DataFrame([("s", 1), ("t", 2), *records], columns=["site", "x"]).assign(y=0.5)
    file = text("Catch\n" + frame.rename_axis("id").to_csv())
    for side, table in zip(
        "st", read_pair(file, split=("site", "s", "t"), skip_missing=True), strict=True
    ):
        expected = frame[frame.site == side].dropna()
        assert table.ids.tolist() == list(map(str, expected.index))
        assert_array_equal(frame.iloc[table.rows - 1][["x", "y"]], table.points)
        assert_array_equal(table.lines, table.rows + 2)


POINTS = text("id,x\nk1,1\nk2,NA\nk3,3\nk4,4\n")
LABEL_FILES = {
    "bare": text("red deer\nfox\nfox\nred deer\n", "y.txt"),
    "named": text("species\nred deer\nfox\nfox\nred deer\n", "y.csv"),
    "by id": text("id;species\nk4;red deer\nk3;fox\nk9;owl\nk1;red deer\n", "y.csv"),
    "npy": written("y.npy", lambda f: np.save(f, ["red deer", "fox", "fox", "red deer"])),
    "workbook": workbook(y=[["red deer"], ["fox"], ["fox"], ["red deer"]]),
    "parquet": written(
        "y.parquet", pd.DataFrame({"c": ["red deer", "fox", "fox", "red deer"]}).to_parquet
    ),
}


@pytest.mark.parametrize("labels", LABEL_FILES.values(), ids=LABEL_FILES)
def test_labels_from_their_own_file_stay_with_their_rows(labels):
    table = read_points(POINTS, labels_file=labels, skip_missing=True)
    assert table.labels.tolist() == ["red deer", "fox", "red deer"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\n2\n1\n", "y.csv: it has 3 labels for 4 rows"),
        ("label\n1\n2\n1\n", "3 labels for 4 rows"),
        ("1\n2\n1\n2\n1\n", "5 labels for 4 rows"),
        ("q1,1\nq2,2\n", "none of the points' ids"),
        ("k1,1\nk1,2\n", "two different labels"),
    ],
)
def test_labels_that_do_not_fit_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        read_points(POINTS, labels_file=text(content, "y.csv"), skip_missing=True)


def test_one_labels_file_is_the_sources_and_two_are_for_both():
    files, labels = (text("x\n1\n2\n"), text("x\n3\n4\n")), (text("0\n1\n"), text("1\n0\n"))
    assert read_pair(*files, labels_file=labels[0])[1].labels is None
    assert read_pair(*files, labels_file=labels)[1].labels.tolist() == [1, 0]


def pair_of(**changed):
    """Two clouds without a fault, but for the columns that are given a pair of values."""
    random = np.random.default_rng(0)
    frames = [
        pd.DataFrame(random.normal(size=(40, 4)) + shift, columns=list("wxyz")) for shift in (0, 1)
    ]
    frames = [
        each.assign(**{name: both[side] for name, both in changed.items()})
        for side, each in enumerate(frames)
    ]
    return [
        text(each.to_csv(index=False), name)
        for each, name in zip(frames, ("a.csv", "b.csv"), strict=True)
    ]


SPREAD = np.linspace(-1, 1, 40)
WARNED = {
    "one column": (pair_of(x=(900 * SPREAD, 900 * SPREAD)), "“x” makes up nearly all of the cost"),
    "two columns": (
        pair_of(x=(20 * SPREAD, 20 * SPREAD), z=(25 * SPREAD, 25 * SPREAD)),
        "“z”, “x” make up 99% of the cost",
    ),
    "one row": (
        pair_of(y=(SPREAD, np.where(np.arange(40) == 6, -9999, SPREAD))),
        "Row 7 of the target",
    ),
    "a marker": (pair_of(year=(2011, 2014)), "“year” is constant in each cloud"),
}


@pytest.mark.parametrize(("files", "words"), WARNED.values(), ids=WARNED)
def test_a_warning_names_the_cause_and_each_remedy_ends_it(files, words):
    source, target = read_pair(*files)
    (concern,) = source.concerns
    assert words in source.notes[-1] and words in target.notes[-1]
    assert concern.remedies
    for remedy in concern.remedies:
        assert read_pair(*files, **remedy.options)[0].concerns == ()


def test_sound_tables_get_no_warning_and_a_warning_goes_when_its_cause_does():
    assert read_pair(*pair_of(blank=(0, 0)))[0].notes == []
    warned = read_pair(*WARNED["one column"][0])
    assert read_pair(*warned, scale="standardise")[1].notes == []


def test_a_column_of_ids_that_is_left_out_becomes_the_id():
    files = [
        text("".join(f"{base + 977 * row},{row % 3 + shift},{row % 2}\n" for row in range(8)))
        for base, shift in ((10**6, 0), (2 * 10**6, 1))
    ]
    assert read_pair(*files)[0].notes[0].startswith("Column 1 makes up nearly all")
    source, target = read_pair(*files, skip_columns=["column 1"])
    assert (emd(source, target), source.ids[1]) == (pytest.approx(1), "1000977")


def test_blank_labels_are_named_by_their_lines_and_can_be_skipped():
    labels = np.where(np.isin(np.arange(40), [3, 30]), "", np.tile(["u", "v"], 20))
    files = pair_of(label=(labels, labels))
    (concern,) = read_pair(*files)[0].concerns
    assert "lines 5, 32" in concern.text
    source, target = read_pair(*files, **concern.remedies[0].options)
    assert (len(source.points), len(target.points), source.concerns) == (38, 40, ())


def test_unlike_class_shares_are_information_only():
    labels = np.repeat(["u", "v"], 20), np.repeat(["u", "v"], [36, 4])
    (concern,) = read_pair(*pair_of(label=labels))[0].concerns
    assert "at least 40% of it to another class" in concern.text
    assert concern.remedies == ()


def test_a_column_of_sides_is_not_ignored_in_silence():
    both = text("x,set\n1,source\n2,target\n3,target\n")
    assert "set says which rows" in read_points(both).notes[0]
    assert "marks 2 rows as the target" in read_pair(both, text("x\n5\n"))[0].notes[-1]
    with pytest.raises(InputError, match=r"holds “test”.*split=\('set', 'source', 'target'\)"):
        read_pair(text("x,set\n1,source\n2,target\n3,target\n4,test\n"))


@pytest.mark.parametrize("scales", [["standardise"], ["unit"], ["unit", "standardise"]])
def test_any_scaling_leads_back_to_the_files_units(scales):
    plain = tables = read_pair(*WARNED["one column"][0])
    for scale in scales:
        tables = read_pair(*tables, scale=scale)
    for before, after in zip(plain, tables, strict=True):
        some = after.take(np.array([7, 2, 30]))
        assert_array_equal(some.unscaled, before.points[[7, 2, 30]])
        assert_allclose(some.in_file_units(some.points), some.unscaled, atol=1e-9)
