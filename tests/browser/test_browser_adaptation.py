from playwright.sync_api import expect

from kmeot_ui.web.dialogs.upload import example_file

from driving import box, middle, picture, press, query, text, type_value, upload
from harness import frames, hold_and_sweep, panel, settle


def test_the_scores_come_first_and_the_steps_are_live_one_at_a_time(visit):
    page = visit("/adaptation?size=20")
    expect(text(page, "scores")).to_contain_text("HOT-DA")
    expect(panel(page, "hot-arrows")).to_be_hidden()
    before = {name: frames(page, name) for name in ("neighbour-graph", "distances", "links")}
    hold_and_sweep(page, "Angle", 1)
    assert all(frames(page, name) > count for name, count in before.items())
    page.mouse.up()
    settle(page)
    expect(page.locator(".stale")).to_have_count(0)
    press(page, "Every angle")
    expect(text(page, "curve").locator(".annotation")).to_have_count(5)
    expect(text(page, "lesson")).to_contain_text("HOT-DA leads")
    expect(panel(page, "links")).to_be_hidden()


def test_settings_and_uploads_carry_over_between_pages(visit):
    page = visit("/?data=ring&size=30")
    type_value(page, "Noise", "0.08")
    type_value(page, "σ", "0.4")
    page.get_by_role("link", name="Adaptation").click()
    expect(page.get_by_role("alert")).to_contain_text("has no classes")
    expect(box(page, "Noise")).to_have_value("0.08")
    type_value(page, "Angle", "75")
    page.get_by_role("link", name="Transport").click()
    expect(panel(page, "kme-plan")).to_be_visible()
    settle(page)
    kept = {"data": "ring", "sigma": "0.4", "angle": "75", "form": "full"}
    assert kept.items() <= query(page).items()
    upload(page, example_file())
    page.get_by_role("link", name="Adaptation").click()
    expect(text(page, "verdict")).to_contain_text("upper")
    expect(text(page, "scored-on")).to_contain_text("60 of the target's own points")


def test_pointing_at_a_cell_of_the_costs_shows_its_own_transport(visit):
    page = visit("/adaptation?size=20")
    caption, plans = page.locator('figure:has([data-name="inner-lines"]) figcaption'), set()
    x, y = middle(page, "distances")
    for right, down, pair in ((110, 60, "class 1 → B"), (-30, 60, "class 1 → A")):
        page.mouse.move(x + right, y + down)
        expect(caption).to_contain_text(pair)
        settle(page)
        plans.add(picture(page, "inner-plan"))
    assert len(plans) == 2
