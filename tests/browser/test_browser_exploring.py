import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from kmeot_ui.views.regularizers.gallery import GALLERY

from driving import (
    box,
    choose,
    download,
    drag_a_point,
    find_a_point,
    link,
    middle,
    picture,
    press,
    query,
    text,
    type_value,
    upload_photographs,
)
from harness import frames, panel, settle, slider

# The page then shows what it would during a drag.
NEVER_AT_REST = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (!String(data).includes('"refine":true')) send.call(this, data);
  };
}"""


def test_drag_add_remove_and_undo(visit):
    page = visit("/?data=ring&size=40")
    before, (x, y) = picture(page, "kme-plan"), middle(page, "kme-arrows")
    drag_a_point(page, "kme-arrows")
    for tool in ("target", "remove"):
        choose(page, "Pointer", tool)
        page.mouse.click(x - 45, y + 45)
        settle(page)
    assert [step[:2] for step in query(page)["edits"].split("*")] == ["ms", "at", "rt"]
    for _ in range(3):
        page.get_by_role("button", name="Undo").click()
    settle(page)
    assert picture(page, "kme-plan") == before


@pytest.mark.parametrize(
    ("url", "mapper"), [("/?size=20", "kme"), ("/adaptation?step=move&size=30", "hot")]
)
def test_probe_play_pin_and_reset(visit, url, mapper):
    page, name = visit(url), f"{mapper}-arrows"
    choose(page, "Pointer", "probe")
    page.mouse.move(*middle(page, name))
    expect(panel(page, "emd-arrows")).to_contain_text("no answer")
    expect(panel(page, name)).to_contain_text("kernel width")
    page.get_by_role("button", name="Pin").hover()
    expect(panel(page, name)).not_to_contain_text("kernel width")
    pictures = {picture(page, name)}
    page.get_by_role("button", name="Pin").click()
    for name_of_button in ("Play", "Pause"):
        page.get_by_role("button", name=name_of_button).click()
    settle(page)
    for time in ("0", "0.3", "0.8"):
        page.get_by_label("Time").fill(time)
        page.wait_for_timeout(300)
        pictures.add(picture(page, name))
    assert len(pictures) == 4
    solved = frames(page, name)
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_label("Time")).not_to_have_value("0.8")
    assert frames(page, name) == solved
    press(page, "Reset")
    expect(page.get_by_label("Time")).to_be_hidden()
    expect(page.locator("button", has_text=re.compile("Pause|Unpin"))).to_have_count(0)


@pytest.mark.parametrize("elsewhere", ["Rotated moons", "Moved points"])
def test_a_ghost_and_a_paused_play_end_with_their_data_or_their_view(visit, elsewhere):
    page = visit("/?size=15&form=separable")
    for name in ("Pin", "Play", "Pause"):
        press(page, name)
    type_value(page, "ε", "3")
    expect(page.locator("button", has_text="Unpin")).to_have_count(1)
    press(page, elsewhere)
    expect(page.get_by_label("Time")).to_be_hidden()
    assert picture(page, "sinkhorn-arrows") == picture(visit(link(page)), "sinkhorn-arrows")


def test_the_pattern_follows_a_drag_and_play_morphs_it(visit):
    page = visit("/?size=20&form=separable&picture=pattern")
    pictures = [picture(page, "sinkhorn-arrows")]
    type_value(page, "ε", "3")
    pictures.append(picture(page, "sinkhorn-arrows"))
    for name in ("Play", "Pause"):
        press(page, name)
    for time in ("0", "0.5", "1"):
        page.get_by_label("Time").fill(time)
        settle(page)
        pictures.append(picture(page, "sinkhorn-arrows"))
    assert len(set(pictures)) == 4 and pictures[-1] == pictures[1]


def test_dragging_a_point_that_cannot_be_dragged_says_why(visit):
    page = visit("/?size=200&dimension=3&form=separable&picture=moved")
    x, y = find_a_point(page, "emd-arrows")
    page.mouse.down()
    expect(page.get_by_role("alert")).to_be_empty()
    page.mouse.move(x + 30, y, steps=3)
    expect(page.get_by_role("alert")).to_contain_text("one or two dimensions")


def test_the_gallery_has_one_slider_and_a_button_for_each_methods_best_case(visit):
    page = visit("/regularizers?size=15")
    expect(page.locator('input[type="range"]:visible')).to_have_count(1)
    names = [f"{name}-plan" for name in GALLERY]
    before = [picture(page, name) for name in names]
    slider(page, "Smoothing").press("Home")
    settle(page)
    is_same = [picture(page, name) == then for name, then in zip(names, before, strict=True)]
    assert is_same == [True] + [False] * 5
    text(page, "unbalanced-purpose").get_by_role("button").click()
    expect(text(page, "finding")).to_contain_text("Unbalanced does best")
    assert query(page)["data"] == "contaminated"


def test_a_click_on_a_strip_loads_its_value(visit):
    page = visit("/regularizers?size=12&third=none&view=strip")
    before, (x, y) = float(box(page, "ε").input_value()), middle(page, "second-strip")
    page.mouse.click(x + 300, y)
    settle(page)
    assert float(box(page, "ε").input_value()) > 2 * before
    expect(slider(page, "γ")).to_be_hidden()


def test_the_map_holds_still_when_a_cell_is_loaded_by_keyboard(visit):
    page = visit("/regularizers?data=gaussians&size=10&third=none&fourth=none&view=map&up=stretch")
    expect(page.get_by_label("Map of")).to_have_value("sinkhorn")
    before, place = query(page), panel(page, "map").bounding_box()
    for key in ("ArrowUp", "ArrowUp", "ArrowUp", "ArrowRight", "Enter"):
        panel(page, "map").locator("canvas").press(key)
    settle(page)
    after = query(page)
    assert float(after["stretch"]) > 2 and after["epsilon"] != before["epsilon"]
    assert (after["axes"], panel(page, "map").bounding_box()) == (before["axes"], place)


def test_a_button_matches_the_smoothing(visit):
    page = visit("/regularizers?size=20&fourth=none&epsilon=0.5")
    before = float(box(page, "γ").input_value())
    press(page, "Match smoothing")
    expect(page.get_by_role("alert")).to_contain_text("Sinkhorn shares a point among")
    assert float(box(page, "γ").input_value()) > 2 * before


def test_a_dragged_photograph_looks_like_the_final_one_also_after_a_change_of_photos(visit):
    def pixels(page, name):
        data = base64.b64decode(picture(page, name).partition(",")[2])
        image = Image.open(io.BytesIO(data))
        # A score's words can leave the photograph a pixel more or less.
        return np.asarray(image.crop(image.getbbox()).convert("RGB").resize((30, 20)), float)

    final, dragged = visit("/colour?pixels=30"), visit("/colour?pixels=30")
    dragged.evaluate(NEVER_AT_REST)
    for label in ("Recolour the flower", "Recolour the temple"):
        before = frames(dragged, "sinkhorn-photo")
        for page in (dragged, final):
            page.get_by_text(label, exact=True).first.click()
        settle(final)
        expect(panel(dragged, "sinkhorn-photo")).to_have_attribute("data-frame", str(before + 1))
        expect(text(dragged, "sinkhorn-score")).to_contain_text("refining")
        for name in ("emd-photo", "sinkhorn-photo"):
            assert 0 < np.abs(pixels(dragged, name) - pixels(final, name)).mean() < 4


def test_pictures_that_share_their_points_follow_a_new_sample(visit):
    page = visit("/colour?pixels=30")
    type_value(page, "Pixels", "40")
    changed, fresh = (
        [picture(each, f"{name}-cloud") for name in ("emd", "kme", "sinkhorn")]
        for each in (page, visit(link(page)))
    )
    assert changed == fresh
    assert len(set(fresh)) == 3


def test_the_numbers_on_colour_are_worked_out_when_their_drawer_opens(visit):
    page = visit("/colour?pixels=30")
    page.get_by_text("Numbers", exact=True).click()
    expect(text(page, "kme-readout")).to_contain_text("solved in")


def test_changing_one_photograph_keeps_the_other_and_each_result_downloads(visit, tmp_path):
    page = visit("/colour?pixels=30")
    for changed, kept in (("target", "source"), ("source", "target")):
        before = {name: picture(page, name) for name in (changed, kept)}
        upload_photographs(page, [changed])
        assert [picture(page, name) == before[name] for name in before] == [False, True]
        if changed == "target":
            expect(text(page, "credit")).to_contain_text("Flickr")
            with Image.open(download(page, "Download kme.png", tmp_path)) as result:
                assert result.size == (640, 427)


def test_lessons_are_live_and_link_into_their_page(visit):
    page = visit("/lessons?lesson=4-What-sigma-does")
    expect(page.get_by_role("heading", name="σ sets")).to_be_visible()
    expect(page.locator("input[type=range]")).to_have_count(1)
    slider(page, "σ").press("End")
    settle(page)
    sigma = box(page, "σ").input_value()
    link = page.get_by_role("link", name="Open in Regularizers").get_attribute("href")
    expect(text(visit(link), "second-formula")).to_contain_text(f"σ = {sigma}")
    page.get_by_role("link", name="Transport", exact=True).click()
    expect(text(page, "kme-score")).to_be_visible()
    assert query(page)["data"] == "gaussians"


def test_a_point_on_the_dimension_chart_gives_its_number(visit):
    page = visit("/dimension?measure=condition")
    chart = panel(page, "dimension-condition-chart")
    chart.locator("canvas").press("ArrowRight")
    expect(chart.locator("output")).to_contain_text("4.3")
    expect(text(page, "findings")).to_contain_text("4.3")


def test_a_page_of_charts_is_neither_blank_nor_settled_until_they_are_drawn(window, address):
    with window.new_page() as page:
        held = []
        page.route("**/api/plotly-*", lambda route: held.append(route))
        with page.expect_request("**/api/plotly-*"):
            page.goto(f"{address}/papers")
        expect(text(page, "findings")).not_to_be_empty()
        expect(page.locator(".plot .stand-in:visible")).to_have_count(2)
        assert page.get_by_test_id("board").get_attribute("data-state") == "solving"
        held[0].continue_()
        settle(page)
        assert page.locator(".plot .cartesianlayer:has(.trace)").count() == 2
        assert page.locator(".plot .stand-in:visible").count() == 0


@pytest.mark.parametrize(
    ("url", "file"), [("/papers", "office-decaf6.csv"), ("/dimension", "map-errors.csv")]
)
def test_a_page_of_charts_exports_its_table(visit, url, file):
    page = visit(url)
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Tables").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=file).click()
    assert "kme" in started.value.path().read_text(encoding="utf-8").lower()
