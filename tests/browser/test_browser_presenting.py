"""Presenting, filling the screen, slides, the theme and dialogs."""

import pytest
from playwright.sync_api import expect

from driving import go_to, link, press, query, reload, text
from harness import frames, panel, settle, slider

COVERED_BY_CORNERS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const corners = all(".corner").flatMap((each) => [...each.getClientRects()]);
  const meets = (box) => corners.some((corner) =>
    box.left < corner.right && corner.left < box.right &&
    box.top < corner.bottom - 2 && corner.top < box.bottom - 2);
  const words = all(":is(figcaption, .column .text) :is(span, b)");
  return words.filter((each) => [...each.getClientRects()].some(meets)).map((n) => n.textContent);
}"""


def test_present_and_enlarge_stay_live_and_escape_steps_back(visit):
    page = visit("/regularizers?size=15&view=none")
    press(page, "Present")
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    assert page.locator(".rail").bounding_box()["height"] < 768 / 5
    expect(text(page, "third-title")).to_contain_text("Quadratic")

    panel(page, "third-arrows").hover()
    page.get_by_role("button", name="Enlarge all: third").click()
    expect(page.locator("input[type=range]:visible")).to_have_count(1)
    expect(page.locator(".panel:visible")).to_have_count(2)
    assert panel(page, "third-arrows").bounding_box()["width"] > 700
    before = frames(page, "third-arrows")
    slider(page, "γ").press("End")
    expect(panel(page, "third-arrows")).not_to_have_attribute("data-frame", str(before))
    expect(visit(link(page)).locator(".panel:visible")).to_have_count(2)

    page.keyboard.press("Escape")
    expect(page.locator(".panel:visible")).to_have_count(8)
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stHeader")).to_be_visible()
    assert not query(page).keys() & {"present", "focus"}


def test_a_slide_keeps_only_its_controls_and_never_replaces_its_host(visit, address, tmp_path):
    page = visit("/?size=10").context.new_page()
    sources = "/?present=1&controls=sigma,size&size=10", "/lessons"
    (tmp_path / "slide.html").write_text(
        "".join(f'<iframe src="{address}{each}" width=960 height=540></iframe>' for each in sources)
    )
    page.goto((tmp_path / "slide.html").as_uri())
    slide, lesson = page.frames[1:]
    settle(slide)
    expect(slide.locator("input[type=range]:visible")).to_have_count(2)
    expect(slide.locator(":is(button, summary, header):visible")).to_have_count(0)
    expect(slide.locator(".rail")).to_be_in_viewport(ratio=0.99)
    before = frames(slide, "kme-plan")
    slider(slide, "σ").press("Home")
    expect(panel(slide, "kme-plan")).not_to_have_attribute("data-frame", str(before))
    settle(lesson)
    with page.context.expect_page():
        lesson.get_by_role("link", name="Open in").click()
    assert page.url.endswith("slide.html")


def test_the_theme_of_an_address_survives_navigation_and_reloads(visit):
    page = visit("/?size=10&theme=dark", color_scheme="light")
    board = page.get_by_test_id("board")
    expect(board).to_have_attribute("data-theme", "dark")
    settle(page)
    assert query(page)["size"] == "10"
    go_to(page, "lessons")
    go_to(page, "dimension")
    reload(page)
    expect(board).to_have_attribute("data-theme", "dark")
    assert query(page)["theme"] == "dark"


def test_escape_closes_every_dialog(visit):
    page = visit("/colour?pixels=20")
    panel(page, "clouds").hover()
    for name in ("Open clouds", "Your photos", "Export"):
        page.get_by_role("button", name=name).click()
        expect(page.get_by_role("dialog").get_by_role("button").first).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_work_in_progress_covers_neither_the_menu_nor_a_panel(visit):
    page = visit("/?size=301&form=separable")
    before = panel(page, "kme-plan").bounding_box()
    slider(page, "ε").evaluate("(input) => input.dispatchEvent(new Event('input'))")
    work = page.get_by_text("when you let go")
    expect(work).to_be_in_viewport(ratio=0.99)
    assert work.bounding_box()["y"] > before["y"] + before["height"]
    assert panel(page, "kme-plan").bounding_box() == before


def test_a_presented_lesson_is_a_slide_whose_text_is_one_key_away(visit):
    page = visit("/lessons?lesson=9-Entropy-blurs-and-shrinks&present=1")
    words = page.locator('.lesson-words a[href="#entropy"]')
    for part in (page.get_by_role("heading", level=1), slider(page, "ε"), text(page, "legend")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.get_by_test_id("board").bounding_box()["width"] > 1300
    expect(words).to_be_hidden()
    slider(page, "ε").press("t")
    expect(words).to_be_in_viewport()
    page.keyboard.press("t")
    expect(words).to_be_hidden()


@pytest.mark.parametrize("url", ["/?size=10", "/regularizers?size=10", "/adaptation?size=20"])
def test_enlarge_covers_no_caption(visit, url):
    page = visit(url)
    page.set_viewport_size({"width": 1024, "height": 768})
    assert page.evaluate(COVERED_BY_CORNERS) == []
