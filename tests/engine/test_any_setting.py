"""Every corner of every control, and any text in any parameter: a picture or a plain message."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeot_core import Table
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.engine.settings import OWN, Choice, Number, Scaled, Switch
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.live.request import Request
from kmeot_ui.menu import PAGES as ALL_PAGES
from kmeot_ui.web.uploads import UPLOADS
from kmeot_ui.web.visitors import Visitor

# The pages that solve a pair of clouds. The others have tests of their own.
PAGES = {name: page for name, page in ALL_PAGES.items() if "data" in page.settings}
WITHOUT_SWEEPS = {"view": "none", "curve": False}


def coordinates(value):
    if isinstance(value, dict) and value.get("dtype") in ("f4", "f8"):
        yield np.frombuffer(base64.b64decode(value["base64"]), value["dtype"])
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from coordinates(member)


def check(page, values, *, own=None, may_refuse=()):
    """`may_refuse` has words from the only refusals that these settings can earn."""
    visitor, items = Visitor(), {}
    tickets = {"files": UPLOADS.put(own, 0)} if own else {}
    request = Request(
        page, values | WITHOUT_SWEEPS, tickets=tickets, uploads=UPLOADS.get, at_rest=True
    )
    for _ in range(5000):
        answer = visitor.answer(request)
        json.dumps(answer, allow_nan=False)
        items |= answer["items"]
        if answer["progress"] is None:
            break
        visitor.bench.wait()
    else:
        pytest.fail("It never finished")
    if answer["refusal"]:
        assert any(words in answer["refusal"] for words in may_refuse), answer["refusal"]
    else:
        assert items and not answer["stale"]
    assert all(np.isfinite(array).all() for array in coordinates(items))
    said = json.dumps([items, answer["notes"]])
    for solution in visitor.advance(request)[0].solutions.values():
        status = "stopped after step" if solution.method == "truncated" else "not converge"
        assert solution.converged or status in said
    return answer | {"items": items}


def corners(setting):
    if isinstance(setting, Choice):
        return st.sampled_from([option for option in setting.options if option != OWN])
    if isinstance(setting, Number):
        high = 24 if setting.live_up_to else setting.high  # The largest sizes have their own test.
        return st.sampled_from([setting.low, high, min(setting.default, high)])
    if isinstance(setting, Scaled):  # As multiples of the default: the slider's ends and the box's.
        ends = [10**setting.low, 10**setting.high]
        return st.sampled_from([1, *ends, ends[0] / 99, ends[1] * 99, 0])
    if isinstance(setting, Switch):
        return st.booleans()
    if setting.name == "edits":
        return st.sampled_from(["", "rs_0*ct_-9_1e3*as_0_0*mt_9999_0_0"])
    return st.just(setting.default)


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
@settings(max_examples=50)
@given(data=st.data())
def test_corners(page, data):
    values = data.draw(
        st.fixed_dictionaries({name: corners(s) for name, s in page.settings.items()})
    )
    scaled = {name: values.pop(name) for name, s in page.settings.items() if isinstance(s, Scaled)}
    automatic = page.prepare(values, Workbench()).automatic
    check(page, values | {name: scaled[name] * automatic[name] for name in automatic})


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_the_largest_size(page):
    answer = check(page, {"size": 1000, "form": "full"})
    assert not answer["live"]
    assert "at most 600" in json.dumps(answer["items"])


NUMBER_LIKE = st.from_regex(r"\A-?(\d{1,3}|nan|inf|\de-?\d{1,3})\Z")


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
@given(data=st.data())
def test_any_text(page, data):
    names = st.sampled_from([name for name in page.settings if name != "size"])
    anything = st.text() | NUMBER_LIKE | st.none() | st.lists(st.integers()) | st.floats()
    check(page, data.draw(st.dictionaries(names, anything, max_size=4)) | {"size": 8})


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
@settings(max_examples=60)
@given(
    st.integers(0, 99),
    st.tuples(st.integers(1, 7), st.integers(1, 7)),
    st.integers(1, 4),
    st.sampled_from([0, 1e-40, 1, 1e50]),
    st.sampled_from(["sqeuclidean", "euclidean", "cityblock"]),
)
def test_degenerate_files(page, seed, sizes, dimension, unit, cost):
    random = np.random.default_rng(seed)
    tables = [
        Table(
            unit * random.integers(0, 3, (size, dimension)).astype(float),
            random.integers(0, 2, size),
            list("wxyz"[:dimension]),
            [],
            np.append(random.integers(0, 2, size - 1), 1.0) if seed % 2 else None,
        )
        for size in sizes
    ]
    values = {"data": "own", "cost": cost, "embedding": seed % 3 > 0, "graph": seed % 3 > 0}
    reasons = reasons_not_to_adapt(*tables) if page.name == "adaptation" else ()
    check(page, values, own=OwnData(*tables), may_refuse=reasons)


def reasons_not_to_adapt(source, target):
    classes = set(source.labels if source.weights is None else source.labels[source.weights > 0])
    weighted = target.points if target.weights is None else target.points[target.weights > 0]
    return ["too few for"] * (len(np.unique(weighted, axis=0)) < len(classes))


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
@pytest.mark.parametrize("rows", [20, 300])
def test_histograms_whose_tails_underflow(page, rows):
    x = np.arange(100.0)
    tables = [
        Table(x[:, None], (x > mean) * 1, ["x"], [], np.exp(-((x - mean) ** 2) / 8))
        for mean in (20, 60)
    ]
    said = check(page, {"data": "own", "rows": rows}, own=OwnData(*tables))
    assert "not converge" not in json.dumps([said["items"], said["notes"]])
