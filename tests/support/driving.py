"""What a visitor does in the browser."""

import io
import re
from urllib.parse import parse_qsl, urlsplit

from PIL import Image
from playwright.sync_api import expect

from kmeot_ui.menu import GROUPS, title_of

from harness import panel, reveal, settle


def box(page, label):
    return page.locator(f'input[aria-label^="Value of {label}"]').first


def choose(page, label, option):
    reveal(page.get_by_label(label, exact=True)).select_option(option)
    settle(page)


def press(page, name):
    reveal(page.locator(".kmeot button", has_text=re.compile(f"^(.. |. )?{name}")).first).click()
    page.mouse.move(0, 0)
    settle(page)


def type_value(page, label, text):
    reveal(box(page, label)).fill(text)
    box(page, label).press("Enter")
    settle(page)


def picture(page, name):
    return panel(page, name).locator("canvas").evaluate("(canvas) => canvas.toDataURL()")


def text(page, name):
    return page.locator(f'[data-name="{name}"]')


def link(page):
    page.wait_for_timeout(450)
    return page.evaluate("location.href")


def query(page):
    return dict(parse_qsl(urlsplit(link(page)).query, keep_blank_values=True))


def choose_files(page, *contents, name="points.csv"):
    page.get_by_role("button", name="Your data").click()
    for role, content in zip(("source", "target"), contents, strict=False):
        data = content.encode() if isinstance(content, str) else content
        file = {"name": f"{role}-{name}", "mimeType": "text/csv", "buffer": data}
        page.locator(f".st-key-{role}-upload input").set_input_files(file)
        page.get_by_role("dialog").get_by_text(f"{role}-").first.wait_for()


def upload(page, *contents, **options):
    choose_files(page, *contents, **options)
    page.get_by_role("button", name="Use these points").click()
    page.wait_for_url("**data=own**")
    page.get_by_role("dialog").wait_for(state="detached")
    settle(page)


def upload_photographs(page, roles=("source", "target")):
    stream = io.BytesIO()
    Image.linear_gradient("L").save(stream, "PNG")
    page.get_by_role("button", name="Your photos").click()
    for role in roles:
        file = {"name": "a.png", "mimeType": "image/png", "buffer": stream.getvalue()}
        page.locator(f".st-key-{role}-photo input").set_input_files(file)
    before = link(page)
    page.get_by_role("button", name="Use these photos").click()
    page.wait_for_url(lambda url: url != before)
    page.get_by_role("dialog").wait_for(state="detached")
    settle(page)


def go_to(page, name):
    header, title = page.get_by_test_id("stHeader"), title_of(name)
    for heading, group in GROUPS.items():
        if heading and name in (each.LAYOUT.page.name for each in group):
            header.get_by_text(heading).last.click()
    page.locator("a:visible", has_text=re.compile(f"^{title}$")).last.click()
    expect(page.locator(f".kmeot.{name.replace('lessons', 'lesson')}")).to_be_visible()
    settle(page)


def reload(page):
    link(page)
    page.reload()
    settle(page)


def middle(page, name):
    area = panel(page, name).bounding_box()
    return area["x"] + area["width"] / 2, area["y"] + area["height"] / 2


def click_at_time(page, place, seconds):
    """The page sees the given time, however long a busy machine takes to deliver the click."""
    browser = page.context.new_cdp_session(page)
    click = {"x": place[0], "y": place[1], "button": "left", "clickCount": 1, "timestamp": seconds}
    for kind in ("mousePressed", "mouseReleased"):
        browser.send("Input.dispatchMouseEvent", click | {"type": kind})


def find_a_point(page, name):
    """The first that the pointer finds, going right from the middle of the picture."""
    start, y = middle(page, name)
    for x in range(round(start), round(start) + 150, 6):
        page.mouse.move(x, y)
        page.evaluate("new Promise(requestAnimationFrame)")
        if panel(page, name).get_attribute("data-hover"):
            break
    return x, y


def drag_a_point(page, name):
    x, y = find_a_point(page, name)
    page.mouse.down()
    page.mouse.move(x + 40, y - 50, steps=4)
    page.wait_for_url("**edits=m**")
    page.mouse.up()
    page.mouse.move(0, 0)
    settle(page)


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def exported_link(page):
    page.get_by_role("button", name="Export").click()
    # Code blocks load late and in any order, so the first may be the script's.
    share = page.get_by_role("tabpanel", name="Share and save")
    found = share.locator("code").inner_text()
    page.keyboard.press("Escape")
    page.get_by_role("dialog").wait_for(state="detached")
    return found
