import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeot_core import InputError
from kmeot_ui.catalog.method import Method
from kmeot_ui.course import lesson_files, read_lesson
from kmeot_ui.engine.layout import Button, Controls, Place, parts_in_view
from kmeot_ui.engine.runner import Inline
from kmeot_ui.engine.settings import Number, Slider
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import LAYOUTS, PAGES
from kmeot_ui.recording import recorder
from kmeot_ui.recording.document import bytes_around_the_frames
from kmeot_ui.recording.estimate import estimate
from kmeot_ui.recording.grid import MOVES, grid_of
from kmeot_ui.recording.lessons import all_controls, lesson_grid
from kmeot_ui.recording.pieces import Cutter
from kmeot_ui.recording.pruning import pruned
from kmeot_ui.recording.recorder import Recorder
from kmeot_ui.recording.stops import stop_count, stops_of
from kmeot_ui.recording.studio import ABOUT, Studio
from kmeot_ui.views.by_hand.moves import moves_from
from kmeot_ui.views.by_hand.position import replayed
from kmeot_ui.views.by_hand.puzzle import PUZZLES

from course import markdown_of

SLIDERS = [
    each for page in PAGES.values() for each in page.settings.values() if isinstance(each, Slider)
]


def grid(page, kept, **values):
    return grid_of(LAYOUTS[page], values, dict.fromkeys(kept.split(), ()))


def counts(chapter):
    return {axis.name: sum(stop is not None for stop in axis.stops) for axis in chapter.axes}


def studio_of(made):
    return Studio(made.layout.page.name, pruned(made).parts, made.chapters[0], None)


@given(st.floats(0.01, 0.99), st.floats(-6, 6))
def test_every_slider_has_enough_stops_from_end_to_end_and_the_needed_one(share, power):
    for slider in SLIDERS:
        automatic = {slider.name: 60 if slider.whole else float(f"{10**power:.3g}")}
        low, high = slider.ends(automatic)
        needed = low + share * (high - low)
        needed = round(needed) if slider.whole else needed
        step = isinstance(slider, Number) and slider.step
        for together, least in ((1, 25), (2, 12)):
            stops = stops_of(slider, automatic, stop_count(slider, together), [needed])
            assert stops == sorted(set(stops)) and needed in stops
            assert len(stops) >= (min(least, round((high - low) / step) + 1) if step else least)
            assert [slider.parse(stop) for stop in stops] == stops
            if slider.name != "seed":
                assert (stops[0], stops[-1]) == pytest.approx((low, high), rel=0.06)


def test_only_sliders_that_act_on_one_method_share_their_stops():
    kept = dict.fromkeys(("sigma", "lam", "epsilon", "gamma"), ())
    made = grid_of(LAYOUTS["regularizers"], {"view": "none"}, kept)
    assert counts(made.chapters[0]) == {"lam": 13, "sigma": 13, "epsilon": 25, "gamma": 25}
    assert made.solves == 14 * 14 + 26 + 26
    assert min(counts(grid("transport", "size epsilon sigma").chapters[0]).values()) == 13


def test_each_method_is_solved_once_for_each_of_its_own_stops(monkeypatch):
    made, started, start = (
        grid("transport", "sigma epsilon", size=5, form="separable"),
        [],
        Method.start,
    )

    def counting(method, *arguments, **hints):
        started.append(method.name)
        return start(method, *arguments, **hints)

    monkeypatch.setattr(Method, "start", counting)
    studio = studio_of(made)
    studio.with_guides = False
    for number in range(made.frames):
        studio.take(made.chapters[0].changes_at(number))
    assert made.frames == 26 * 26
    # The stop that follows the data is also among the numbers.
    assert [started.count(name) for name in ("emd", "sinkhorn")] == [1, 25]
    assert started.count("kme") <= 26


@pytest.mark.parametrize(
    ("page", "kept", "values"),
    [
        ("transport", "lam epsilon truth", {"size": 6}),
        ("regularizers", "seed gamma", {"size": 6, "fourth": "none", "edits": "ms_1_0_0"}),
        ("adaptation", "angle neighbours", {"size": 20, "noise": 0.3, "step": "clusterings"}),
        ("distances", "gap sigma", {}),
        ("by-hand", "task trip_cost", {}),
    ],
)
def test_a_recorded_frame_is_the_one_that_a_fresh_visit_gets(page, kept, values):
    made = grid(page, kept, **values)
    chapter, studio = made.chapters[0], studio_of(made)
    studio.with_guides = False
    for number in np.random.default_rng(0).integers(made.frames, size=8):
        changes = chapter.changes_at(number)
        taken, bench = studio.take(changes), Workbench()
        bench.on_screen, bench.pointer = studio.bench.on_screen, studio.bench.pointer
        bench.is_recording = True  # Or its words would give times, and tell how to drag.
        settings = values | changes | ({"edits": ""} if changes.get("seed") else {})
        items = PAGES[page].frame(settings, bench).items
        del taken[ABOUT]
        assert taken == {name: Cutter().name_of(items[name]) for name in bench.on_screen}


def test_other_data_has_stops_in_its_own_units():
    made = grid_of(LAYOUTS["transport"], {"sigma": 0.123}, {"data": ["moons", "own"], "sigma": []})
    first, second = made.chapters
    assert [each.start["data"] for each in made.chapters] == ["gaussians", "moons"]
    assert 0.123 in first.axes[0].stops and second.start["sigma"] is None
    moons = PAGES["transport"].prepare({"data": "moons"}, Workbench())
    assert moons.values["sigma"] in second.axes[0].stops


def test_each_view_has_its_own_sliders_and_stops_but_none_that_was_left_unticked():
    table, line, convergence = grid("sinkhorn", "example scalings epsilon").chapters
    assert [axis.name for axis in table.shared] == ["scalings", "epsilon"]
    assert [axis.name for axis in line.shared] == ["iteration", "epsilon"]
    assert 1 in table.shared[1].stops and 0.15 in convergence.shared[0].stops
    assert min(convergence.shared[0].stops[:-1]) < 0.05  # Low enough to underflow.
    assert "arithmetic" in counts(convergence)
    without = grid("sinkhorn", "example scalings")
    assert "epsilon" not in without.controls and counts(without.chapters[1])["iteration"] > 100


def test_the_estimate_counts_each_view_at_its_own_size():
    def frames(kept, **values):
        made = grid("barycenters", kept, **values)
        return estimate(made).size - bytes_around_the_frames(with_charts=False)

    apart = [frames("towards_top", averaged=each) for each in ("shapes", "line")]
    both = grid_of(LAYOUTS["barycenters"], {}, {"averaged": ["line"], "towards_top": ()})
    together = estimate(both).size - bytes_around_the_frames(with_charts=False)
    assert together == pytest.approx(sum(apart), rel=0.05)


def test_a_links_defaults_follow_the_data_again():
    usual = PAGES["transport"].prepare({}, Workbench()).values
    start = grid("transport", "lam", **usual | {"sigma": 0.5}).start
    assert [start[name] for name in ("sigma", "lam", "nu", "epsilon")] == [0.5, None, None, None]


@pytest.mark.parametrize(
    ("page", "kept", "values", "says"),
    [
        ("transport", "sigma lam size seed", {}, "can hold 2,000"),
        ("regularizers", "sigma lam nu epsilon gamma", {"view": "none"}, "can hold 200,000"),
        ("by-hand", "edits task", {}, "only alone"),
    ],
)
def test_too_large_a_grid_is_refused_with_its_limit(page, kept, values, says):
    with pytest.raises(InputError, match=says):
        grid(page, kept, **values)


@pytest.mark.parametrize("page", LAYOUTS)
def test_nothing_that_needs_a_solver_is_left_in_a_layout(page):
    made = grid(page, "")
    parts = list(parts_in_view(pruned(made).parts, made.start))
    assert not any(isinstance(part, Controls) for part in parts)
    assert {each.action for each in parts if isinstance(each, Button)} <= {
        "present",
        "export",
        "reset",
    }
    names = [part.name for part in parts if isinstance(part, Place)]
    assert names and not any(re.search("held-out|drawn-columns", name) for name in names)
    assert page != "by-hand" or "masses" not in names


@pytest.mark.parametrize(
    ("puzzle", "task", "edits"), [("split", "pair", ""), ("three", "prices", "z")]
)
def test_recorded_moves_lead_where_the_worksheet_goes(puzzle, task, edits):
    def position(path):
        worksheet = replayed(PUZZLES[puzzle][1], path)
        potentials = np.concatenate(worksheet.potentials).tolist()
        return worksheet.plan.tolist(), worksheet.picked, potentials

    moves, random = moves_from(PUZZLES[puzzle][1], edits, task, 2000), np.random.default_rng(1)
    assert task == "prices" or (moves.leads_to >= 0).all()
    path, now = [edits] if edits else [], 0
    for step in random.integers(len(moves.steps), size=150):
        if moves.leads_to[now, step] >= 0:
            now, path = moves.leads_to[now, step], [*path, moves.steps[step]]
            assert position(moves.positions[now]) == position("*".join(path))
    assert len(path) > 20


@pytest.mark.parametrize("name", [name for name in lesson_files() if name != "5-Prices"])
def test_every_value_that_a_lesson_asks_for_is_recorded(name):
    lesson = read_lesson(lesson_files()[name])
    made = lesson_grid(lesson, lesson.values, all_controls(lesson))
    stops = {str(stop) for axis in made.chapters[0].axes for stop in axis.stops}
    stops |= {stop.removesuffix(".0") for stop in stops}
    hints = " ".join(question.hint for question in lesson.questions)
    to_try = markdown_of(name).partition("**Try:**")[2].partition("\n\n")[0]
    words = " ".join(f"{to_try} {hints}".split())
    asked = re.findall(
        r"(?:[Tt]ype|take|At|at|gap of|seed|[εσ] to|the \w+ to) (\d+(?:\.\d+)?)\b(?!%)", words
    )
    assert made.controls and (MOVES in made.controls or set(asked) <= stops)


@pytest.mark.parametrize("picture", ["arrows", "embedding"])
def test_the_estimate_sees_when_one_picture_shows_two_methods_sliders(picture):
    made = grid("transport", "sigma epsilon", size=6, form="separable", picture=picture)
    frames = estimate(made).size - bytes_around_the_frames(with_charts=False)
    assert (frames > 1e6) is (picture == "embedding")


def test_a_recording_is_the_same_in_any_number_of_jobs_and_with_its_frames_paused(monkeypatch):
    kept = {"sigma": (), "epsilon": ()}
    made = grid_of(LAYOUTS["transport"], {"size": 5}, kept, quick=True)

    def pieces_of_each_frame(width):
        monkeypatch.setattr(Inline, "width", width)
        recording = Recorder(made, Inline()).result()
        names = np.array([0, *recording.pieces], np.uint64)
        return {panel: names[table].tolist() for panel, table in recording.tables[0].items()}

    whole = pieces_of_each_frame(1)
    monkeypatch.setattr(recorder, "_UNBROKEN_SECONDS", 1e-3)
    assert pieces_of_each_frame(3) == whole
    assert len(set(np.ravel(whole["kme-plan"]))) > 1
