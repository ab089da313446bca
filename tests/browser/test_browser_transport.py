import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from kmeot_ui.drawing.wire import encode
from kmeot_ui.web.server import scripts_path

from driving import box, choose, choose_files, link, picture, query, text, type_value, upload
from harness import frames, hold_and_sweep, panel, settle, slider

COUNT_BLANK_FRAMES = """(canvas) => {
  window.blankFrames = 0;
  const look = () => {
    const row = canvas.getContext("2d").getImageData(0, canvas.height >> 1, canvas.width, 1);
    if (row.data.every((level) => level === 0)) window.blankFrames += 1;
    requestAnimationFrame(look);
  };
  look();
}"""


@pytest.mark.parametrize(
    ("symbol", "moves", "rests"), [("σ", "kme", "sinkhorn"), ("ε", "sinkhorn", "kme")]
)
def test_a_drag_paints_while_held_and_ends_on_the_picture_of_its_url(visit, symbol, moves, rests):
    page = visit()
    panel(page, f"{moves}-plan").locator("canvas").evaluate(COUNT_BLANK_FRAMES)
    before = {name: frames(page, f"{name}-arrows") for name in (moves, rests, "emd")}
    hold_and_sweep(page, symbol, 1.2)
    expect(panel(page, f"{moves}-arrows")).not_to_have_attribute("data-frame", str(before[moves]))
    page.mouse.up()
    settle(page)
    assert [frames(page, f"{name}-arrows") for name in (rests, "emd")] == [
        before[rests],
        before["emd"],
    ]
    assert page.evaluate("window.blankFrames") == 0
    expect(text(page, f"{moves}-formula")).to_contain_text(box(page, symbol).input_value())
    expect(text(page, f"{moves}-readout")).to_contain_text("solved in")
    fresh = visit(link(page))
    for name in (f"{moves}-arrows", f"{moves}-plan"):
        assert picture(fresh, name) == picture(page, name)


@pytest.mark.parametrize("share_filled", [0, 0.1, 0.9])
def test_the_browser_reads_a_heatmap_cell_for_cell(visit, share_filled):
    random = np.random.default_rng(0)
    levels = random.integers(1, 256, (37, 23), np.uint8) * (random.random((37, 23)) < share_filled)
    sent = encode(levels)
    read = "async ([path, sent]) => [...(await import(path)).decode(sent)]"
    cells = visit().evaluate(read, [f"/{scripts_path()}/state/arrays.js", sent])
    assert cells == levels.ravel().tolist()
    assert (len(json.dumps(sent)) < levels.size / 2) == (share_filled < 0.5)


def test_a_negative_number_is_written_and_read_like_a_positive_one(visit):
    run = """async (path) => {
      const { brief, readingsOf } = await import(path);
      return [brief(-0.5), brief(-30), readingsOf("-1,000")];
    }"""
    found = visit("/?size=5").evaluate(run, f"/{scripts_path()}/controls/numerals.js")
    assert found == ["-0.5", "-30", [-1000, -1]]


def test_keyboard_number_box_and_reset(visit):
    page = visit("/?size=20")
    default = box(page, "λ").input_value()
    slider(page, "λ").press("ArrowRight")
    assert float(box(page, "λ").input_value()) > float(default)
    type_value(page, "λ", "12,5")
    assert query(page)["lam"] == "12.5"
    type_value(page, "λ", "lots")
    expect(page.get_by_role("alert")).to_contain_text("“lots” is not a positive number")
    expect(box(page, "λ")).to_have_value("12.5")
    page.get_by_role("button", name="Reset λ").click()
    expect(box(page, "λ")).to_have_value(default)


def test_nu_follows_lambda_across_a_reload_until_it_is_moved(visit):
    page = visit("/?size=20")
    default = box(page, "ν").input_value()
    type_value(page, "λ", "7")
    expect(box(page, "ν")).to_have_value("7")
    page = visit(link(page))
    type_value(page, "λ", "9")
    expect(box(page, "ν")).to_have_value("9")
    type_value(page, "ν", default)  # Set by hand, even its default stays put.
    page = visit(link(page))
    type_value(page, "λ", "11")
    assert (query(page)["lam"], query(page)["nu"]) == ("11", default)
    page.get_by_role("button", name="Reset ν").click()
    expect(box(page, "ν")).to_have_value("11")


def test_defaults_follow_the_data_after_a_reload(visit):
    page = visit(link(visit("/?size=20")))
    before = box(page, "σ").input_value()
    type_value(page, "Points", "60")
    expect(box(page, "σ")).not_to_have_value(before)


@pytest.mark.parametrize(("across", "down", "side"), [(0.4, 0.5, "source"), (0.4, 0.06, "target")])
def test_hovering_a_plan_lights_every_panel(visit, across, down, side):
    page = visit("/?size=30")
    before = picture(page, "sinkhorn-arrows")
    area = panel(page, "kme-plan").bounding_box()
    page.mouse.move(area["x"] + across * area["width"], area["y"] + down * area["height"])
    expect(page.locator(f'[data-hover^="{side}"]')).to_have_count(6)
    expect(panel(page, "emd-arrows")).to_contain_text("at most 100%")
    assert picture(page, "sinkhorn-arrows") != before


def test_hovering_a_point_lights_its_row(visit):
    page = visit("/?data=ring&size=100&form=separable")
    before = picture(page, "kme-plan")
    panel(page, "emd-arrows").hover()
    expect(page.locator('[data-hover^="source"]')).to_have_count(6)
    assert picture(page, "kme-plan") != before


def test_bad_url_values_give_a_notice_and_the_default(visit):
    page = visit("/?size=20&sigma=1e30&form=<img src=x>&seed=-4&angle=70")
    for words in ("sigma = “1e+30”", "“<img src=x>” is not one of", "seed = “-4”"):
        expect(page.get_by_role("alert")).to_contain_text(words)
    assert query(page) == query(visit("/?size=20&angle=70"))


def test_large_data_waits_for_release_can_be_cancelled_and_offers_to_shrink(visit):
    page = visit("/?size=601")
    expect(panel(page, "kme-arrows")).to_contain_text("at most 600 points")
    before = frames(page, "sinkhorn-arrows")
    hold_and_sweep(page, "ε", 0.5)
    expect(page.get_by_text("when you let go")).to_be_visible()
    assert frames(page, "sinkhorn-arrows") == before
    page.mouse.up()
    settle(page)
    assert frames(page, "sinkhorn-arrows") > before
    page.get_by_role("button", name="Shrink to 600").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    type_value(page, "Points", "20")
    expect(text(page, "kme-readout")).to_contain_text("solved in")


def test_uploads_are_solved_and_survive_a_bad_file(visit):
    page = visit("/?size=20&sigma=0.9")
    upload(page, "x,y\n0,0\n2,0\n", "Y;X\n0,0;1,0\n0,0;5,0\n")
    cost = text(page, "emd-readout").locator("dd").first
    expect(cost).to_have_text("5")
    assert query(page)["sigma"] != "0.9"
    choose_files(page, "x,y\n0,0\n2,\n3,1\n")
    expect(page.get_by_role("dialog")).to_contain_text(
        "source-points.csv: line 3, column 2 (y) is empty"
    )
    expect(page.get_by_role("dialog")).to_contain_text("The source has 2 points")
    page.keyboard.press("Escape")
    type_value(page, "ε", "2")
    expect(cost).to_have_text("5")
    expect(visit(link(page)).get_by_role("alert")).to_contain_text("a link cannot carry")


def test_sliders_show_their_curves_and_sigma_its_reach(visit):
    page = visit("/?size=20", curves=True)
    guide = text(page, "sigma-guide")
    expect(guide).to_have_attribute("aria-label", re.compile("lowest at σ"))
    before = guide.locator("i").bounding_box()["x"]
    slider(page, "σ").press("PageUp")
    expect(panel(page, "kme-arrows")).to_contain_text("reach of σ")
    expect(panel(page, "emd-arrows")).not_to_contain_text("reach of σ")
    assert guide.locator("i").bounding_box()["x"] > before
    expect(panel(page, "kme-arrows")).not_to_contain_text("reach of σ")
    choose(page, "Kernels", "delta")
    expect(slider(page, "σ")).to_be_hidden()


def test_the_second_visitor_of_a_link_gets_the_curves_too(visit):
    """Their first frame is complete, from the results that the first visitor left."""
    for _ in range(2):
        page = visit("/?size=12&form=separable", curves=True)
        for name in ("sigma", "lam", "nu", "epsilon"):
            guide = text(page, f"{name}-guide")
            expect(guide).to_have_attribute("aria-label", re.compile("lowest"))


def test_a_point_is_found_and_dragged_by_keyboard(visit):
    page = visit("/?size=20")
    canvas = panel(page, "emd-arrows").locator("canvas")
    canvas.press("ArrowRight")
    expect(page.locator('[data-hover^="source"], [data-hover^="target"]')).to_have_count(6)
    for key in ("Enter", "ArrowUp", "ArrowUp", "Enter"):
        canvas.press(key)
    settle(page)
    assert re.fullmatch(r"m[st]_[^*]*", query(page)["edits"])
    canvas.press("Tab")
    page.keyboard.press("Enter")
    assert query(page)["focus"] == "emd-arrows"
