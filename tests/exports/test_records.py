"""Every exported row is tied to its record, whatever was sampled, scaled or edited."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeot_core import Problem, read_pair, solve_sinkhorn
from kmeot_core.reading.files import File
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.stored.sharing import experiment_of, read_experiment

from files import text
from survey import as_csv, parsed, survey, uploaded

SURVEY, SIZES = survey(200), ["mass", "length"]
MOVED = ["moved mass", "moved length"]
EDITS = ["", "ms_0_0.01_0.02*mt_3_0_0", "rs_2*rt_0*as_0_0*at_1_1*ms_2_1_1*ct_0.1_0"]


def exported(page, own, **values):
    frame = PAGES[page].frame(
        {"data": "own", "rows": 30, **values}, Workbench(own), with_sweeps=False
    )
    return frame, PAGES[page].exports(frame)


@pytest.mark.parametrize("edits", EDITS)
@pytest.mark.parametrize("scale", ["none", "standardise"])
def test_every_row_leaves_with_its_id_its_row_and_its_own_values(edits, scale):
    files = exported("adaptation", uploaded(SURVEY, scale=scale), edits=edits)[1].files
    for name, site in (
        ("kme-moved", "north"),
        ("hot-moved", "north"),
        ("predictions", "south"),
        ("clusters", "south"),
    ):
        table, expected = parsed(files[f"{name}.csv"]()), SURVEY[SURVEY.site == site].dropna()
        assert table["tree id"].isna().sum() == edits.count(f"a{'s' if site == 'north' else 't'}")
        table = table.dropna(subset="tree id")
        assert_array_equal(table.row - 1, expected.index)
        assert_array_equal(table.line, table.row + 1)
        assert (
            table[["tree id", *SIZES, "kind"]].values.tolist()
            == expected[["tree id", *SIZES, "kind"]].values.tolist()
        )
        assert table.iloc[:, -2].notna().all()


def test_moved_points_are_in_the_files_units():
    frame, exports = exported("transport", uploaded(SURVEY), epsilon=0.2, form="separable")
    used = SURVEY.dropna()
    mean, deviation = used[SIZES].mean(), used[SIZES].std(ddof=0)
    source, target = (
        ((used[used.site == site][SIZES] - mean) / deviation).values for site in ("north", "south")
    )
    rows, columns = frame.clouds.rows
    kinds = used[used.site == "north"].kind
    weights = kinds.iloc[rows].map(kinds.value_counts() / kinds.iloc[rows].value_counts())
    moved = solve_sinkhorn(Problem(source[rows], target[columns], weights), 0.2).transform(source)
    table = parsed(exports.files["sinkhorn-moved.csv"]())
    assert_allclose(table[MOVED], moved * deviation.values + mean.values, rtol=1e-6)


def test_an_edit_touches_only_its_own_record_and_says_so():
    own = uploaded(SURVEY, scale="none")
    frame, exports = exported(
        "transport", own, edits="rs_0*ms_0_4100_20*as_3900_20", form="separable"
    )
    table, sample = parsed(exports.files["emd-moved.csv"]()), frame.clouds.as_drawn.rows[0]
    edited = table.dropna(subset="edit")
    assert dict(edited.edit) == {
        sample[0]: "removed",
        sample[1]: "dragged",
        len(table) - 1: "added",
    }
    assert edited["edited mass"].tolist()[1:] == [4100, 3900]
    solved = table[table["moved by"] == "plan"]
    assert_array_equal(solved[MOVED], frame.solutions["emd"].transported)
    plan = parsed(exports.files["emd-plan.csv"]())
    assert plan["source row"].tolist() == solved.row.tolist()
    assert plan["tree id"].tolist()[:-1] == solved["tree id"].tolist()[:-1]
    row, key = re.fullmatch(r"target row (\d+) \((\d+)\)", plan.columns[5]).groups()
    assert SURVEY.loc[int(row) - 1, "tree id"] == key


def test_a_shifted_cloud_takes_its_unsampled_rows_along():
    own = uploaded(SURVEY, scale="none")
    frame, exports = exported("transport", own, edits="cs_500_0", form="separable")
    moved = frame.solutions["sinkhorn"].transform(own.source.points + np.array([500, 0]))
    assert_allclose(parsed(exports.files["sinkhorn-moved.csv"]())[MOVED], moved, rtol=1e-6)


def test_the_users_names_win_and_each_file_keeps_its_spelling():
    files = text("row,u,Line,class\n5,0,0.5,a\n6,1,2.5,b\n"), text("LINE,U\n1.5,0\n3.5,1\n")
    exports = exported("adaptation", OwnData(*read_pair(*files)))[1]
    assert list(parsed(exports.files["emd-moved.csv"]()))[:5] == [
        "row (kmeot)",
        "line (kmeot)",
        "row",
        "u",
        "Line",
    ]
    assert list(parsed(exports.files["predictions.csv"]()))[:4] == [
        "row",
        "line (kmeot)",
        "U",
        "LINE",
    ]


def test_a_stray_is_named_by_its_row_in_the_file():
    table = survey(20)
    row = table.index[table.site == "south"][-1]
    table.loc[row, "mass"] = 1e7
    frame = exported("transport", uploaded(table, scale="none"), edits="rt_0", form="separable")[0]
    assert frame.notes[0].startswith(f"Row {row + 1} of the target")


@pytest.mark.parametrize("scale", ["standardise", "unit"])
def test_a_saved_experiment_gives_the_same_tables(scale):
    own = uploaded(SURVEY, scale=scale)
    frame, exports = exported("adaptation", own, edits=EDITS[2])
    saved = experiment_of(PAGES["adaptation"], frame, own).to_json()
    _, opened, again = read_experiment(File("saved.json", saved.encode()))
    reopened = exported("adaptation", again, **opened.values)[1]
    assert again.fingerprint == own.fingerprint
    for name, file in exports.files.items():
        assert reopened.files[name]() == file(), name


@pytest.mark.parametrize("edits", EDITS)
def test_the_script_reads_two_files_of_one_name_and_predicts_without_labels(
    edits, tmp_path, monkeypatch
):
    source, target = (SURVEY[SURVEY.site == site].dropna() for site in ("north", "south"))
    target = target.drop(columns=["kind", "site"])
    exports = exported("adaptation", uploaded(source, target), edits=edits)[1]
    for folder, frame in (("source", source), ("target", target)):
        assert f"in a folder named {folder}" in exports.script
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "survey.csv").write_text(as_csv(frame))
    monkeypatch.chdir(tmp_path)
    exec(exports.script, script := {})
    table = parsed(exports.files["predictions.csv"]()).dropna(subset="tree id")
    assert script["predictions"]["HOT-DA"].tolist() == table["predicted by hot"].tolist()
