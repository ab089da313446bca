"""Each script for another library gives the plan on screen. `make libraries` runs them all."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kmeot_core import Problem, datasets, solve_sinkhorn
from kmeot_core.reading.files import File
from kmeot_core.steps import finish
from kmeot_ui.catalog.clouds import Clouds, OwnData
from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.catalog.own_files import ChosenFile, Reading
from kmeot_ui.engine.resolving import with_defaults
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.two_clouds.exports.libraries import notes_on_units, scripts_in_other_libraries

PACKAGES = {"POT": "ot", "OTT-JAX": "ott", "GeomLoss": "geomloss"}
# In L1, by which two plans with no pair in common differ by 2.
TOLERANCES = {"POT": 1e-4, "OTT-JAX": 1e-3, "GeomLoss": 1e-2}
ALONE = {"view": "none", "third": "none", "fourth": "none", "size": 15}
# These scripts run libraries that warn of their own overflows, and go on.
pytestmark = pytest.mark.filterwarnings("ignore")


def frame_of(method, bench=None, times=None, **values):
    """`times` gives settings as multiples of their defaults."""
    page, given = PAGES["regularizers"], ALONE | {"first": method, "second": method} | values
    usual = page.prepare(given, bench or Workbench()).automatic
    return page.frame(given | {key: usual[key] * k for key, k in (times or {}).items()}, bench)


def script_of(library, frame):
    return next(each for each in scripts_in_other_libraries(frame) if each.library == library)


def plan_by(library, method, frame):
    pytest.importorskip(PACKAGES[library], reason="`make libraries` installs it.")
    exec(script_of(library, frame).code, names := {})
    return names["plans"][METHODS[method].title]


def distance(library, method, frame):
    problem = frame.clouds.problem
    ours = frame.solutions[method].plan[problem.source_weights > 0][:, problem.target_weights > 0]
    return np.abs(plan_by(library, method, frame) - ours).sum()


@pytest.fixture
def weighted(tmp_path, monkeypatch):
    """Files of unequal length, in large units, with weights of which some are 0."""
    monkeypatch.chdir(tmp_path)
    sample, random, chosen = datasets.moons(14), np.random.default_rng(0), []
    for name, points in (("a.csv", sample.source), ("b.csv", sample.target[:11])):
        weights = random.uniform(0.2, 1, len(points)) * (np.arange(len(points)) != 3)
        rows = np.column_stack([1000 * points, weights, sample.source_labels[: len(points)]])
        np.savetxt(name, rows, delimiter=",", header="x,y,mass,label", comments="", fmt="%.8g")
        chosen.append(ChosenFile(File.open(name), {"weights": "mass"}))
    return Workbench(OwnData(*Reading(*chosen).tables(), Reading(*chosen)))


@pytest.mark.parametrize("library", PACKAGES)
@pytest.mark.parametrize(
    ("method", "times", "values"),
    [
        ("sinkhorn", {}, {"data": "gaussians"}),
        ("sinkhorn", {"epsilon": 0.1}, {"data": "moons"}),
        ("sinkhorn", {"epsilon": 100}, {"cost": "euclidean"}),
        ("sinkhorn", {}, {"cost": "cityblock"}),
        ("unbalanced", {}, {"data": "contaminated"}),
        ("unbalanced", {"epsilon": 0.1, "tau": 0.1}, {"data": "gaussians"}),
        ("unbalanced", {"epsilon": 10, "tau": 3}, {"cost": "euclidean"}),
        ("unbalanced", {"epsilon": 3}, {"cost": "cityblock"}),
    ],
)
def test_an_entropic_script_gives_the_plan_on_screen(library, method, times, values):
    assert distance(library, method, frame_of(method, None, times, **values)) < TOLERANCES[library]


@pytest.mark.parametrize(
    ("method", "times", "values"),
    [
        ("emd", {}, {}),
        ("quadratic", {"gamma": 0.01}, {}),
        ("quadratic", {"gamma": 100}, {"cost": "euclidean"}),
        ("partial", {}, {"mass": 0.37}),
        ("partial", {}, {"mass": 1}),
        *(("truncated", {"epsilon": 0.05}, {"steps": steps}) for steps in (1, 2, 5, 60)),
    ],
)
def test_a_script_for_pot_gives_the_plan_on_screen(method, times, values):
    assert distance("POT", method, frame_of(method, None, times, **values)) < 1e-4


@pytest.mark.parametrize(
    ("method", "times"),
    [("group-lasso", {}), ("group-lasso", {"epsilon": 10}), ("otlin", {}), ("otker", {})],
)
def test_where_both_solvers_stop_near_the_optimum_the_arrows_agree(method, times):
    frame = frame_of(method, None, times)
    problem, ours = frame.clouds.problem, frame.solutions[method]
    plan = plan_by("POT", method, frame)
    misses = plan @ problem.target / problem.source_weights[:, None] - ours.transported
    assert np.sqrt((misses**2).sum(axis=1).mean() / problem.target.var(axis=0).sum()) < 0.02
    assert np.abs(plan - ours.plan).sum() < 0.2
    assert METHODS[method].title in script_of("POT", frame).notes[-1]


@pytest.mark.parametrize(
    ("library", "method"),
    [
        *((library, method) for library in PACKAGES for method in ("sinkhorn", "unbalanced")),
        *(("POT", method) for method in ("emd", "quadratic", "partial", "truncated")),
    ],
)
def test_a_script_reads_weighted_files(library, method, weighted):
    assert distance(library, method, frame_of(method, weighted, data="own")) < TOLERANCES[library]


def test_a_method_without_an_equivalent_gets_no_code(weighted):
    frame = frame_of("otlin", weighted, data="own", second="kme-separable")
    pot, *others = scripts_in_other_libraries(frame)
    assert re.findall(r"plans\['(.*?)'\]", pot.code) == ["EMD"]
    assert "OTLin" in pot.notes[0] and "KME separable" in pot.notes[0]
    assert [each.code for each in others] == ["", ""]
    assert (
        "HOT-DA"
        in script_of("POT", PAGES["adaptation"].frame({"size": 20, "curve": False})).notes[0]
    )


def test_the_gallery_passes_on_each_methods_own_epsilon():
    frame = PAGES["regularizers"].frame({"size": 15, "smoothing": 4})
    exec(script_of("POT", frame).code, names := {})
    for method in ("sinkhorn", "quadratic", "unbalanced"):
        assert_allclose(
            names["plans"][METHODS[method].title], frame.solutions[method].plan, atol=1e-5
        )


def test_the_shares_are_epsilon_on_a_scaled_cost():
    frame = frame_of("sinkhorn")
    _, *shares = map(float, re.findall(r"\d[\d.e-]*\d", next(notes_on_units(frame))))
    cost = frame.clouds.problem.cost_matrix
    for share, unit in zip(shares, (cost.mean(), cost.max()), strict=True):
        plan = solve_sinkhorn(Problem.from_cost(cost / unit), share).plan
        assert np.abs(plan - frame.solutions["sinkhorn"].plan).sum() < 0.01


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"emd", "kme"}))
def test_the_advice_for_more_points_keeps_the_map(name):
    """The same clouds, with each source point four times over and each target point twice."""
    method, sample = METHODS[name], datasets.moons(6)
    few = Clouds(Problem(sample.source, sample.target), sample.source_labels)
    problem = Problem(np.tile(sample.source, (4, 1)), np.tile(sample.target, (2, 1)))
    values = with_defaults(
        {each.name: each.default for each in method.settings}, method.settings, few
    )
    if "sigma" in values:
        values["sigma"] = 0.2
    advice = list(notes_on_units(frame_of(name, size=6)))[-1]
    scaled = dict(values)
    for symbol, growth in re.findall(r"(\w+) with (m × n|√m|m)", advice):
        keyword = {"γ": "gamma", "η": "eta"}.get(symbol, symbol)
        scaled[method.by_keyword[keyword].name] *= {"m × n": 8, "√m": 2, "m": 4}[growth]
    before = finish(method.start(few, values))
    after = finish(method.start(Clouds(problem, np.tile(sample.source_labels, 4)), scaled))
    assert_allclose(after.plan.reshape(4, 6, 2, 6).sum(axis=(0, 2)), before.plan, atol=4e-3)


@pytest.mark.parametrize(
    ("page", "values"),
    [
        ("transport", {"size": 10, "edits": "ms_0_1_2"}),
        ("adaptation", {"size": 20, "extra": "partial"}),
        ("one-dimension", {"count": 10}),
        ("colour", {"pixels": 20}),
    ],
)
def test_the_other_pages_scripts_find_their_own_points(page, values, capsys):
    exec(script_of("POT", PAGES[page].frame(values, with_sweeps=False)).code, {})
    differences = re.findall(r"differs by (.*)", capsys.readouterr().out)
    assert len(differences) > 1 and max(map(float, differences)) < 1e-4
