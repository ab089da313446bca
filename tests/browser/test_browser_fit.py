"""On every screen, no text is cut or overlaps, and nothing scrolls sideways."""

import pytest
from playwright.sync_api import expect

from driving import middle, press, text
from fit import AFTER_PAINTING, CHECKER, PHONE, PROJECTOR, SLIDE, faults_on
from harness import panel, slider

SCREENS = [PROJECTOR, (1920, 1080), (1366, 640), (1280, 720), (1024, 768), SLIDE, PHONE]
# For each page, the buttons of its other views.
PAGES = {
    "/": ["Pattern", "Moved points", "Embedding"],
    "/by-hand?puzzle=eight": ["The cheapest plan", "Prices"],
    "/one-dimension?form=separable": ["Maps", "Quantiles", "Move or mix"],
    "/semi-discrete": ["Unequal masses"],
    "/sinkhorn": ["On a line", "Convergence", "Logarithms"],
    "/barycenters": ["On a line", "k-means"],
    "/distances": ["Gradient flows", "From samples", "Sinkhorn between"],
    "/adaptation": ["Move", "Classify", "Other clusterings", "Class flows"],
    "/regularizers?size=12&fourth=kme-separable": [
        "Side by side",
        "Sweep one",
        "Map two",
        "Compare curves",
    ],
    "/dimension": ["As the sample grows"],
    "/colour?pixels=30": [],
    "/papers": ["Gaussians", "Digits"],
    "/lessons": [],
}
WITH_STEADY_SIZES = """async (board) => {
  const scripts = performance.getEntriesByType("resource").map(({ name }) => name);
  const { SteadySizes } = await import(scripts.find((name) => name.endsWith("/steady.js")));
  const sizes = new SteadySizes(board);
  %s
}"""
SHIFT_AS_A_DRAG_BEGINS = """
  const parts = [...board.querySelectorAll("figure, .text p, input")];
  const boxes = parts.filter((part) => part.checkVisibility());
  const places = () => boxes.flatMap((box) => Object.values(box.getBoundingClientRect().toJSON()));
  const before = places();
  sizes.hold();
  const shifts = places().map((place, index) => Math.abs(place - before[index]));
  sizes.release();
  return Math.max(...shifts);"""
HEIGHTS_DURING_A_DRAG = """
  const panel = board.querySelector('[data-name="kme-score"]');
  const words = panel.querySelector(".sentence span");
  const heightWith = async (text) => {
    words.textContent = text;
    sizes.makeRoom();
    await new Promise(requestAnimationFrame);
    return panel.firstElementChild.offsetHeight;
  };
  const long = "word ".repeat(60);
  const free = [await heightWith(long), await heightWith("word")];
  sizes.hold();
  clearTimeout(sizes.timer);
  const held = [await heightWith(long), await heightWith("word")];
  sizes.release();
  return { free, held, after: await heightWith("word") };"""
SIZE_OF_A_PLAN = """async (name) => {
  const scripts = performance.getEntriesByType("resource").map((each) => each.name);
  const { newestBoard } = await import(scripts.find((each) => each.endsWith("/live.js")));
  const { view } = newestBoard.layout.panels.get(name);
  return [view.x(1) - view.x(0), view.y(0) - view.y(1)];
}"""


def shift_as_a_drag_begins(page):
    return page.get_by_test_id("board").evaluate(WITH_STEADY_SIZES % SHIFT_AS_A_DRAG_BEGINS)


def check_the_projector(page):
    page.set_viewport_size(dict(zip(("width", "height"), PROJECTOR, strict=True)))
    assert faults_on(page, [PROJECTOR]) == []
    widths = page.locator(":is(.panel, .plot):visible").evaluate_all(
        "(panels) => panels.map((each) => each.clientWidth)"
    )
    assert min(widths) >= 200
    lowest = page.locator(":is(.actions button, .stage figure):visible").evaluate_all(
        "(nodes) => Math.max(...nodes.map((each) => each.getBoundingClientRect().bottom))"
    )
    assert lowest <= PROJECTOR[1]
    assert shift_as_a_drag_begins(page) < 0.5


@pytest.mark.parametrize("url", PAGES)
def test_a_page_fits_every_screen(visit, url):
    page = visit(url, script=CHECKER)
    check_the_projector(page)
    assert faults_on(page, SCREENS[1:]) == []

    page.emulate_media(color_scheme="dark")
    expect(page.get_by_test_id("board")).to_have_attribute("data-theme", "dark")
    press(page, "Present")
    assert faults_on(page, SCREENS) == []
    assert shift_as_a_drag_begins(page) < 0.5

    page.keyboard.press("Escape")
    for view in PAGES[url]:
        press(page, view)
        assert faults_on(page, [PHONE, SLIDE]) == [], view
        check_the_projector(page)


def test_during_a_drag_a_verdict_gets_the_room_that_it_needs_and_keeps_it(visit):
    board = visit("/?size=10").get_by_test_id("board")
    heights = board.evaluate(WITH_STEADY_SIZES % HEIGHTS_DURING_A_DRAG)
    long, short = heights["free"]
    assert heights["held"] == pytest.approx([long, long], abs=2)
    assert heights["after"] == short < long - 20


def test_the_checker_finds_each_kind_of_fault(visit):
    page = visit("/?size=10", script=CHECKER)
    page.add_style_tag(
        content=""".kmeot .score > .sentence { margin-top: -2.2rem; }
        .kmeot .rail .poles { width: 900px; }
        .kmeot [data-name="kme-plan"] canvas { left: -200px; }"""
    )
    faults = " ".join(page.evaluate(AFTER_PAINTING))
    for kind in ("overlap: ", "scrolls sideways: rail", "cut: smooth", "cut: source"):
        assert kind in faults


def test_the_first_screen_is_calm_and_whole(visit):
    page = visit()
    assert (
        page.get_by_test_id("board").locator(":is(input, select, button, summary):visible").count()
        <= 25
    )
    expect(page.locator(".lead")).to_contain_text("Optimal transport moves")
    for part in [*page.get_by_test_id("live-panel").all(), *(slider(page, s) for s in "σλνε")]:
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(text(page, "kme-score")).to_contain_text("EMD's")
    expect(text(page, "kme-formula")).to_be_hidden()
    page.get_by_text("Formulas and numbers").click()
    expect(text(page, "kme-formula")).to_be_visible()
    expect(text(page, "symbols")).to_contain_text("kernel")


def test_the_first_screen_has_few_words_a_short_menu_and_large_square_plans(visit):
    page = visit(script=CHECKER, curves=True)
    page.wait_for_selector('[data-extras="done"]', timeout=90_000)
    menu = page.locator(
        '[data-testid="stTopNavLink"]:visible, [data-testid="stTopNavSection"]:visible'
    )
    assert 4 <= menu.count() <= 6
    words = " ".join([*menu.all_inner_texts(), *page.evaluate("textsOnScreen()")]).split()
    assert 100 < len(words) <= 150
    for url, method in (("/", "kme"), ("/regularizers", "unbalanced")):
        width, height = visit(url).evaluate(SIZE_OF_A_PLAN, f"{method}-plan")
        assert width == pytest.approx(height) and height >= 180


def test_ten_classes_fit_with_their_images(visit):
    page = visit("/adaptation?data=digits&digits=10&size=60", script=CHECKER)
    assert faults_on(page, [PROJECTOR, (1024, 768), PHONE]) == []
    press(page, "Other clusterings")
    expect(panel(page, "images")).to_be_visible()
    assert faults_on(page, [PROJECTOR, (1024, 768), PHONE]) == []


def test_a_phone_takes_a_tap_and_shows_a_notice_wherever_it_has_scrolled_to(visit):
    page = visit("/?size=10&data=own", has_touch=True)
    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("emd-arrows", "kme-plan"):
        panel(page, name).scroll_into_view_if_needed()
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.99)
    before = slider(page, "σ").input_value()
    slider(page, "σ").tap(position={"x": 45, "y": 12})
    expect(slider(page, "σ")).not_to_have_value(before)


@pytest.mark.parametrize(
    ("url", "label", "moved"), [("/", "σ", "kme-arrows"), ("/distances", "Gap", "curves")]
)
def test_a_phone_opens_on_a_slider_and_the_picture_that_it_moves(visit, url, label, moved):
    page = visit(url, curves=True)
    page.set_viewport_size({"width": 390, "height": 844})
    expect(slider(page, label)).to_be_in_viewport(ratio=1)
    picture = panel(page, moved).bounding_box()
    assert picture["y"] + picture["height"] < slider(page, label).bounding_box()["y"]


def test_on_a_phone_a_finger_sets_the_weights_and_the_barycenter_is_in_sight(visit):
    page = visit("/barycenters", has_touch=True)
    page.set_viewport_size({"width": 390, "height": 700})
    expect(panel(page, "barycenter")).to_be_in_viewport(ratio=0.3)
    (x, y), browser = middle(page, "triangle"), page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), *(("touchMove", each) for each in (20, 60, 110))):
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]}
        browser.send("Input.dispatchTouchEvent", touch)
    expect(slider(page, "Weight up")).to_have_value("1")
    assert middle(page, "triangle") == (x, y)
