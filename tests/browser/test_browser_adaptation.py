from playwright.sync_api import expect

from kmeot_ui.web.dialogs.upload import example_file

from driving import box, query, text, type_value, upload
from harness import frames, hold_and_sweep, panel, settle


def test_four_steps_on_one_screen_live_and_with_a_curve(visit):
    page = visit("/adaptation?size=40")
    expect(page.locator(".plot .sankey")).to_have_count(2)
    expect(text(page, "curve").locator(".legendtext")).to_have_count(5)
    for part in page.locator("figure").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    page.get_by_role("switch", name="curve").uncheck()
    before = frames(page, "hot-arrows")
    hold_and_sweep(page, "Angle", 1)
    assert frames(page, "hot-arrows") > before
    page.mouse.up()
    settle(page)
    expect(page.locator(".stale")).to_have_count(0)


def test_digits_show_their_images(visit):
    expect(panel(visit("/adaptation?data=digits&curve=0"), "images")).to_be_visible()


def test_settings_and_uploads_carry_over_between_pages(visit):
    page = visit("/?data=ring&size=30")
    type_value(page, "Noise", "0.08")
    type_value(page, "σ", "0.4")
    page.get_by_role("link", name="Adaptation").click()
    expect(page.get_by_role("alert")).to_contain_text("has no classes")
    page.get_by_role("switch", name="curve").uncheck()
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
