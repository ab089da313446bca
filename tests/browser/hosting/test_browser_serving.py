"""The app at other addresses, and what a visitor sees when its scripts fail."""

import sys
import time

import pytest
from playwright.sync_api import expect

from kmeot_ui.menu import PAGES
from kmeot_ui.web.dialogs.upload import example_file

import harness
from driving import exported_link, go_to, query, text, upload


def test_under_a_base_path(visit):
    with harness.serving(STREAMLIT_SERVER_BASE_URL_PATH="ot") as (address, _):
        page = visit(f"{address}/papers?experiment=moons")
        expect(page.locator(".plot .scatterlayer")).to_be_visible()
        go_to(page, "transport")
        upload(page, example_file())
        assert exported_link(page).startswith(f"{address}/?")


@pytest.mark.parametrize("script", ["board.js", "pictures/paint.js"])
def test_a_script_that_cannot_be_loaded_gives_a_message(browser, address, script):
    page = harness.new_page(browser)
    page.route(f"**/api/js-*/{script}", lambda route: route.fulfill(status=404))
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("scripts could not be loaded")
    page.context.close()


def test_charts_that_cannot_be_loaded_give_a_message(browser, address):
    page = harness.new_page(browser)
    page.route("**/api/plotly-*", lambda route: route.fulfill(status=404))
    page.goto(f"{address}/papers?experiment=moons")
    expect(page.get_by_text("could not be loaded").first).to_be_visible()
    page.context.close()


FAULTS_OF_A_LAYOUT = """async () => {
  const scripts = performance.getEntriesByType("resource").map(({ name }) => name);
  const { Layout } = await import(scripts.find((name) => name.endsWith("/layout.js")));
  const panels = [{ kind: "Words", name: "note" }, { kind: "Table", name: "odd" }];
  const layout = new Layout({ page: { panels } });
  layout.build([{ kind: "Place", name: "note" }]);
  const attempts = [
    () => layout.build([{ kind: "Place", name: "ntoe" }]),
    () => layout.build([{ kind: "Place", name: "odd" }]),
    () => layout.build([{ kind: "Shelf" }]),
    () => layout.show("ntoe", { kind: "Sentence" }),
    () => layout.show("note", { kind: "Scene" }),
  ];
  return attempts.map((attempt) => {
    try {
      attempt();
    } catch (error) {
      return error.message;
    }
  });
}"""


def test_an_unknown_name_or_kind_fails_loudly_in_the_browser(visit):
    assert visit("/?size=5").evaluate(FAULTS_OF_A_LAYOUT) == [
        "The page has no panel ntoe.",
        "Nothing is known of the kind Table.",
        "Nothing is known of the kind Shelf.",
        "The page has no panel ntoe.",
        "The panel note cannot show a Scene.",
    ]


def test_a_lesson_can_show_every_panel_of_its_page(visit, tmp_path):
    small = {
        "adaptation": "size = 20\ncurve = false",
        "regularizers": 'size = 8\nview = "none"',
        "colour": "pixels = 20",
        "papers": 'experiment = "moons"',
    }
    for name, settings in small.items():
        columns = [[panel.name] for panel in PAGES[name].panels]
        head = f'page = "{name}"\ncontrols = []\ncolumns = {columns}\n[settings]\n{settings}'
        (tmp_path / f"{name}.md").write_text(f"+++\n{head}\n+++\n# Everything")
    with harness.serving(KMEOT_LESSONS=str(tmp_path)) as (address, _):
        for name, panel, words in (
            ("adaptation", "scored-on", "Accuracy"),
            ("regularizers", "first-effect", "Pairs the points off"),
            ("colour", "credit", "Flickr"),
            ("papers", "table", "HOT-DA"),
        ):
            page = visit(f"{address}/lessons?lesson={name}")
            expect(text(page, panel)).to_contain_text(words)
            assert query(page) == {"lesson": name}


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in browser is a shell script")
@pytest.mark.parametrize("headless", ["true", "false"])
def test_the_command_opens_a_browser_unless_it_runs_headless(tmp_path, headless):
    opened, stand_in = tmp_path / "opened", tmp_path / "browser"
    stand_in.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    stand_in.chmod(0o755)
    opened.touch()
    with harness.serving(BROWSER=str(stand_in), STREAMLIT_SERVER_HEADLESS=headless) as (address, _):
        time.sleep(1.5)
    assert opened.read_text().split() == ([] if headless == "true" else [f"{address}/"])
