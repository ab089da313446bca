import csv
import io
import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeot_core import Table, datasets
from kmeot_core.reading.files import File
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.drawing.figures import figure
from kmeot_ui.drawing.items import Chart
from kmeot_ui.drawing.scene import Scene
from kmeot_ui.drawing.wire import encode
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.exports.csv_text import to_csv
from kmeot_ui.menu import PAGES as ALL_PAGES
from kmeot_ui.stored.sharing import Opened, experiment_of, link_query, read_experiment, read_link

PAGES = {name: page for name, page in ALL_PAGES.items() if "data" in page.settings}
NAMES = ["=1+1", '"); import os\n<img src=x> $a$']


def own_data(size):
    sample, weights = datasets.moons(size), np.linspace(1, 2, size)
    labels = np.array(NAMES, object)[sample.source_labels]
    return OwnData(
        *(
            Table(cloud, labels, ["@x", "**b**"], [], weights, "a.csv", "-c")
            for cloud in (sample.source, sample.target)
        )
    )


def frame_of(page, own=None, **values):
    chosen = values | {"data": "own"} if own else values
    return PAGES[page].frame(chosen, Workbench(own), with_sweeps=False)


def table(page, frame, name):
    content = PAGES[page].exports(frame).files[f"{name}.csv"]().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content, newline="")))


def pictures(frame):
    return {
        name: encode(item) for name, item in frame.items.items() if isinstance(item, Scene | Chart)
    }


def reopened(file):
    page, opened, own = read_experiment(file)
    assert opened.notices == []
    return page.frame(opened.values, Workbench(own), with_sweeps=False)


def check_script(page, frame, capsys):
    exec(PAGES[page].exports(frame).script, {})
    printed = capsys.readouterr().out
    titles = {name: method.title for name, method in METHODS.items()} | {
        "hot": "HOT-DA",
        "none": "No adaptation",
    }
    columns = ["accuracy"] if page == "adaptation" else ["transport_cost", "marginal_error"]
    if page != "adaptation" and frame.clouds.truth is not None:
        columns.append("map_error")
    rows = table(page, frame, "metrics")
    assert {row["method"] for row in rows} >= {"emd", *frame.solutions}
    for row in rows:
        for column in columns:
            label = f"{titles.get(row['method'], row['method'])} {column.replace('_', ' ')}"
            found = re.search(rf"^{label} (\S+)$", printed, re.MULTILINE | re.IGNORECASE)
            assert float(found[1]) == pytest.approx(float(row[column]), rel=1e-9)
    return printed


@pytest.mark.parametrize(
    ("page", "values"),
    [
        ("transport", {}),
        (
            "transport",
            {"data": "ring", "size": 20, "cost": "euclidean", "lam": 3.0, "form": "simplified"},
        ),
        ("transport", {"size": 20, "edits": "ms_0_1_1*rt_3*at_0_0*cs_0.5_0"}),
        ("adaptation", {"size": 30, "angle": 60.0, "jdot": True, "madaot": True, "curve": False}),
        ("adaptation", {"size": 30, "edits": "ct_0.2_0*as_0_0"}),
        (
            "regularizers",
            {"data": "moons", "size": 20, "first": "group-lasso", "second": "partial"},
        ),
        ("adaptation", {"angle": 85.0, "noise": 0.2, "imbalance": 2.0, "atom_weights": "source"}),
        ("adaptation", {"data": "digits", "size": 40, "classifier": "1nn", "blur": 0.5}),
    ],
)
def test_the_script_gives_the_numbers_on_screen(page, values, capsys):
    frame = frame_of(page, **values)
    printed = check_script(page, frame, capsys)
    if page == "transport":
        cost = float(re.search(r"KME transport cost (\S+)", printed)[1])
        assert frame.items["kme-readout"].entries[0].value == f"{cost:.4g}"


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("size", [30, 200])
def test_an_experiment_loads_to_the_same_picture_and_script(
    page, size, tmp_path, monkeypatch, capsys
):
    own = own_data(size)
    frame = frame_of(page, own, rows=40, seed=3)
    saved = tmp_path / 'it\'s "saved".json'
    saved.write_text(experiment_of(PAGES[page], frame, own).to_json())
    again = reopened(File.open(saved))
    assert pictures(again) == pictures(frame)
    monkeypatch.chdir(tmp_path)
    assert check_script(page, again, capsys)


@pytest.mark.parametrize("page", PAGES)
def test_a_link_spells_out_every_setting(page):
    frame = frame_of(page, size=20, angle=12.5)
    query = link_query(PAGES[page], frame, None)
    assert query.keys() == {"v", *PAGES[page].settings}
    assert read_link(query, PAGES[page]) == Opened(frame.values, [])
    assert "another release" in read_link(query | {"v": "99"}, PAGES[page]).notices[0]


def test_every_number_in_an_edited_link_is_the_number_used():
    page = PAGES["transport"]
    query = link_query(page, frame_of("transport", size=8), None) | {"sigma": "0.5", "nu": "3"}
    frame = page.frame(read_link(query, page).values)
    assert (frame.values["sigma"], frame.values["nu"]) == (0.5, 3)


def test_a_long_file_is_sampled_and_exported_whole():
    own = own_data(50_000)
    frame = frame_of("transport", own, rows=60)
    assert "60 of the source's 50,000 rows" in frame.notes[0]
    rows, solved = table("transport", frame, "kme-moved"), frame.clouds.rows[0]
    moved = np.array([[float(row["moved @x"]), float(row["moved **b**"])] for row in rows])
    assert_allclose(moved, frame.solutions["kme"].transform(own.source.points), atol=1e-5)
    assert_array_equal(np.flatnonzero([row["moved by"] == "plan" for row in rows]), solved)
    assert (
        sum(row["moved by"] == "no map" for row in table("transport", frame, "emd-moved"))
        == 50_000 - 60
    )
    plan = [
        list(map(float, row.values()))[1:] for row in table("transport", frame, "sinkhorn-plan")
    ]
    assert_array_equal(plan, frame.solutions["sinkhorn"].plan)


def test_no_cell_is_a_formula_and_other_text_is_as_typed():
    frame = frame_of("adaptation", own_data(80), rows=60, angle=0.0)
    for name in PAGES["adaptation"].exports(frame).files:
        for row in table("adaptation", frame, name.removesuffix(".csv")):
            for cell in [*row, *row.values()]:
                assert not re.match(r"[=+@]|-\D", cell)
    predictions = table("adaptation", frame, "predictions")
    assert len(predictions) == len(table("adaptation", frame, "hot-moved")) == 80
    assert {row["predicted by hot"] for row in predictions} == {"'=1+1", NAMES[1]}
    assert (
        to_csv([["-1", -2.5, " =A1", "a=b"]]).decode("utf-8-sig") == '"-1",-2.5,"\' =A1","a=b"\r\n'
    )


@pytest.mark.parametrize("page", PAGES)
def test_every_panel_is_a_valid_plotly_figure_without_markup(page):
    frame = frame_of(page, own_data(30))
    for name in pictures(frame):
        content = json.dumps(figure(frame.items[name], frame.items["legend"]), allow_nan=False)
        assert "<img" not in content
        assert "$" not in content
        # The browser fills in the colours.
        uncoloured = json.loads(
            content, object_hook=lambda d: {k: v for k, v in d.items() if "color" not in k}
        )
        assert go.Figure(uncoloured).data
