"""What users stored with each release still opens, to the numbers that it showed then."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kmeot_core import InputError
from kmeot_core.reading.files import File
from kmeot_ui.course import lesson_files, read_lesson
from kmeot_ui.course.shelf import present_name
from kmeot_ui.drawing.scene import Hotspot, Labels
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.stored.sharing import link_query, read_experiment, read_link

from survey import parsed

STORED = Path(__file__).parents[1] / "stored"


def entries(pattern):
    paths = sorted(STORED.glob(pattern))
    return [entry for path in paths for entry in json.loads(path.read_text(encoding="utf-8"))]


def opened_link(link):
    address = urlsplit(link)
    page, query = PAGES[address.path.strip("/") or "transport"], dict(parse_qsl(address.query))
    opened = read_link(query, page)
    frame = page.frame(opened.values)
    assert (opened.notices, frame.notices) == ([], [])
    assert query.keys() - {"v"} <= opened.values.keys()
    return page, frame


def costs(frame):
    return {name: solution.transport_cost for name, solution in frame.solutions.items()}


@pytest.mark.parametrize("stored", entries("links-v*.json"))
def test_links_open_and_can_be_shared_again(stored):
    page, frame = opened_link(stored["link"])
    assert costs(frame) == pytest.approx(stored["transport_costs"], rel=5e-3)
    assert read_link(link_query(page, frame, None), page).values == frame.values


@pytest.mark.parametrize("stored", entries("sweep-links-v*.json"))
def test_sweeps_keep_their_axes_and_their_numbers(stored):
    layers = opened_link(stored["link"])[1].items[stored["panel"]].layers
    assert [layer.values for layer in layers if isinstance(layer, Hotspot)] == stored["cells"]
    if "texts" in stored:
        texts = next(layer.texts for layer in layers if isinstance(layer, Labels))
        now, then = ([float(text.split()[0]) for text in each] for each in (texts, stored["texts"]))
        assert now == pytest.approx(then, rel=0.011)


@pytest.mark.parametrize("stored", entries("sweep-costs-v*.json"))
def test_sweeps_of_a_methods_own_settings_keep_their_numbers(stored):
    records = opened_link(stored["link"])[1].tables["sweep"]()
    solved = [(each["method"], each["transport_cost"]) for each in records]
    assert [(name, cost) for name, cost in solved if np.isfinite(cost)] == [
        (name, pytest.approx(cost, rel=5e-3)) for name, cost in stored["rows"]
    ]


@pytest.mark.parametrize("stored", entries("basics-links-v*.json"))
def test_links_to_the_first_three_pages_keep_their_numbers(stored):
    assert stored["shows"] in repr(opened_link(stored["link"])[1].items[stored["panel"]])


def test_a_link_to_a_comparison_keeps_the_classifier_that_it_was_made_with():
    page, query = PAGES["transport"], {"v": "2", "data": "moons", "follow": "sigma"}
    assert "classifier" not in read_link(query, page).values
    assert read_link(query | {"picture": "compare"}, page).values["classifier"] == "1nn"
    chosen = query | {"picture": "compare", "classifier": "svm"}
    assert read_link(chosen, page).values["classifier"] == "svm"


def test_version_1_takes_a_number_that_was_its_default_to_have_followed_the_data():
    link = entries("links-v1.json")[0]["link"]
    assert opened_link(link)[1].following == ["sigma", "lam", "nu", "epsilon"]
    moved = link.replace("sigma=0.647", "sigma=0.5").replace("nu=114.0", "nu=9")
    assert opened_link(moved)[1].following == ["lam", "epsilon"]


@pytest.mark.parametrize("path", sorted(STORED.glob("experiment-v*.json")), ids=lambda p: p.stem)
def test_experiments_open(path):
    page, opened, own = read_experiment(File.open(path))
    frame = page.frame(opened.values, Workbench(own))
    assert (opened.notices, frame.notices, opened.upload) == ([], [], own.fingerprint)
    assert frame.hot.matching == {"near": 0, "far": 1}
    assert frame.values["epsilon_inner"] == 0.25
    assert "epsilon_inner" not in frame.following
    assert_allclose(frame.clouds.problem.source_weights, np.array([2, 1, 1, 1, 1, 2]) / 8)
    assert frame.solutions["emd"].transport_cost == pytest.approx(4)


def test_an_experiment_keeps_its_ids_its_rows_and_the_units_of_its_file():
    page, opened, own = read_experiment(File.open(STORED / "records-experiment-v2.json"))
    frame = page.frame(opened.values, Workbench(own), with_sweeps=False)
    assert (opened.notices, frame.notices, opened.upload) == ([], [], own.fingerprint)
    first = parsed(page.exports(frame).files["kme-moved.csv"]()).iloc[0]
    assert first[["row", "line", "tree id", "mass"]].tolist() == [1, 2, "00015", 3650.1577]
    assert first["moved mass"] == pytest.approx(3885.7, rel=1e-3)


def test_the_same_files_keep_the_fingerprint_by_which_links_know_them():
    path = STORED / "experiment-v2.json"
    stored = json.loads(path.read_text())["settings"]["upload"]
    assert read_experiment(File.open(path))[2].fingerprint == stored


def test_a_lesson_opens_and_names_its_misspelt_panel():
    lesson = read_lesson(STORED / "lesson-v1.md")
    assert lesson.columns[1] == ["sinkhorn-arrows", "sinkhorn-formula"]
    assert "no panel “sinkhorn-plna”" in lesson.notices[0]
    expected = {"emd": 0.28209, "sinkhorn": 0.32046, "kme": 0.46422}
    assert costs(lesson.page.frame(lesson.values)) == pytest.approx(expected, rel=5e-3)


def test_a_lesson_keeps_its_questions_and_the_steps_taken_by_hand():
    lesson = read_lesson(STORED / "lesson-with-questions.md")
    assert (lesson.notices, lesson.panels) == ([], ["masses", "points", "plan", "totals"])
    assert [(each.answer, each.within) for each in lesson.questions] == [(70, 0.5), ("Yes", 0)]
    worksheet = lesson.page.frame(lesson.values).worksheet
    assert worksheet.puzzle.places[0][0] == (0, 4)
    assert worksheet.puzzle.masses == ((4, 4), (3, 2, 2, 1))
    assert worksheet.plan.tolist() == [[3, 0, 0, 0], [0, 0, 1, 0]]
    assert [each.tolist() for each in worksheet.potentials] == [[1, 0], [0, -1, 0, 0]]


@pytest.mark.parametrize("path", sorted(STORED.glob("lesson-addresses-*")), ids=lambda p: p.stem)
def test_a_lessons_former_address_opens_the_same_figure(path):
    for name, then in json.loads(path.read_text()).items():
        lesson = read_lesson(lesson_files()[present_name(name)])
        assert (lesson.page.name, list(lesson.controls)) == (then["page"], then["controls"])
        assert set(then["pictures"]) <= set(lesson.panels)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 99', "Upgrade"),
        ('"adaptation"', '"elsewhere"', "Upgrade"),
        ('"kmeot-experiment"', '"other"', "not a whole experiment"),
        ('"target"', '"tar', "not a whole experiment"),
        ('"near", ', "", "not a whole experiment"),
        ("[0.0, 0.0]", "[0.0, NaN]", "row 0, column 1"),
    ],
)
def test_a_bad_experiment_is_refused(old, new, message):
    content = (STORED / "experiment-v1.json").read_text().replace(old, new)
    with pytest.raises(InputError, match=message):
        read_experiment(File("saved.json", content.encode()))


@pytest.mark.parametrize("page", ["transport", "regularizers"])
def test_a_lesson_that_leaves_settings_out_keeps_the_defaults_that_it_was_written_on(
    page, tmp_path
):
    path = tmp_path / "bare.md"
    path.write_text(f'+++\npage = "{page}"\ncontrols = []\ncolumns = []\n+++\n# A claim')
    values = read_lesson(path).values
    assert (values["shift"], values["by_class"]) == (2.5, False)
    assert (values["data"], values["size"], values.get("view", "strip")) == (
        "gaussians",
        100,
        "strip",
    )


@pytest.mark.parametrize(
    "query", [{"v": "1", "seed": "2"}, {"shift": "1"}, {"controls": "sigma,angle"}]
)
def test_a_short_address_that_meant_the_gaussians_still_shows_them(query):
    assert read_link(query, PAGES["transport"]).values["data"] == "gaussians"


@pytest.mark.parametrize("version", ["2", "3"])
def test_a_shortened_link_keeps_the_defaults_of_its_version(version):
    transport = read_link({"v": version}, PAGES["transport"]).values
    regularizers = read_link({"v": version, "data": "gaussians"}, PAGES["regularizers"]).values
    assert (transport["data"], regularizers["shift"], regularizers["view"]) == (
        "slide",
        2.5,
        "none",
    )


@pytest.mark.parametrize(
    ("query", "view"),
    [({"third": "partial"}, "none"), ({"focus": "third-plan"}, "none"), ({"size": "9"}, None)],
)
def test_a_typed_address_that_names_a_column_shows_it(query, view):
    assert read_link(query, PAGES["regularizers"]).values.get("view") == view


def test_a_lesson_that_names_the_values_to_record():
    lesson = read_lesson(STORED / "lesson-with-recorded-values.md")
    assert (lesson.recorded, lesson.notices) == ({"sigma": [0.33, 4], "data": ["moons"]}, [])
    assert lesson.text_html.count("<p") == 1 + lesson.text_html.count('<p class="live-only">') == 2


def test_a_lesson_with_formulas_folds_and_a_picture():
    lesson = read_lesson(STORED / "lesson-with-formulas.md")
    assert (lesson.notices, lesson.thumbnail) == ([], "kme-plan")
    counts = [lesson.text_html.count(tag) for tag in ("<math", "<details", "data:image/svg+xml")]
    assert counts == [3, 2, 1]
    [question] = lesson.questions
    assert question.answer == question.choices[1] == "<math><mi>ν</mi></math>"


@pytest.mark.parametrize(
    ("query", "is_solved"),
    [
        ({}, False),
        ({"v": "5"}, False),
        ({"v": "5", "edits": "b*us_0"}, False),
        ({"v": "4"}, True),
        ({"v": "2", "edits": "z*hs_0*us_0*p_0_0"}, True),
        ({"v": "2", "edits": "us_0*z"}, False),
    ],
)
def test_prices_start_at_0_unless_a_link_is_from_when_they_started_at_their_best(query, is_solved):
    page = PAGES["by-hand"]
    worksheet = page.frame(read_link({"task": "prices", **query}, page).values).worksheet
    assert worksheet.dual_value == (worksheet.puzzle.least_cost if is_solved else 0)


def test_a_lesson_on_a_newer_page_gets_no_former_limits(tmp_path):
    head = 'page = "barycenters"\ncontrols = []\ncolumns = [["mixture"]]\nsettings.epsilon = 1e-5'
    (path := tmp_path / "sharp.md").write_text(f"+++\n{head}\n+++\n# A claim")
    assert PAGES["barycenters"].frame(read_lesson(path).values).rejected == ["epsilon"]
