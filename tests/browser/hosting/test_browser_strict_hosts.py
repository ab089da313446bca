"""Recorded lessons on hosts that limit scripts, and beside the live lesson."""

import pytest
from playwright.sync_api import expect

from harness import new_window, panel, serving_files, settle, slider

PLACES = """() => {
  const article = document.querySelector(".lesson-words");
  article.style.width = "400px";
  for (const fold of article.querySelectorAll("details")) fold.open = true;
  const { y } = article.getBoundingClientRect();
  return [...article.querySelectorAll("h1, p, summary, pre, math")].flatMap((node) => {
    const box = node.getBoundingClientRect();
    return [box.y - y, box.width, box.height];
  });
}"""


@pytest.fixture
def tab(browser):
    with new_window(browser) as window:
        yield window.new_page()


def test_a_lesson_works_where_only_inline_scripts_may_run(tab, recorded_lessons):
    faults = []
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    with serving_files(recorded_lessons) as host:
        tab.goto(f"{host}/cells.html")
        expect(panel(tab, "cells")).to_have_attribute("data-frame", "1")
        slider(tab, "Step").fill("1")
        expect(panel(tab, "cells")).to_have_attribute("data-frame", "2")
        tab.goto(f"{host}/chart.html")
        expect(tab.locator(".plot .scatterlayer .trace").first).to_be_visible()
        expect(tab.locator("#cannot-run")).to_be_hidden()
    assert faults == []


@pytest.mark.parametrize("cause", ["forbidden", "an old browser", "a broken script", "cut short"])
def test_a_page_that_cannot_run_says_so_above_its_words(tab, recorded_lessons, tmp_path, cause):
    page = (recorded_lessons / "cells.html").read_text(encoding="utf-8")
    changed = {
        "a broken script": page.replace("window.hasStarted = true;", "?"),
        "cut short": page[: page.index('id="arrays"')],
    }
    (tmp_path / "index.html").write_text(changed.get(cause, page), encoding="utf-8")
    if cause == "an old browser":
        tab.add_init_script("delete window.DecompressionStream")
    with serving_files(tmp_path, "'self'" if cause == "forbidden" else "'unsafe-inline'") as host:
        tab.goto(host)
        expect(tab.locator("#cannot-run")).to_be_visible()
        expect(tab.locator(".lesson-words math").first).to_be_visible()


def test_a_recorded_lesson_is_laid_out_as_the_live_one(visit, recorded_lessons):
    with serving_files(recorded_lessons) as host:
        pages = visit("/lessons?lesson=9-Laguerre-cells"), visit(f"{host}/cells.html")
    for page in pages:
        page.evaluate(PLACES)
        page.evaluate("document.fonts.ready")
        settle(page)
        assert (
            page.evaluate("[...document.fonts].find((font) => /math/.test(font.family)).status")
            == "loaded"
        )
    live, recorded = (page.evaluate(PLACES) for page in pages)
    assert len(live) > 80
    assert live == pytest.approx(recorded, abs=1.5)
