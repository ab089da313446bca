"""The views for data without a true map, and the tables behind all that is on screen."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kmeot_core import assess, solve_sinkhorn
from kmeot_ui.drawing.items import Refusal
from kmeot_ui.drawing.scene import Labels
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.two_clouds.exports.csv_tables import files_on_screen
from kmeot_ui.two_clouds.measures import MEASURES

from survey import as_csv, parsed, survey, uploaded

SURVEY = survey(20)
OWN = uploaded(SURVEY)


def drawn(page, own=OWN, on_screen=None, **values):
    bench = Workbench(own)
    bench.on_screen = on_screen
    return PAGES[page].frame({"data": "own", **values} if own else values, bench)


def table(frame, name):
    return parsed(files_on_screen(frame)[f"{name}.csv"]())


def on_five_splits(frame, epsilon):
    clouds = frame.clouds
    labels = clouds.source_labels, clouds.target_labels
    given = {"epsilon": epsilon, "classifier": frame.values["classifier"]}
    return [assess(clouds.problem, solve_sinkhorn, *labels, seed=k, **given) for k in range(5)]


def test_the_comparison_its_table_and_its_script_agree(tmp_path, monkeypatch, capsys):
    frame = drawn("transport", picture="compare", epsilon=0.123)
    rows = frame.items["comparison"].rows
    assert [row.title for row in rows[:3]] == ["Not moving", "EMD", "KME separable"]
    (row,) = (row for row in rows if row.setting == "ε = 0.123")
    fits = [run.held_out_fit for run in on_five_splits(frame, 0.123)]
    assert float(row.measures[0].mean) == pytest.approx(np.mean(fits), rel=5e-3)
    assert float(row.measures[0].spread[2:]) == pytest.approx(np.std(fits, ddof=1), abs=5e-3)
    assert row.is_current

    numbers = table(frame, "comparison")
    assert_allclose(numbers[numbers.epsilon == 0.123].held_out_fit, fits)
    assert set(numbers.scale) == {"standardise"}

    (tmp_path / "survey.csv").write_text(as_csv(SURVEY))
    monkeypatch.chdir(tmp_path)
    exec(PAGES["transport"].exports(frame).script, {})
    printed = re.search(r"ε = 0.123 held_out_fit (\S+)", capsys.readouterr().out)
    assert float(printed[1]) == pytest.approx(np.mean(fits))


@pytest.mark.parametrize(("page", "view"), [("transport", "picture"), ("regularizers", "view")])
def test_a_row_loads_what_it_was_measured_on_and_none_is_called_optimal(page, view):
    frame = drawn(page, **{view: "compare"})
    said = frame.items["finding-compared"]
    assert "need not mean the best map" in said.text and "optimal" not in said.lead + said.text
    still, *rows = frame.items["comparison"].rows
    assert still.values == {}
    for row in rows:
        loaded = PAGES[page].prepare(frame.values | row.values, Workbench(OWN)).values
        assert loaded[view] != "compare"
    row = next(row for row in rows if row.title == "KME separable")
    solution = drawn(page, **row.values).solutions[
        "kme" if page == "transport" else "kme-separable"
    ]
    assert solution.parameters["form"] == "separable"
    assert row.setting == f"σ = {solution.parameters['sigma']:g}"


@pytest.mark.parametrize(("classifier", "name"), [("svm", "SVM"), ("1nn", "1-NN")])
def test_every_page_scores_with_the_one_chosen_classifier_and_names_it(classifier, name):
    assert PAGES["transport"].settings["classifier"] is PAGES["adaptation"].settings["classifier"]
    frame = drawn("transport", picture="compare", epsilon=0.123, classifier=classifier)
    compared, runs = frame.items["comparison"], on_five_splits(frame, 0.123)
    (row,) = (row for row in compared.rows if row.setting == "ε = 0.123")
    for measure, shown in zip(("variance_kept", "accuracy"), row.measures[2:], strict=True):
        assert shown.mean == f"{np.mean([getattr(run, measure) for run in runs]):.0%}"
    assert name in compared.headings[-1][0]
    assert name in drawn("adaptation", classifier=classifier).items["scored-on"].text


def test_where_moving_does_not_help_the_page_says_so():
    north = survey(60).dropna().query("site == 'north'")
    frame = drawn("transport", uploaded(north[::2], north[1::2]), picture="compare")
    assert frame.items["finding-compared"].lead.startswith("No method clearly")


def test_only_what_the_data_allows_is_offered():
    assert "compare" not in drawn("transport", None, size=8).offered["picture"]
    unlabelled = uploaded(SURVEY.drop(columns="kind"))
    assert len(drawn("transport", unlabelled, picture="compare").items["comparison"].headings) == 3
    assert (
        "accuracy"
        not in drawn("regularizers", unlabelled, view="strip", fourth="none").offered["score"]
    )
    assert isinstance(drawn("transport", picture="compare", rows=5).items["comparison"], Refusal)


def test_the_measures_are_readouts():
    frame = drawn("transport", on_screen={"sinkhorn-held-out"}, epsilon=0.3)
    shown = {entry.label: entry.value for entry in frame.items["sinkhorn-held-out"].entries}
    runs = on_five_splits(frame, 0.3)
    for label, name in (("instability", "instability"), ("target's halves", "between_halves")):
        expected = np.mean([getattr(run, name) for run in runs])
        assert float(shown[label].split()[0]) == pytest.approx(expected, rel=5e-3)
    assert shown["accuracy (RBF SVM)"].startswith(f"{np.mean([run.accuracy for run in runs]):.0%}")


@pytest.mark.parametrize("measure", MEASURES)
def test_the_measures_are_sweep_metrics_without_a_best(measure):
    few = {"third": "none", "fourth": "none"}
    frame = drawn("regularizers", view="strip", score=measure, **few)
    last = table(frame, "sweep").iloc[-1]
    assert last[measure] == pytest.approx(getattr(on_five_splits(frame, last.epsilon)[0], measure))
    assert frame.items["sweep"].lead == ""
    assert MEASURES[measure].meaning in frame.items["sweep"].text
    curve = drawn("regularizers", view="curves", score=measure, **few).items["spread-curve"]
    assert MEASURES[measure].title in curve.title


def test_a_maps_table_has_the_numbers_on_screen_with_their_settings():
    frame = drawn("regularizers", view="map", mapped="unbalanced", metric="held_out_fit")
    numbers = table(frame, "map").query("method == 'unbalanced'")
    texts = next(layer.texts for layer in frame.items["map"].layers if isinstance(layer, Labels))
    assert list(map(float, texts)) == pytest.approx(numbers.held_out_fit.tolist(), rel=6e-3)
    assert len(numbers.groupby(["tau", "epsilon"])) == 81


@pytest.mark.parametrize(
    ("page", "values", "name", "columns"),
    [
        ("transport", {"size": 8}, "slider-curves", {"sigma", "epsilon", "map_error", "seed"}),
        ("transport", {"size": 8, "picture": "resample"}, "resample", {"lam", "squared_bias"}),
        (
            "regularizers",
            {"size": 8, "view": "curves", "fourth": "none"},
            "curves",
            {"gamma", "spread"},
        ),
        ("adaptation", {"size": 8}, "accuracy-by-angle", {"angle", "noise", "epsilon_inner"}),
        ("colour", {"pixels": 20}, "quality", {"mismatch", "sigma", "pixels"}),
    ],
)
def test_each_sweep_and_curve_has_a_table_with_its_settings(page, values, name, columns):
    frame = drawn(page, None, {panel.name for panel in PAGES[page].panels}, **values)
    assert table(frame, name)[list(columns)].notna().any().all()


WIDE = SURVEY.assign(age=np.arange(40) % 7, girth=np.arange(40) % 5 / 2)


def test_any_two_columns_can_be_drawn():
    own = uploaded(WIDE, scale="none")
    plane = drawn("transport", own, x_column=4, y_column=1, form="separable").plane
    assert plane.axis_names == ("girth", "mass")
    assert_array_equal(plane.target, own.target.points[:, [3, 0]])
    assert_allclose(plane.project(plane.lift(plane.source)), plane.source)
    for values in ({}, {"x_column": 9}):
        assert "PCA" in drawn("adaptation", own, **values).plane.axis_names[0]


def test_each_column_shows_before_and_after_in_its_own_units():
    frame = drawn("transport", uploaded(WIDE), picture="columns", form="separable")
    used = WIDE.dropna()
    north, south = (used[used.site == site].mass for site in ("north", "south"))
    mass = table(frame, "columns").query("column == 'mass'").set_index("cloud")
    assert_allclose(mass["mean"][["source", "target"]], [north.mean(), south.mean()])
    assert mass["mean"]["moved by emd"] == pytest.approx(south.mean())
    assert mass.standard_deviation["moved by sinkhorn"] < south.std(ddof=0)
    profile = frame.items["profiles"].rows[0]
    counts = np.histogram(north, 20, (used.mass.min(), used.mass.max()))[0]
    assert_array_equal(np.array(profile.histograms[0]) > 0, counts > 0)
