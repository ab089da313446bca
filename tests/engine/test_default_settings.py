"""The pages' settings that follow the data: their ranges, and what old links hold."""

import numpy as np
import pytest

from kmeot_core import Table, datasets
from kmeot_core.solution import map_error
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.catalog.data_sets import DATA_SETS
from kmeot_ui.catalog.kme import LAM
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.stored.sharing import link_query, read_link
from kmeot_ui.views.transport.page import TRANSPORT

ADAPTATION = PAGES["adaptation"]
REGULARIZERS = PAGES["regularizers"]
QUICK = {"size": 30, "form": "separable"}


def bench_with_a_stray(size):
    sample = datasets.moons(size)
    target = sample.target.copy()
    target[-1] = 999
    tables = (Table(x, sample.source_labels, ["x", "y"], []) for x in (sample.source, target))
    return Workbench(OwnData(*tables))


def test_the_opening_page_shows_kme_working():
    frame = TRANSPORT.frame({})
    kme, emd = frame.solutions["kme"], frame.solutions["emd"]
    assert kme.converged
    assert kme.marginal_error < 0.15
    truth = frame.clouds.truth
    assert map_error(kme.transported, truth) < map_error(emd.transported, truth)


@pytest.mark.parametrize("data", DATA_SETS)
def test_the_slider_of_lambda_alone_reaches_down_to_where_mass_is_let_go(data):
    usual = TRANSPORT.frame(QUICK | {"data": data})
    lowest = usual.automatic["lam"] * 10**LAM.low
    loose = TRANSPORT.frame(QUICK | {"data": data, "lam": lowest})
    assert not usual.solutions["kme"].unmapped.any()
    assert loose.solutions["kme"].marginal_error > 1


def test_nu_follows_lambda_until_it_is_set():
    assert TRANSPORT.frame(QUICK | {"lam": 7}).values["nu"] == 7
    assert TRANSPORT.frame(QUICK | {"lam": 7, "nu": 2}).values["nu"] == 2


def box_ends_of_version_1(problem):
    """As multiples of the mean cost, or of the source's radius, worked out from that release."""
    costs = {
        "lam": (10 * 10**-4.5, 1e7),
        "nu": (10 * 10**-4.5, 1e7),
        "epsilon": (0.05 * 10**-4.7, 0.05 * 10**4.3),
        "epsilon_outer": (3e-6, 0.03 * 10**4.5),
        "epsilon_inner": (3e-6, 0.03 * 10**4.5),
        "gamma": tuple(0.003 * problem.cost_matrix.size * np.array([10**-4.5, 1e4])),
        "tau": (1e-4, 1e3),
        "eta": (5e-5, 0.5 * 10**3.5),
    }
    radius = np.sqrt(problem.source.var(axis=0).sum())
    ends = {name: problem.cost_matrix.mean() * np.array(pair) for name, pair in costs.items()}
    return ends | {"width": radius * np.array([1e-3, 1e3])}


def opened(page, version, values, upload=None):
    return read_link({"v": version, **values}, page, upload).values


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize("data", ["moons", "own", "own, loaded after the link"])
@pytest.mark.parametrize("page", [REGULARIZERS, ADAPTATION], ids=lambda page: page.name)
def test_every_value_that_version_1_could_hold_is_taken(page, data, end, version):
    bench, values = bench_with_a_stray(12), {"data": data.partition(",")[0], "size": 12}
    ends = box_ends_of_version_1(page.prepare(values, bench).clouds.problem)
    stored = {name: float(pair[end]) for name, pair in ends.items() if name in page.settings}
    upload = bench.upload if data == "own" else None
    frame = page.prepare(opened(page, version, values | stored, upload), bench)
    shared_again = page.prepare(read_link(link_query(page, frame, None), page).values, bench)
    for each in (frame, shared_again):
        assert (each.notices, each.refusal) == ([], None)
        assert {name: each.values[name] for name in stored} == stored


@pytest.mark.parametrize("sigma", [0.647 * 10**-3.3, 0.647 * 10**3.3])
def test_every_sigma_that_version_1_could_hold_is_taken(sigma):
    """0.647 was its default for these points, as tests/stored/links-v1.json shows."""
    values = {"data": "gaussians", "size": 20, "seed": 2, "form": "separable"}
    frame = TRANSPORT.frame(opened(TRANSPORT, 1, values | {"sigma": sigma}))
    assert (frame.notices, frame.values["sigma"]) == ([], sigma)


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_value_far_outside_every_range_is_still_refused(version):
    frame = TRANSPORT.frame(opened(TRANSPORT, version, QUICK | {"epsilon": 1e12}))
    assert (frame.rejected, frame.values["epsilon"]) == (["epsilon"], frame.automatic["epsilon"])


def test_a_page_names_a_stray_by_its_row_in_the_file():
    frames = [
        ADAPTATION.frame({"data": "own", "rows": 100, "seed": seed}, bench_with_a_stray(120))
        for seed in range(3)
    ]
    frame = next(each for each in frames if 119 in each.clouds.rows[1])
    assert any(note.startswith("Row 120 of the target (counted from 1)") for note in frame.notes)
    assert frame.scores["hot"].accuracy >= 0.95
