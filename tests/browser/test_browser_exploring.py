import pytest
from playwright.sync_api import expect

from kmeot_ui.views.lessons import lesson_files

from driving import box, drag_a_point, middle, picture, query, text, upload_photographs
from harness import frames, panel, settle, slider


def test_drag_add_remove_and_undo(visit):
    page = visit("/?data=ring&size=40")
    before, (x, y) = picture(page, "kme-plan"), middle(page, "kme-arrows")
    drag_a_point(page, "kme-arrows")
    for tool in ("target", "remove"):
        page.get_by_label("Pointer").select_option(tool)
        page.mouse.click(x - 45, y + 45)
        settle(page)
    assert [step[:2] for step in query(page)["edits"].split("*")] == ["ms", "at", "rt"]
    for _ in range(3):
        page.get_by_role("button", name="Undo").click()
    settle(page)
    assert picture(page, "kme-plan") == before


@pytest.mark.parametrize(("url", "mapper"), [("/?size=20", "kme"), ("/adaptation?curve=0", "hot")])
def test_probe_play_and_pin(visit, url, mapper):
    page, name = visit(url), f"{mapper}-arrows"
    page.get_by_label("Pointer").select_option("probe")
    page.mouse.move(*middle(page, name))
    expect(panel(page, "emd-arrows")).to_contain_text("no answer")
    expect(panel(page, name)).to_contain_text("kernel width")
    page.get_by_role("button", name="Pin").hover()
    expect(panel(page, name)).not_to_contain_text("kernel width")
    pictures = {picture(page, name)}
    page.get_by_role("button", name="Pin").click()
    for time in ("0", "0.3", "0.8"):
        page.get_by_label("Time").fill(time)
        page.wait_for_timeout(300)
        pictures.add(picture(page, name))
    assert len(pictures) == 4
    solved = frames(page, name)
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_label("Time")).not_to_have_value("0.8")
    assert frames(page, name) == solved


def test_a_click_on_a_strip_loads_its_value(visit):
    page = visit("/regularizers?size=12&third=none")
    before, (x, y) = float(box(page, "ε").input_value()), middle(page, "second-strip")
    page.mouse.click(x + 300, y)
    settle(page)
    assert float(box(page, "ε").input_value()) > 2 * before
    expect(slider(page, "γ")).to_be_hidden()


def test_own_photographs(visit):
    page = visit("/colour?pixels=30")
    before = picture(page, "kme-photo")
    upload_photographs(page)
    assert picture(page, "kme-photo") != before


def test_lessons_are_live_and_link_into_their_page(visit):
    page = visit(f"/lessons?lesson={list(lesson_files())[3]}")
    expect(page.get_by_role("heading", name="σ sets")).to_be_visible()
    expect(page.locator("input[type=range]")).to_have_count(1)
    slider(page, "σ").press("End")
    settle(page)
    sigma = box(page, "σ").input_value()
    link = page.get_by_role("link", name="Open in Regularizers").get_attribute("href")
    expect(text(visit(link), "second-formula")).to_contain_text(f"σ = {sigma}")
    page.get_by_role("link", name="Transport").click()
    expect(text(page, "kme-formula")).to_be_visible()
    assert query(page)["data"] == "gaussians"


def test_presenting_in_an_iframe(visit, address, tmp_path):
    page = visit("/?size=10").context.new_page()
    (tmp_path / "slide.html").write_text(
        f'<iframe src="{address}/?present=1&controls=sigma" width=1300 height=740></iframe>'
    )
    page.goto((tmp_path / "slide.html").as_uri())
    slide = page.frames[1]
    settle(slide)
    expect(slide.locator("input[type=range]:visible")).to_have_count(1)
    expect(slide.get_by_test_id("stHeader")).to_be_hidden()
    before = frames(slide, "kme-plan")
    slider(slide, "σ").press("Home")
    expect(panel(slide, "kme-plan")).not_to_have_attribute("data-frame", str(before))


@pytest.mark.parametrize(
    "url",
    ["/?size=20", "/adaptation?curve=0", "/regularizers?size=12", "/colour?pixels=30", "/lessons"],
)
def test_phones_need_no_sideways_scrolling(visit, url):
    page = visit(url, has_touch=True)
    page.set_viewport_size({"width": 390, "height": 800})
    board = page.get_by_test_id("board")
    page.wait_for_function(
        "(b) => b.scrollWidth <= 390 && b.clientWidth > 300",
        arg=board.element_handle(),
    )
    first = page.locator("input[type=range]:visible:not([aria-label=Time])").first
    before = first.input_value()
    first.tap(position={"x": 45, "y": 12})
    expect(first).not_to_have_value(before)


@pytest.mark.parametrize(
    ("url", "selector"),
    [
        ("/colour?pixels=20", ".readout"),
        ("/adaptation?size=20&curve=0", "figcaption:has(b:not(:empty)) span"),
    ],
)
def test_results_and_their_names_fit_a_small_projector(visit, url, selector):
    page = visit(url)
    page.set_viewport_size({"width": 1024, "height": 768})
    are_clipped = "(nodes) => nodes.map((node) => node.scrollWidth > node.clientWidth)"
    assert set(page.locator(selector).evaluate_all(are_clipped)) == {False}


def test_a_phone_shows_a_notice_wherever_it_has_scrolled_to(visit):
    page = visit("/?size=10&data=own")
    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("emd-arrows", "kme-plan"):
        panel(page, name).scroll_into_view_if_needed()
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(
    ("url", "charts", "file"),
    [
        ("/papers", 2, "office-decaf6.csv"),
        (
            "/dimension?form=separable&tuning=defaults&at_size=10&at_dimension=2",
            6,
            "map-errors.csv",
        ),
    ],
)
def test_pages_of_charts_draw_and_export(visit, url, charts, file):
    page = visit(url)
    expect(page.locator(".plot .cartesianlayer:has(.trace)")).to_have_count(charts)
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Tables").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=file).click()
    assert "kme" in started.value.path().read_text(encoding="utf-8").lower()
