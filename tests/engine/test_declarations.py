"""Panels, methods and data sets are declared once, and a name that is not declared fails loudly."""

import subprocess
import sys
from dataclasses import replace

import pytest

from kmeot_core import read_pair
from kmeot_core.reading.files import File
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.catalog.kme import SIGMA
from kmeot_ui.drawing.items import Chart, Sentence
from kmeot_ui.drawing.scene import Scene
from kmeot_ui.engine.layout import Box, Controls, Drawer, Place, Tabs, When, check_layout
from kmeot_ui.engine.panels import Guide, Picture, Words, item_kinds
from kmeot_ui.engine.settings import by_name
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.web.dialogs.upload import example_file

OWN_DATA_VIEWS = {
    "transport": [{"picture": "columns"}, {"picture": "compare"}],
    "regularizers": [{"view": "compare"}, {"view": "gallery"}],
}
SMALL = {
    "transport": {"size": 8},
    "by-hand": {},
    "one-dimension": {"count": 10},
    "semi-discrete": {},
    "sinkhorn": {},
    "distances": {},
    "barycenters": {},
    "adaptation": {"size": 20, "curve": False},
    "regularizers": {"size": 8, "view": "none"},
    "dimension": {},
    "colour": {"pixels": 20},
    "papers": {"experiment": "moons"},
}
# It runs in a process of its own, since the pages are built when they are first imported.
WITH_A_NEW_METHOD_AND_DATA_SET = """
import sys
from dataclasses import replace
from kmeot_core import datasets, solve_partial
from kmeot_ui.catalog import data_sets, methods
from kmeot_ui.engine.settings import Number

share = Number("share", "Share", "", default=0.5, low=0.1, high=1)
methods.add_method(replace(
    methods.EMD, name="new", settings=(share,), solve=lambda p, share: solve_partial(p, share)
))
gamma = replace(share, name="gamma")
methods.add_method(replace(
    methods.EMD, name="other", settings=(gamma,), solve=lambda p, gamma: solve_partial(p, gamma),
    formula=methods.written("[gamma]"),
))
count = Number("count", "Count", "", default=14, low=5, high=50, whole=True)
added = data_sets.DataSet(
    "new", "New", lambda size, count: datasets.moons(count),
    (data_sets.DATA_SETS["moons"].settings[0], count), has_classes=True,
)
data_sets.DATA_SETS["new"] = added
data_sets.WITH_CLASSES.append(added)

from kmeot_ui.cli.commands import parse, solve
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES

page = PAGES["regularizers"]
frame = page.frame({"data": "new", "second": "new", "share": 0.25, "view": "none"})
print(round(frame.solutions["new"].plan.sum(), 6), {"share", "count"} <= set(frame.active))
print("share" in page.settings["across"].options)
frame = page.frame({"size": 8, "second": "other", "other_gamma": 0.75, "gamma": 9, "view": "none"})
print(round(frame.solutions["other"].plan.sum(), 6), *frame.items["second-formula"].lines)
print(frame.solutions["quadratic"].parameters["gamma"])
frame = page.prepare({"second": "other", "view": "strip", "along": "gamma"}, Workbench())
print(*sorted(frame.axes))
for name, flag in (("new", "--share"), ("other", "--gamma")):
    given = parse(["solve", sys.argv[1], "--method", name, flag, "0.3"])
    print(solve(given)["parameters"]["mass"])
print(len(PAGES["adaptation"].frame({"data": "new", "count": 30}).hot.transported))
"""


@pytest.mark.parametrize(
    ("part", "error", "words"),
    [
        (Place("kme-plna"), LookupError, "no panel kme-plna"),
        (Controls(("sigma", "sgima")), LookupError, "no control sgima"),
        (Controls(("edits",)), LookupError, "no control edits"),
        (Tabs("data", ["mons"]), LookupError, "no option mons"),
        (When("sigma", [], []), LookupError, "no choice sigma"),
        (Place("sigma-guide"), LookupError, "no panel sigma-guide"),
        ("kme-plan", TypeError, "cannot hold a str"),
    ],
)
def test_a_layout_is_checked_at_any_depth(part, error, words):
    with pytest.raises(error, match=words):
        check_layout(TRANSPORT, [Box("row", [Place("kme-plan"), Drawer("More", [part])])])


@pytest.mark.parametrize(
    ("name", "error", "words"),
    [("kme-plna", LookupError, "no panel kme-plna"), ("kme-plan", TypeError, "a Sentence")],
)
def test_a_frame_holds_only_what_its_panels_can_show(name, error, words):
    page = replace(TRANSPORT, draw=lambda frame, bench: frame.items.update({name: Sentence("")}))
    with pytest.raises(error, match=words):
        page.frame({"size": 5})


def test_a_name_stands_for_one_thing():
    with pytest.raises(ValueError, match="Two panels are named map"):
        item_kinds([Picture("map", ""), Words("map", "")])
    with pytest.raises(ValueError, match="Two different settings are named sigma"):
        by_name([SIGMA], [replace(SIGMA, low=-3)])


@pytest.mark.parametrize("name", PAGES)
def test_every_declared_panel_is_drawn_and_described(name):
    bench, names = Workbench(), [panel.name for panel in PAGES[name].panels]
    bench.on_screen = frozenset(names)
    items = PAGES[name].frame(SMALL[name], bench).items
    bench.upload = OwnData(*read_pair(File("moons.csv", example_file().encode())))
    for view in OWN_DATA_VIEWS.get(name, ()):
        bench.on_screen = frozenset()
        items = PAGES[name].frame(view | {"data": "own", "rows": 8}, bench).items | items
    assert [each for each in names if items.get(each) is None] == []
    assert all(panel.about for panel in PAGES[name].panels if not isinstance(panel, Guide))
    drawings = [item for item in items.values() if isinstance(item, Scene | Chart)]
    assert all(len(drawing.description) > 10 for drawing in drawings)


def test_one_declaration_adds_a_method_or_a_data_set_everywhere(tmp_path):
    (path := tmp_path / "moons.csv").write_text(example_file())
    printed = subprocess.check_output([sys.executable, "-c", WITH_A_NEW_METHOD_AND_DATA_SET, path])
    assert printed.decode().splitlines() == [
        "0.25 True",
        "True",
        "0.75 <b>0.75</b>",
        "9.0",
        "gamma other_gamma",
        "0.3",
        "0.3",
        "30",
    ]
