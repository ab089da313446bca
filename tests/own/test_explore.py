"""What `explore` takes, and what its board gives back. The browser's tests look at it."""

import doctest
import gc
import json
import subprocess
import sys
import weakref

import nbformat
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose

from kmeot_core import InputError, Problem, datasets, hot_da, solve_kme, solve_sinkhorn
from kmeot_ui.engine.runner import Inline
from kmeot_ui.menu import PAGES
from kmeot_ui.notebook import board as board_module
from kmeot_ui.notebook import entry, explore

from own import EXAMPLES, blurring

MOONS = datasets.moons(20)
SOURCE = pd.DataFrame(MOONS.source, np.arange(20)[::-1], ["u", "v"])
TARGET = pd.DataFrame(MOONS.target, columns=["u", "v"])


class WithoutWorkers(Inline):
    def close(self):
        pass


@pytest.fixture(autouse=True)
def closing(monkeypatch):
    monkeypatch.setattr(board_module, "Pool", lambda width: WithoutWorkers())
    yield
    for board in list(board_module.Board._open):
        board.close()


def ask(board, values, from_view="a", **more):
    """Send what a view would, and return the answer."""
    page, sent = json.loads(board._page)["page"], []
    asked = {"id": 1, "values": page["defaults"] | page["preset"]["values"] | values, **more}
    board.send = sent.append
    board._receive(
        board,
        {"view": from_view, "text": json.dumps(asked | {"tickets": {"files": "notebook"}})},
        [],
    )
    return json.loads(sent[0]["text"])


def test_each_view_of_a_board_gets_whole_frames_and_can_save_its_figures():
    board = explore(size=6, form="separable")
    for view in "aba":
        layers = ask(board, {}, view)["items"]["emd-arrows"]["layers"]
        assert all("kind" in layer for layer in layers)
    assert ask(board, {}, "b", figure="emd-arrows")["figure"]["data"]


def test_the_docstrings_example_runs():
    assert doctest.testmod(entry) == (0, 5)


def test_the_solutions_are_finished_and_for_what_is_on_screen():
    board = explore(MOONS.source, MOONS.target, sigma=0.3)
    assert ask(board, {"sigma": 0.2, "epsilon": 0.07})["progress"] is not None
    settings, problem = board.settings, Problem(MOONS.source, MOONS.target)
    assert (settings["sigma"], settings["epsilon"]) == (0.2, 0.07)
    expected = solve_kme(problem, **{key: settings[key] for key in ("sigma", "lam", "nu", "form")})
    assert board.solutions["kme"].converged
    assert_allclose(board.solutions["kme"].plan, expected.plan, atol=1e-9)
    assert_allclose(board.solutions["sinkhorn"].plan, solve_sinkhorn(problem, 0.07).plan)


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_and_takes_its_own_settings_back(page):
    board = explore(page=page)
    assert explore(page=page, **board.settings).settings == board.settings != {}


@pytest.mark.parametrize("view", [{}, {"view": "map"}, {"view": "curves"}])
def test_on_regularizers_a_given_setting_is_used_and_comes_back(view):
    page = {"page": "regularizers"}
    board = explore(**page, **view, size=8, epsilon=0.5, third="none", fourth="kme-separable")
    again = explore(**page, **board.settings).solutions
    assert again.keys() == board.solutions.keys()
    assert again["sinkhorn"].parameters["epsilon"] == 0.5


def test_an_interrupted_solve_starts_again(monkeypatch):
    def interrupted(*given):
        raise KeyboardInterrupt

    board = explore(size=8, form="separable")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("kmeot_ui.two_clouds.solving.target_potential", interrupted)
        _ = board.solutions
    assert board.solutions["kme"].converged


@pytest.mark.parametrize("kind", [pd.DataFrame, pa.table])
def test_a_column_of_labels_is_found_by_any_name(kind):
    names = [0, 1, 2] if kind is pd.DataFrame else ["u", "v", "kind"]
    source = kind(dict(zip(names, [*MOONS.source.T, MOONS.source_labels], strict=True)))
    ours, _ = explore(source, MOONS.target, labels=names[2]).tables
    assert_allclose(ours.points, MOONS.source)
    assert_allclose(ours.labels, MOONS.source_labels)


def test_settings_bring_back_edits_and_a_width_for_each_cloud():
    clouds = 10 * MOONS.source, MOONS.target
    board = explore(*clouds, form="separable")
    ask(board, {"edits": "ms_0_1.5_2"})
    assert isinstance(board.settings["sigma"], tuple) and board.settings["edits"]
    again = explore(*clouds, **board.settings)
    assert_allclose(again.solutions["kme"].plan, board.solutions["kme"].plan)


def test_data_frames_are_matched_by_their_names():
    weights = pd.Series(np.linspace(1, 3, 20))
    source = SOURCE.assign(kind=np.array(["upper", "lower"])[MOONS.source_labels])
    target = TARGET.assign(kind=np.array(["upper", "lower"])[MOONS.target_labels], mass=weights)
    board = explore(
        source,
        target[["mass", "v", "kind", "u"]],
        page="adaptation",
        labels="kind",
        source_weights=weights,
        target_weights="mass",
        n_neighbors=4,
    )
    problem, settings = Problem(SOURCE, TARGET, weights, weights), board.settings
    expected = solve_sinkhorn(problem, settings["epsilon"])
    assert_allclose(board.solutions["sinkhorn"].plan, expected.plan, atol=1e-9)
    assert_allclose(board.solutions["sinkhorn"].transform(SOURCE[["v", "u"]]), expected.transported)
    hot = hot_da(problem, source.kind, settings["epsilon_outer"], settings["epsilon_inner"], 4)
    moved = board.solutions["hot-da"].transform(SOURCE[["v", "u"]], source.kind)
    assert_allclose(moved, hot.transported, atol=1e-6)
    assert board.tables[1].labels.tolist() == target.kind.tolist()


def test_a_sample_says_which_rows_it_has_and_its_script_finds_them():
    given = MOONS.source.copy()
    board = explore(given, MOONS.target, source_weights=np.arange(20) + 1, rows=9, form="separable")
    given[:] = 0
    solution = board.solutions["sinkhorn"]
    assert_allclose(solution.problem.source, MOONS.source[board.rows[0]])
    ours, pot, *_ = ask(board, {}, scripts=True)["scripts"]
    exec(ours["code"] + pot["code"], names := {"board": board})
    assert not names.keys() & {"source", "target"}
    assert_allclose(names["solutions"]["Sinkhorn"].plan, solution.plan)
    assert_allclose(names["plans"]["Sinkhorn"], solution.plan, atol=1e-6)


def test_boards_share_neither_settings_nor_methods():
    one, other = (explore(methods=[blurring(k)], size=10, blurred_epsilon=1) for k in (1, 3))
    ask(one, {"blurred_epsilon": 3})
    assert other.settings["blurred_epsilon"] == 1
    assert_allclose(one.solutions["blurred"].plan, other.solutions["blurred"].plan)
    assert "blurred" not in explore(page="regularizers", size=10, smoothing=2).solutions


def test_a_closed_board_still_answers_and_is_then_freed():
    board = explore(size=8, form="separable")
    board.close()
    assert board.solutions["emd"].converged
    gone = weakref.ref(board)
    del board
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize(
    ("clouds", "given", "words"),
    [
        ((), {"sgima": 1}, "Do you mean sigma"),
        ((), {"sigma": -1}, "not a positive number"),
        ((), {"sigma": 1e9}, "for these points"),
        ((), {"page": "lessons"}, "Choose one of"),
        ((), {"picture": "compare"}, "Choose one of"),
        ((), {"page": "regularizers", "view": "gallery", "epsilon": 1}, "sets epsilon itself"),
        ((), {"data": "own"}, "Give a source"),
        ((), {"labels": [0, 1]}, "both a source and a target"),
        ((), {"methods": [len]}, "@own_method"),
        ((), {"methods": [blurring()], "page": "transport"}, "'regularizers'"),
        ((SOURCE,), {}, "both a source and a target"),
        ((SOURCE, TARGET), {"size": 10}, "give rows"),
        ((SOURCE, TARGET), {"page": "colour"}, "data of its own"),
        ((SOURCE, TARGET), {"page": "adaptation"}, "labels="),
        ((SOURCE, TARGET), {"labels": "kind"}, "no column 'kind'"),
        ((SOURCE, TARGET), {"labels": [0, 1]}, "2 for 20 points"),
        ((SOURCE.assign(u=np.nan), TARGET), {}, "row 0"),
        ((SOURCE.assign(u="text"), TARGET), {}, "real numbers"),
    ],
)
def test_what_the_page_would_drop_is_refused(clouds, given, words):
    with pytest.raises(InputError, match=words):
        explore(*clouds, **given)


def test_it_needs_no_streamlit_and_plot_needs_no_anywidget():
    script = """
import sys
from kmeot_ui.notebook import explore, plot
assert "anywidget" not in sys.modules
explore()
assert not {"streamlit", "starlette"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.stem)
def test_an_example_runs(path):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, resources={"metadata": {"path": EXAMPLES}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("application/vnd.jupyter.widget-view+json" in o.get("data", ()) for o in outputs)
    assert notebook.cells[-1].outputs and all(o.get("name") != "stderr" for o in outputs)
