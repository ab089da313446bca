"""A student goes through the course, and through the three pages that it starts on."""

import re

from playwright.sync_api import expect

from kmeot_ui.course import lesson_files, read_lesson

from driving import box, download, link, picture, press, query, reload, text
from fit import CHECKER, PHONE, PROJECTOR, faults_on
from harness import frames, panel, settle

BLANK_CANVASES = """[...document.querySelectorAll("canvas")]
  .map((canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height))
  .filter(({ data }) => !data.some(Boolean)).length"""
LESSONS = [read_lesson(path) for path in lesson_files().values()]


def arrive_at(page, number):
    lesson = LESSONS[number - 1]
    expect(page.get_by_role("heading", name=lesson.claim_html)).to_be_visible()
    expect(page.locator(".quiz legend").first).to_have_text(lesson.questions[0].ask)
    expect(page.get_by_test_id("board")).to_have_count(1)
    expect(text(page, lesson.panels[0])).to_be_visible()
    settle(page)


def test_every_lesson_fits_a_projector_and_a_phone(visit):
    page = visit("/lessons", script=CHECKER)
    page.get_by_role("link", name="Next →").focus()
    for number in range(1, len(LESSONS) + 1):
        arrive_at(page, number)
        page.evaluate(
            "document.querySelectorAll('.lesson-words details').forEach((fold) => fold.open = true)"
        )
        screens = [PROJECTOR, PHONE] if number % 2 else [PHONE, PROJECTOR]  # It spares a resize.
        assert faults_on(page, screens) == [], number
        page.keyboard.press("Enter")
    page.locator(".quiz").get_by_role("link", name="Contents").click()
    expect(page.locator(".contents[data-theme] canvas")).to_have_count(len(LESSONS))
    assert faults_on(page, [PHONE, PROJECTOR]) == []
    assert page.evaluate(BLANK_CANVASES) == 0
    page.get_by_role("link", name="2. Splitting mass").click()
    arrive_at(page, 2)


def test_undo_does_not_reach_into_the_steps_that_a_lesson_starts_from(visit):
    page = visit("/lessons?lesson=5-Prices")
    undo = page.get_by_role("button", name="Undo")
    expect(undo).to_be_hidden()
    page.get_by_role("button", name="Raise the price of A").click()
    expect(text(page, "sum")).to_contain_text("= 1")
    undo.click()
    expect(text(page, "sum")).to_contain_text("= 0")
    expect(undo).to_be_hidden()


def test_the_steps_work_by_keyboard_while_presenting_and_with_back(visit):
    page = visit("/lessons?present=1&controls=tools")
    page.keyboard.press("PageDown")
    arrive_at(page, 2)
    page.keyboard.press("ArrowRight")
    arrive_at(page, 3)
    assert query(page) == {"present": "1", "lesson": "3-Mass-on-a-line"}
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    page.get_by_role("slider").press("ArrowRight")
    expect(box(page, "Share")).to_have_value("46")

    page.locator("summary", has_text="Contents").press("Enter")
    page.get_by_role("link", name="5. Prices").press("Enter")
    arrive_at(page, 5)
    for number in (3, 2, 1):
        page.go_back()
        arrive_at(page, number)
    page.go_forward()
    arrive_at(page, 2)
    page.locator("summary", has_text="Glossary").press("Enter")
    for header_is_back in (False, True):  # The first Escape only closes the glossary.
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stHeader")).to_be_visible(visible=header_is_back)


def test_words_and_answers_are_explained(visit):
    page = visit("/lessons")
    page.get_by_role("link", name="plan", exact=True).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("A table of how much mass")
    page.get_by_role("link", name="EMD").press("Enter")
    expect(page.get_by_role("tooltip")).to_contain_text("earth mover")
    assert "#" not in link(page)

    by_number, by_choice = page.locator(".question").all()
    for typed, said in (
        ("many", "Type a number"),
        ("33", "Not quite. Finish"),
        ("25,0", "Right. It takes"),
    ):
        by_number.get_by_role("textbox").fill(typed)
        page.keyboard.press("Enter")
        expect(by_number.get_by_role("status")).to_contain_text(said)
    for button, said in (
        ("Yes", "Not quite"),
        ("Show the answer", "The answer is: No"),
        ("No", "Right"),
    ):
        by_choice.get_by_role("button", name=button, exact=True).click()
        expect(by_choice.get_by_role("status")).to_contain_text(said)
    reload(page)
    page.locator("summary", has_text="Contents").click()
    expect(page.locator(".steps li", has_text="✓")).to_have_text(re.compile("^1. Pair"))


def on_paper(page, x, y):
    area, (left, right, bottom, top) = (
        panel(page, "points").bounding_box(),
        (-0.6, 7.6, -0.75, 5.45),
    )
    unit = min(area["width"] / (right - left), area["height"] / (top - bottom))
    return (
        area["x"] + area["width"] / 2 + unit * (x - (left + right) / 2),
        area["y"] + area["height"] / 2 - unit * (y - (bottom + top) / 2),
    )


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
    settle(page)


def test_a_plan_is_made_by_hand_and_travels_in_a_link(visit, tmp_path):
    page = visit("/by-hand")
    for place in ((3, 3), (4, 4)):
        page.mouse.click(*on_paper(page, *place))
    drag(page, on_paper(page, 1, 3), on_paper(page, 6, 2))
    page.get_by_role("button", name="3→C carries 0").press("Enter")
    expect(text(page, "finding")).to_contain_text("8 more than the cheapest")
    expect(page.get_by_role("button", name="3→C carries 1")).to_be_focused()
    expect(text(visit(link(page)), "sum")).to_contain_text("= 33")
    page.get_by_role("button", name="Raise the mass of 1").click()
    expect(text(page, "finding")).to_contain_text("4 units")
    press(page, "Undo")
    press(page, "Prices")
    expect(text(page, "sum")).to_contain_text("= 0")
    press(page, "Show the best prices")
    drag(page, on_paper(page, 4, 4), on_paper(page, 4.8, 4.9))
    expect(text(page, "finding")).to_contain_text("meet at 35")
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Tables").click()
    assert '"1","A",20,0,1' in download(page, "trips.csv", tmp_path).read_text(encoding="utf-8")


def test_a_saved_puzzle_opens_from_another_page(visit, tmp_path):
    page = visit("/by-hand?puzzle=split&edits=p_0_0")
    page.get_by_role("button", name="Export").click()
    saved = download(page, "Save the experiment", tmp_path)
    other = visit("/distances")
    other.get_by_role("button", name="Export").click()
    other.get_by_role("dialog").locator("input[type=file]").set_input_files(saved)
    expect(text(other, "finding")).to_contain_text("5 units of mass left")


def test_a_bump_is_dragged_and_the_mass_plays(visit):
    page = visit("/one-dimension?count=20")
    before, canvas = frames(page, "middle-plan"), panel(page, "densities").locator("canvas")
    for key in ("ArrowLeft", "Enter", "ArrowUp", "ArrowLeft", "Enter"):
        canvas.press(key)
    page.wait_for_url("**edits=ms_**")
    settle(page)
    assert frames(page, "middle-plan") > before
    press(page, "Move or mix")
    before = picture(page, "moving")
    page.get_by_role("button", name="Play").locator("visible=true").click()
    expect(box(page, "Time")).to_have_value("1")
    settle(page)
    assert picture(page, "moving") != before


def test_a_cloud_is_dragged_away_and_saved_as_a_figure(visit):
    page = visit("/distances")
    area = panel(page, "clouds").bounding_box()
    y = area["y"] + area["height"] / 2
    drag(page, (area["x"] + 0.7 * area["width"], y), (area["x"] + 2, y))
    expect(box(page, "Gap")).to_have_value("6")
    expect(text(page, "mmd-note")).to_contain_text("No net pull towards blue")
    panel(page, "curves").hover()
    page.get_by_role("button", name="Open curves").click()
    expect(page.locator("dialog .annotation", has_text="MMD")).to_be_visible()


def test_by_hand_takes_any_number_of_clicks_and_typed_prices(visit):
    page = visit("/by-hand?task=prices&edits=" + "*".join(["z", *["hs_0"] * 199]))
    price = page.get_by_label("The price of 1", exact=True)
    for expected in ("200", "201", "202"):
        page.get_by_role("button", name="Raise the price of 1").click()
        expect(price).to_have_value(expected)
    for typed, kept in (("−7", "-7"), ("2.5", "-7")):
        price.fill(typed)
        price.press("Enter")
        expect(price).to_have_value(kept)
    expect(text(page, "sum")).to_contain_text("= −7")
    expect(visit(link(page)).get_by_label("The price of 1", exact=True)).to_have_value("-7")
    for expected in ("202", "201"):
        press(page, "Undo")
        expect(price).to_have_value(expected)
