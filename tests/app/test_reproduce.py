import csv
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from kmeot_core import Problem, Table, hot_da, solve_kme
from kmeot_core.experiments.images import WHOLE
from kmeot_core.experiments.scores import DEFAULT, TUNED, UNTUNED, Measurement, summarise
from kmeot_core.experiments.shortfalls import causes_out_of_sample, steps_of_hot_da
from kmeot_ui.cli import main
from kmeot_ui.drawing.wire import encode
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.views.papers.page import PAPERS
from kmeot_ui.views.papers.result_charts import RESULTS, published, read_rows

from harness import ROOT

DATA = Path(os.environ.get("KMEOT_DATA", ""))
needs_data = pytest.mark.skipif(
    "KMEOT_DATA" not in os.environ, reason="KMEOT_DATA names no data folder"
)


def run(tmp_path, *arguments):
    main(["reproduce", *map(str, arguments), "--quick", "--out", str(tmp_path / "out")])
    (table,) = (tmp_path / "out").glob("*.csv")
    assert "Plotly.newPlot" in table.with_suffix(".html").read_text(encoding="utf-8")
    assert json.loads(table.with_suffix(".json").read_text())["command"].endswith("--quick")
    return table.stem, {
        (row.table, row.task, row.method, row.tuning): row.mean for row in read_rows(table)
    }


def test_tuning_picks_the_best_mean_and_not_the_best_of_each_run():
    runs = {DEFAULT: (50, 50), "a": (90, 0), "b": (60, 60)}
    scores = [
        Measurement("t", "x", "m", setting, value)
        for setting, values in runs.items()
        for value in values
    ]
    assert [(row.tuning, row.mean) for row in summarise(scores, max)] == [
        (UNTUNED, 50),
        (TUNED, 60),
    ]


def test_gaussians(tmp_path):
    means = run(tmp_path, "gaussians")[1]
    assert len({method for _, _, method, _ in means}) == 6
    in_sample, on_new_points = ((f"d = 100, {where} sample", "20") for where in ("in", "out of"))
    assert means[*in_sample, "KME", UNTUNED] < 0.8 * means[*in_sample, "EMD", UNTUNED]
    assert means[*on_new_points, "KME", UNTUNED] < 0.8 * means[*in_sample, "EMD", UNTUNED]
    assert (*on_new_points, "EMD", UNTUNED) not in means


def test_the_stored_dimension_study_is_what_its_command_makes(tmp_path):
    main(["reproduce", "dimension", "--quick", "--out", str(tmp_path)])
    made, stored = (
        list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
        for path in (tmp_path / "dimension-quick.csv", RESULTS / "dimension.csv")
    )
    assert len(made) == 1 + 2 * 5 * 6
    for ours, kept in zip(made[1:], stored[1:], strict=False):
        assert ours[:4] == kept[:4]
        assert float(ours[4]) == pytest.approx(float(kept[4]), rel=0.01)


def test_a_quick_rerun_always_has_a_figure():
    bench, values = Workbench(), {"experiment": "gaussians", "run": "quick", "panel": "1000-in"}
    bench.start_frame(at_rest=False)
    waiting = PAPERS.frame(values, bench).items
    finished = PAPERS.frame(values).items
    assert waiting["first-chart"].figure["data"] and finished["first-chart"].figure["data"]
    assert "d = 10, " in finished["first-chart"].title


def test_the_dot_plot_and_its_conclusion_hold_the_stored_and_published_figures():
    items, rows = PAPERS.frame({}).items, read_rows(RESULTS / "office-decaf6.csv")
    figure = items["first-chart"].figure
    dots = next(trace for trace in figure["data"] if trace.get("name") == "published")
    names = figure["layout"]["yaxis"]["ticktext"]
    assert (dots["x"][0], names[dots["y"][0]]) == (91.89, "EMD")
    ours = {row[:3]: row.mean for row in rows}  # A tuned row follows its untuned one.
    theirs = [row for row in published("office-decaf6") if row.table != WHOLE]
    gaps = [row.mean - ours[row[:3]] for row in theirs if row[:3] in ours]
    assert f"{sum(gap <= 3 for gap in gaps)} of the {len(gaps)} published" in items["findings"].lead


def test_moons_and_its_rerun_on_the_page(tmp_path):
    means = run(tmp_path, "moons")[1]
    hot, unadapted = (
        means["accuracy in %", "30°", method, UNTUNED] for method in ("HOT-DA", "No adaptation")
    )
    assert hot > 99 > unadapted
    assert {"JDOT", "MADAOT"} < {method for _, _, method, _ in means}
    shown = PAPERS.frame({"experiment": "moons", "run": "quick"}).items["table"]
    on_the_page = {
        (table, task, method, tuning): float(cell.split()[0])
        for table, method, tuning, *cells in shown.rows
        for task, cell in zip(shown.header[3:], cells, strict=True)
    }
    assert on_the_page == pytest.approx(means, abs=0.051)


def test_office_on_other_features_is_never_set_beside_the_paper(tmp_path):
    labels, random = np.arange(36) % 3, np.random.default_rng(0)
    for name in ("DSLR_x", "webcam"):
        savemat(
            tmp_path / f"{name}.mat",
            {"fts": np.eye(3, 8)[labels] + 0.05 * random.random((36, 8)), "labels": labels},
        )
    stem, means = run(tmp_path, "office", "--data", tmp_path)
    assert (stem, published(stem)) == ("office-8-features-quick", [])
    assert means["in sample", "W→D", "No adaptation", UNTUNED] == 100
    assert len({method for table, _, method, _ in means if table == "in sample"}) == 8
    whole = {method: mean for (table, _, method, _), mean in means.items() if table == WHOLE}
    assert whole == dict.fromkeys(["No adaptation", "EMD", "Sinkhorn", "JDOT", "HOT-DA"], 100)


def test_hot_das_published_figures_stand_only_beside_whole_domains():
    assert {row.table for row in published("office-decaf6") if row.method == "HOT-DA"} == {WHOLE}
    for protocol, expected in (("few", set()), ("whole", {("96.3", "92.5")})):
        rows = PAPERS.frame({"protocol": protocol}).items["table"].rows
        assert {row[3:] for row in rows if row[1:3] == ("HOT-DA", "published")} == expected
    assert (
        "weakest step is the clustering"
        in PAPERS.frame({"protocol": "whole"}).items["findings"].text
    )
    assert "On the other classes KME scores 89.8%" in PAPERS.frame({}).items["findings"].text


@pytest.mark.parametrize("experiment", ["office-decaf6", "office-512-features"])
@pytest.mark.parametrize("protocol", ["few", "whole"])
def test_both_protocols_are_stored_for_both_kinds_of_features(experiment, protocol):
    rows = PAPERS.frame({"experiment": experiment, "protocol": protocol}).items["table"].rows
    assert {"JDOT", "HOT-DA"} < {row[1] for row in rows}


@pytest.mark.parametrize(
    ("places", "blamed"),
    [
        ([0, 0, 10, 10], None),
        ([10, 10, 0, 0], "Matching alone"),
        ([0, 0, 0.6, 30], "Clustering alone"),
    ],
)
def test_only_the_step_of_hot_da_that_fails_is_blamed(places, blamed):
    labels, jitter = np.repeat([0, 0, 1, 1], 10), np.random.default_rng(0).random((2, 40, 1)) / 2
    source = Table(10 * labels[:, None] + jitter[0], labels, ["x"], [])
    target = Table(np.repeat(places, 10)[:, None] + jitter[1], labels, ["x"], [])
    problem = Problem(source.points, target.points)
    steps = steps_of_hot_da(problem, hot_da(problem, labels, n_neighbors=9), source, target)
    assert {name for name, share in steps.items() if share < 90} == {blamed} - {None}


def test_a_class_with_no_images_left_over_caps_the_score_out_of_sample():
    labels = np.repeat([0, 1, 2, 3], 3)
    every = Table(np.eye(4)[labels] + np.arange(12)[:, None] / 1000, labels, list("wxyz"), [])
    solution = solve_kme(Problem(every.points, every.points))
    causes = causes_out_of_sample(solution, every, every.take(np.array([0, 3, 4, 6])), every)
    assert causes == {"Best possible": 75, "As few, in sample": 75, "Only classes left": 100}


@needs_data
@pytest.mark.parametrize(
    ("name", "folder", "stem"),
    [("office", "office-decaf6", "office-decaf6"), ("digits", "digits", "digits")],
)
def test_real_data(tmp_path, name, folder, stem):
    found, means = run(tmp_path, name, "--data", DATA / folder)
    assert found == f"{stem}-quick"
    assert min(means.values()) > 20  # Chance is 10.


@pytest.mark.parametrize("name", ["office", "digits"])
def test_a_missing_folder_says_what_to_download(tmp_path, name, capsys):
    with pytest.raises(SystemExit):
        main(["reproduce", name, "--data", str(tmp_path / "absent")])
    assert re.search(r"\.mat.*Download", capsys.readouterr().err)


def test_the_stored_decaf6_run_is_within_three_points_of_the_paper():
    ours = {
        (row.table, row.task, row.method): row.mean
        for row in read_rows(RESULTS / "office-decaf6.csv")
    }
    compared = [
        abs(ours[row.table, row.task, row.method] - row.mean)
        for row in published("office-decaf6")
        if row.table == "in sample" and row.task in ("D→W", "W→D") and row.method in ("EMD", "KME")
    ]
    assert len(compared) == 4
    assert max(compared) <= 3


@pytest.mark.parametrize("experiment", PAPERS.settings["experiment"].options)
def test_the_papers_page_draws_every_experiment(experiment):
    items = PAPERS.frame({"experiment": experiment}).items
    assert items["first-chart"].figure["data"]
    assert json.dumps(encode(items), allow_nan=False)


def test_the_worked_example_off_euclidean_space(capsys):
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(import numpy.*?)```", manual, re.DOTALL)[1], {})
    assert float(capsys.readouterr().out) == pytest.approx(1.5, abs=0.3)
