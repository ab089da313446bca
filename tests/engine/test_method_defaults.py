"""A method's defaults in the app, in its links and in its sweeps are those of Python."""

import pytest
from numpy.testing import assert_allclose

from kmeot_core import Problem, Table, datasets, solve_kme, solve_otlin
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.catalog.kme import KME
from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.course import read_lesson
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.stored.sharing import link_query, read_link
from kmeot_ui.two_clouds.cells import Cells
from kmeot_ui.views.transport.page import TRANSPORT

REGULARIZERS = PAGES["regularizers"]
MOONS = datasets.moons(14, noise=0.1)
ALONE = {"data": "own", "view": "none", "third": "none", "fourth": "none"}


def files(source_unit=1.0, target_unit=1.0):
    clouds = source_unit * MOONS.source, target_unit * MOONS.target
    tables = (Table(each, MOONS.source_labels, ["x", "y"], []) for each in clouds)
    return Problem(*clouds), Workbench(OwnData(*tables))


def assert_same_parameters(ours, theirs):
    """The app rounds a default to the three digits that it shows."""
    assert ours.parameters.keys() == theirs.parameters.keys()
    for name, value in theirs.parameters.items():
        wanted = value if isinstance(value, str) else pytest.approx(value, rel=0.011)
        assert ours.parameters[name] == wanted, name


@pytest.mark.parametrize("units", [(1, 1), (1e-3, 1e-3), (500, 100)], ids=str)
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_methods_defaults_are_pythons(method, units):
    problem, bench = files(*units)
    if method is KME:
        frame = TRANSPORT.frame({"data": "own"}, bench)
    else:
        frame = REGULARIZERS.frame(ALONE | {"second": method.name}, bench)
    labels = [MOONS.source_labels] * method.needs_labels
    assert_same_parameters(
        frame.solutions[method.name], method.solve(problem, *labels, **method.fixed)
    )


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("kme-separable", {"lam": 3.0}),
        ("kme-constrained", {"sigma": 0.1}),
        ("kme-constrained", {"kernel": "delta"}),
    ],
)
def test_a_default_that_depends_on_another_setting_follows_it_also_in_a_sweep(name, given):
    (problem, bench), method = files(), METHODS[name]
    expected = method.solve(problem, **given, **method.fixed)
    frame = REGULARIZERS.frame(ALONE | {"second": name} | given, bench)
    assert_same_parameters(frame.solutions[name], expected)
    cells = Cells(REGULARIZERS.prepare(ALONE | {"second": name}, bench), bench.sweep)
    cell = bench.draw(lambda: cells.want(method, given))
    assert cell.metrics["transport_cost"] == pytest.approx(expected.transport_cost, rel=2e-3)


def test_otlins_map_is_the_same_in_any_unit():
    frame = REGULARIZERS.frame(ALONE | {"second": "otlin"}, files(1e-3, 1e-3)[1])
    moved = frame.solutions["otlin"].transform(1e-3 * MOONS.source)
    assert_allclose(1e3 * moved, solve_otlin(files()[0]).transform(MOONS.source), atol=1e-3)


def sigma_after(link, bench):
    frame = TRANSPORT.frame(read_link(link, TRANSPORT, bench.upload).values, bench)
    return frame.solutions["kme"].parameters["sigma"]


def test_a_wide_source_keeps_its_own_sigma_in_links_and_scripts_until_sigma_is_set():
    problem, bench = files(5, 1)
    frame = TRANSPORT.frame({"data": "own"}, bench)
    wide, narrow = frame.solutions["kme"].parameters["sigma"]
    assert (wide, narrow) == pytest.approx(solve_kme(problem).parameters["sigma"], rel=5e-3)
    assert any(f"{wide:g}" in note and f"{narrow:g}" in note for note in frame.notes)
    assert f"sigma={(wide, narrow)}" in TRANSPORT.exports(frame).script
    link = link_query(TRANSPORT, frame, bench.upload)
    assert sigma_after(link, bench) == (wide, narrow)
    assert sigma_after(link | {"sigma": "0.5"}, bench) == 0.5
    assert sigma_after(link | {"follow": "lam,nu"}, bench) == narrow
    of_version_2 = {name: value for name, value in link.items() if name != "sides"} | {"v": "2"}
    assert sigma_after(of_version_2, bench) == narrow


@pytest.mark.parametrize("version", [{}, {"v": "1"}, {"v": "2"}])
def test_an_address_that_names_the_ridge_still_sets_otlins(version):
    query = {"size": "8", "second": "otlin", "third": "otker", "fourth": "none", "ridge": "0.3"}
    frame = REGULARIZERS.frame(read_link(query | version, REGULARIZERS).values, with_sweeps=False)
    assert [frame.solutions[name].parameters["ridge"] for name in ("otlin", "otker")] == [0.3, 0.3]


@pytest.mark.parametrize(
    ("third", "controls"), [("none", ("otlin_ridge",)), ("otker", ("ridge", "otlin_ridge"))]
)
def test_a_lesson_whose_control_is_the_ridge_still_moves_otlins(tmp_path, third, controls):
    (path := tmp_path / "ridge.md").write_text(
        '+++\npage = "regularizers"\ncontrols = ["ridge"]\ncolumns = []\nrecorded.ridge = [2]\n'
        f'[settings]\nsecond = "otlin"\nthird = "{third}"\nridge = 0.3\n+++\n# A claim'
    )
    lesson = read_lesson(path)
    assert (lesson.controls, lesson.notices) == (controls, [])
    assert (lesson.values["otlin_ridge"], lesson.recorded["otlin_ridge"]) == (0.3, [2])
