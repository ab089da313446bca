"""assets/js/wire.d.ts, against which tsc checks the browser's code, says what Python sends."""

import re
from dataclasses import fields, is_dataclass
from typing import get_args

import pytest

from kmeot_ui.catalog import edits
from kmeot_ui.course import glossary, questions
from kmeot_ui.drawing import items, scene
from kmeot_ui.engine import frames, layout, panels, pins, settings
from kmeot_ui.live.request import Request
from kmeot_ui.stored import sharing
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.web.dialogs import lifecycle
from kmeot_ui.web.visitors import Visitor

from harness import ROOT

TEXT = (ROOT / "assets" / "js" / "wire.d.ts").read_text(encoding="utf-8")
BODIES = dict(re.findall(r"export interface (\w+) \{(.*?)\n\}", TEXT, re.DOTALL))
KINDS = {
    interface: found[1]
    for interface, body in BODIES.items()
    if (found := re.search(r'kind: "(\w+)"', body))
}
MODULES = [edits, pins, settings, scene, items, frames, layout, panels]
MODULES += [glossary, questions, lifecycle, sharing]
CLASSES = {
    name: member
    for module in MODULES
    for name, member in vars(module).items()
    if isinstance(member, type) and is_dataclass(member)
}
# Functions stay on the server.
NOT_SENT = {"from_data"}


def members(interface):
    return set(re.findall(r"^  (\w+):", BODIES[interface], re.MULTILINE))


@pytest.mark.parametrize("interface", KINDS)
def test_an_interface_has_the_fields_of_its_dataclass(interface):
    in_python = {field.name for field in fields(CLASSES[KINDS[interface]])}
    assert members(interface) - {"kind"} == in_python - NOT_SENT


@pytest.mark.parametrize(
    ("name", "union"),
    [("Layer", scene.Layer), ("Item", items.Item), ("Part", layout.Part), ("Panel", panels.Panel)],
)
def test_a_union_has_the_same_kinds(name, union):
    interfaces = re.search(rf"export type {name} =\s*\|?(.*?);", TEXT, re.DOTALL)[1].split("|")
    in_python = {kind.__name__ for kind in get_args(union)}
    assert {KINDS[interface.strip()] for interface in interfaces} == in_python


def test_a_frame_has_the_declared_members():
    assert Visitor().answer(Request(TRANSPORT, {"size": 5})).keys() == members("Frame")
