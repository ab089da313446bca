"""Recorded pages, opened from the disk with the network cut."""

import html
import re

import pytest
from playwright.sync_api import expect

from kmeot_ui.cli import main

from driving import box, download, middle, picture, press, text, type_value, upload
from fit import CHECKER, PHONE, PROJECTOR, faults_on
from harness import Guest, new_window, panel, settle, slider

# The two pages differ in their buttons, and so in the room that their pictures get.
ONE_SIZE = ".kmeot .panel { width: 280px !important; height: 170px !important; }"
MARKUP = "</script><img src=x>"
TEACHERS = f"""+++
page = "transport"
controls = ["epsilon"]
columns = [["sinkhorn-arrows"]]
settings.size = 6
questions = [{{ ask = "{MARKUP}?", answer = 1 }}]
+++
# {MARKUP}
{MARKUP} ![A picture](http://127.0.0.1:9/x.png)
"""


@pytest.fixture
def offline(browser):
    """Opens a file. It may neither raise nor ask for anything else."""
    window, faults = new_window(browser, offline=True), []

    def watch(request):
        if not request.is_navigation_request() and not request.url.startswith(("data:", "blob:")):
            faults.append(request.url)

    def open_file(path, query=""):
        page = window.new_page()
        page.on("pageerror", faults.append)
        page.on("request", watch)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.add_init_script(path=CHECKER)
        page.goto(path.as_uri() + query)
        return page

    yield open_file
    window.close()
    assert not faults


def page_form(page):
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Interactive page").click()
    expect(page.locator(".forecast")).to_contain_text("MB, and take about")
    return page.get_by_role("dialog")


def shown(page):
    settle(page)
    parts = [(method, part) for method in ("emd", "kme", "sinkhorn") for part in ("arrows", "plan")]
    names = [
        "finding",
        "legend",
        *(f"{m}-{p}" for m in ("kme", "sinkhorn") for p in ("score", "formula")),
    ]
    words = [text(page, name).text_content() for name in names]
    return words, [picture(page, "-".join(part)) for part in parts]


def test_a_file_shows_the_live_apps_numbers_and_pixels(visit, offline, tmp_path):
    live = visit("/?size=9&data=to-ring")
    dialog = page_form(live)
    expect(dialog.get_by_text("will hold")).to_be_hidden()
    path = download(live, "Make the page", tmp_path)
    live.keyboard.press("Escape")
    assert path.stat().st_size < 1e6
    file = offline(path)
    for page in (live, file):
        page.add_style_tag(content=ONE_SIZE)
    assert (before := shown(file)) == shown(live)
    for sigma, epsilon in ((0, 20), (17, 20), (24, 3)):
        for label, position in (("σ", sigma), ("ε", epsilon)):
            slider(file, label).fill(str(position))
            type_value(live, label, box(file, label).input_value())
        expect(file.locator(".caption:not(:empty)")).to_have_count(0)  # The circles of σ's reach.
        assert shown(file) == shown(live) != before
    for page in (live, file):
        press(page, "Play")
        slider(page, "Time").fill("0.5")
    assert shown(file) == shown(live)

    file.mouse.move(*middle(file, "kme-plan"))
    expect(text(file, "kme-plan")).to_contain_text("→ target")
    slider(file, "σ").press("ArrowLeft")
    expect(slider(file, "σ")).to_have_value("23")
    file.wait_for_url(f"**sigma={box(file, 'σ').input_value()}&**")
    file.reload()
    expect(slider(file, "σ")).to_have_value("23")
    type_value(file, "ε", "12345")
    expect(file.get_by_role("alert")).to_contain_text("not 12345, because it lies past")
    assert file.get_by_role("button", name="Your data").count() == slider(file, "λ").count() == 0

    host = tmp_path / "host.html"
    inner = html.escape(path.read_text(encoding="utf-8"))
    frame = f'<iframe sandbox="allow-scripts" width="1200" height="700" srcdoc="{inner}"></iframe>'
    host.write_text(f'<meta charset="utf-8">{frame}', encoding="utf-8")
    framed = offline(host).frame_locator("iframe")
    slider(framed, "σ").fill("24")
    expect(text(framed, "kme-score")).to_contain_text("Lower σ")


def recorded(page, folder, offline, *also):
    """The page as a file, with the controls that are ticked at first and these as well."""
    dialog = page_form(page)
    for control in also:
        dialog.get_by_role("checkbox", name=control, exact=True).check()
    file = offline(download(page, "Make the page", folder))
    settle(file)
    return file


def test_sinkhorns_table_is_scaled_by_its_buttons_live_and_in_a_file(visit, offline, tmp_path):
    file = recorded(visit("/sinkhorn"), tmp_path, offline, "View")
    for page in (visit("/sinkhorn?present=1"), file):
        for side, step in (("rows", 1), ("rows", 1), ("columns", 2), ("rows", 3)):
            press(page, f"Scale the {side}")
            expect(box(page, "Step")).to_have_value(str(step))
            expect(text(page, "finding-table")).to_contain_text(f"The {side} are right")
    type_value(file, "ε", "20")
    press(file, "Convergence")
    expect(box(file, "ε")).to_have_value("3")
    expect(text(file, "finding-convergence")).to_contain_text("At ε = 3 it converges")
    slider(file, "ε").fill("0")
    expect(text(file, "finding-convergence")).to_contain_text("breaks down")
    press(file, "Logarithms")
    expect(text(file, "finding-convergence")).to_contain_text("converges")
    assert faults_on(file, [PROJECTOR, PHONE]) == []


def test_play_runs_sinkhorn_to_convergence_live_and_in_a_file(visit, offline, tmp_path):
    address = "/sinkhorn?example=line&iteration=200"
    for page in (recorded(visit(address), tmp_path, offline), visit(address)):
        expect(text(page, "finding-line")).to_contain_text("not yet")
        page.get_by_role("button", name="Play").click()
        expect(text(page, "finding-line")).to_contain_text("Both marginals")


def test_a_drag_in_the_triangle_sets_the_weights_live_and_in_a_file(visit, offline, tmp_path):
    address = "/barycenters?averaged=line"
    for page in (recorded(visit(address), tmp_path, offline), visit(address)):
        before, area = picture(page, "line-barycenter"), panel(page, "line-triangle").bounding_box()
        canvas = panel(page, "line-triangle").locator("canvas")
        page.mouse.move(*middle(page, "line-triangle"))
        page.mouse.down()
        expect(canvas).to_have_attribute("aria-label", re.compile("A 25%, B 25%, C 50%"))
        page.mouse.move(area["x"] + area["width"] + 30, area["y"] + area["height"], steps=3)
        page.mouse.up()
        expect(canvas).to_have_attribute("aria-label", re.compile("A 0%, B 100%, C 0%"))
        settle(page)
        assert picture(page, "line-barycenter") != before


def test_a_file_with_a_visitors_data_says_so_and_keeps_their_text_as_text(visit, offline, tmp_path):
    live = visit("/adaptation?size=10")
    rows = [
        f"{9 * i + j / 9},{j % 3},{label}"
        for i, label in enumerate([MARKUP, "b"])
        for j in range(6)
    ]
    upload(live, *["\n".join(["x,y,class", *rows])] * 2)
    dialog = page_form(live)
    expect(dialog.get_by_text("The file will hold your data")).to_be_visible()
    dialog.get_by_role("button", name="Make the page").click()
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_contain_text("Cancelled.")
    for name in ("σ kernel", "ε entropy"):
        dialog.get_by_role("checkbox", name=name).uncheck()
    file = offline(download(live, "Make the page", tmp_path))
    expect(text(file, "legend")).to_contain_text(MARKUP)
    assert text(file, "scores").inner_text() == text(live, "scores").inner_text()
    assert file.locator('img[src="x"]').count() == 0


def test_pages_are_recorded_one_at_a_time_and_not_for_a_tab_that_has_left(address):
    first, second = Guest(address), Guest(address)
    slow = {
        "order": "record",
        "page": "transport",
        "values": {"size": 8},
        "kept": {"sigma": [], "lam": [], "nu": []},
    }
    assert first.ask(**slow)["progress"] == 0
    assert second.ask(**slow)["progress"] is None
    assert (
        "can hold 2,000"
        in second.ask(**slow | {"order": "estimate", "kept": slow["kept"] | {"seed": []}})["error"]
    )
    first.leave()
    assert any(second.ask(**slow)["progress"] is not None for _ in range(5000))
    second.ask(order="cancel")
    second.leave()


def test_the_site_holds_the_course_and_a_teachers_lesson(offline, tmp_path, monkeypatch, capsys):
    (tmp_path / "26-Q&A #1.md").write_text(TEACHERS, encoding="utf-8")
    monkeypatch.setenv("KMEOT_LESSONS", str(tmp_path))
    main(["site", str(site := tmp_path / "site"), "--quick", "--live", "https://example.org/ot"])
    assert "[33/33] Barycenters" in capsys.readouterr().err
    page = offline(site / "index.html", "?theme=dark")
    page.get_by_role("link", name="Start the course").click()
    page.get_by_role("button", name="2→A carries 0").click()
    expect(text(page, "sum")).to_contain_text("1×2 = 2")
    press(page, "Undo")
    expect(text(page, "sum")).not_to_contain_text("= 2")
    page.get_by_label("Your answer").fill("25")
    for name in ("Check", "No"):
        page.get_by_role("button", name=name, exact=True).click()
    expect(page.get_by_test_id("board")).to_have_attribute("data-theme", "dark")
    assert faults_on(page, [PHONE, PROJECTOR]) == []
    page.locator(".lesson-words a").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("source")
    for number in range(2, 27):
        page.get_by_role("link", name="Next →").click()
        expect(page.locator(".steps summary").first).to_contain_text(f" {number}/26")
        settle(page)
        assert page.locator(".kmeot-notice:visible, .page-refusal:not(:empty)").count() == 0
        expect(page.locator('[aria-label="Not yet drawn"]')).to_have_count(0)
        assert "Try live" not in page.locator("main").inner_text()
    for place in ("h1", ".lesson-words p", "legend"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0
    assert page.locator("#live").get_attribute("href").startswith("https://example.org/ot/lessons?")
    for title, name in (
        ("Semi-discrete", "cells"),
        ("Sinkhorn's algorithm", "scaled"),
        ("Distances", "curves"),
        ("Barycenters", "triangle"),
        ("Adaptation", "links"),
        ("Regularizers", "quadratic-plan"),
        ("Transport", "kme-plan"),
    ):
        page.get_by_role("link", name="More", exact=True).click()
        page.locator("#explore").get_by_role("link", name=title, exact=True).click()
        expect(panel(page, name)).to_have_attribute("data-frame", "1")
    press(page, "Rotated moons")
    expect(panel(page, "kme-plan")).to_have_attribute("data-frame", "2")
    assert "data=moons" in page.locator("#live").get_attribute("href")
    assert faults_on(page, [PHONE, PROJECTOR]) == []
    page.get_by_role("button", name="Save a figure").click()
    assert "Rotated moons" in download(page, "Save as SVG", tmp_path).read_text(encoding="utf-8")
