"""What a visitor does in the browser."""

from urllib.parse import parse_qsl, urlsplit

from harness import panel, settle


def box(page, label):
    return page.locator(f'input[aria-label^="Value of {label}"]').first


def type_value(page, label, text):
    box(page, label).fill(text)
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
    return dict(parse_qsl(urlsplit(link(page)).query))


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
