"""Boards in a real JupyterLab. It is slow to start, so one test follows one visit through."""

import time
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

from driving import box, picture, text
from harness import frames, new_page, settle, slider
from lab import board_in, command, open_notebook, output_of, run_cell, serving_lab

CELLS = {
    "setup": """\
import numpy as np
from kmeot_core import datasets, solve_sinkhorn
from kmeot_ui.methods import own_method
from kmeot_ui.notebook import explore

FACTOR = 2

@own_method(blur=(0.01, 10))
def mine(problem, blur=0.1):
    return solve_sinkhorn(problem, FACTOR * blur).plan

@own_method
def broken(problem):
    raise ValueError("<img src=x>")

moons = datasets.moons(20)
""",
    "first": 'first = explore(moons.source, moons.target, form="separable", epsilon=0.05); first',
    "second": 'second = explore(methods=[mine, broken], size=15, fourth="broken"); second',
    "again": "first",
    "read": """
print(first.settings["epsilon"], first.solutions["sinkhorn"].parameters["epsilon"])
print(second.settings["epsilon"] < 1, second.solutions["mine"].parameters)
""",
    "close": "first.close(); second.close()",
}
PLACES = {name: place for place, name in enumerate(CELLS)}


@pytest.fixture
def notebook(browser):
    with serving_lab() as lab:
        page, faults = new_page(browser), []
        page.on("pageerror", faults.append)
        ours = lab[0], "blob:", "data:"
        page.on("request", lambda asked: asked.url.startswith(ours) or faults.append(asked.url))
        open_notebook(page, lab, *CELLS.values())
        for name in ("setup", "first", "second"):
            run_cell(page, PLACES[name])
        yield page, psutil.Process(lab[2].pid)
        page.context.close()
        assert not faults


def board(page, name):
    settle(frame := board_in(output_of(page, PLACES[name])))
    return frame


def type_into(frame, label, value):
    box(frame, label).fill(value)
    box(frame, label).press("Enter")
    settle(frame)


def test_boards_in_jupyterlab(notebook):
    page, server = notebook
    first = board(page, "first")
    painted, place = frames(first, "sinkhorn-plan"), slider(first, "ε").bounding_box()
    page.mouse.move(place["x"] + place["width"] / 2, place["y"] + 8)
    page.mouse.down()
    for share in (0.6, 0.7, 0.8):
        page.mouse.move(place["x"] + share * place["width"], place["y"] + 8)
        settle(first)
    page.mouse.up()
    assert frames(first, "sinkhorn-plan") >= painted + 3
    epsilon = float(box(first, "ε").input_value())

    second = board(page, "second")
    expect(second.locator(".refusal")).to_contain_text("ValueError in line 14: <img src=x>")
    before = picture(second, "third-plan")
    type_into(second, "Blur", "3")
    assert picture(second, "third-plan") != before
    read = run_cell(page, PLACES["read"])
    expect(read).to_have_text(f"{epsilon} {epsilon} True {{'blur': 3.0}}")

    # Another view of a board opens where that is, and each follows the other.
    run_cell(page, PLACES["again"])
    again = board(page, "again")
    assert float(box(again, "ε").input_value()) == epsilon
    again.get_by_role("button", name="Reset", exact=True).click()
    expect(box(first, "ε")).to_have_value("0.05")

    second = board(page, "second")
    second.get_by_role("button", name="Show the Python").click()
    second.get_by_role("button", name="POT").click()
    expect(second.locator("pre")).to_contain_text("ot.emd")
    second.get_by_role("button", name="Close").click()
    second.get_by_role("button", name="Compare curves").click()
    expect(text(second, "spread-curve").locator(".main-svg").first).to_be_visible()

    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(second.get_by_test_id("board")).to_have_attribute("data-theme", "dark")
    page.set_viewport_size({"width": 1100, "height": 768})
    second.wait_for_function("innerWidth < 700 && document.body.scrollWidth <= innerWidth")

    # A moved cell loads its frame afresh.
    page.evaluate(
        "(at) => jupyterapp.shell.currentWidget.content.moveCell(at, 1)", PLACES["second"]
    )
    moved = board_in(output_of(page, 1))
    expect(box(moved, "Blur")).to_have_value("3")

    def workers():
        with suppress(psutil.Error):
            return [each for each in server.children(True) if "LokyProcess" in str(each.cmdline())]
        return workers()

    assert workers()
    run_cell(page, PLACES["close"])
    expect(page.locator(".jp-OutputArea iframe")).to_have_count(0)
    deadline = time.monotonic() + 60
    while workers():
        assert time.monotonic() < deadline
        time.sleep(0.1)
