"""WCAG 2.2 AA, as far as axe-core can tell, and the parts of it that need a visitor's hand."""

import os

import pytest
from playwright.sync_api import expect

from kmeot_ui.menu import PAGES, path_of

from driving import press, text, type_value
from harness import ROOT, settle, slider

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
VIOLATIONS = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
SMALL = {"transport": "?size=10", "regularizers": "?size=10", "colour": "?pixels=20"}
URLS = [
    *(f"/{path_of(name)}{SMALL.get(name, '')}" for name in PAGES),
    "/regularizers?size=10&view=none&present=1",
    "/lessons?lesson=5-Prices",
]


def violations_on(page, rules=WCAG):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run `make node_modules/ready`.")
    page.add_script_tag(path=AXE)
    return page.evaluate(VIOLATIONS, rules)


@pytest.mark.parametrize("url", URLS)
def test_axe_finds_nothing_in_either_theme(visit, url):
    page = visit(url)
    page.locator(":is(.kmeot, .lesson-words) details").evaluate_all(
        "(all) => all.forEach((each) => (each.open = true))"
    )
    settle(page)
    assert violations_on(page) == []
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_test_id("board")).to_have_attribute("data-theme", "dark")
    assert violations_on(page, ["color-contrast", "link-in-text-block"]) == []


@pytest.mark.parametrize("button", ["Your data", "Export"])
def test_axe_finds_nothing_in_a_dialog(visit, button):
    page = visit("/?size=10")
    press(page, button)
    expect(page.get_by_role("dialog").locator("button:visible").nth(1)).to_be_visible()
    page.wait_for_function("document.getAnimations().length === 0")
    assert violations_on(page) == []


def test_scores_and_findings_are_announced_once_they_are_final(visit):
    page = visit("/?size=10")
    type_value(page, "ε", "50")
    spoken = page.locator('.spoken[role="status"]')
    for name in ("sinkhorn-score", "finding"):
        expect(spoken).to_contain_text(text(page, name).locator("b").first.inner_text())


@pytest.mark.parametrize(
    ("url", "subject"),
    [("/?size=10", '[aria-label^="σ"]'), ("/lessons", '.lesson-words a[href="#plan"]')],
)
def test_a_tip_comes_by_pointer_or_focus_stays_under_the_pointer_and_goes_by_escape(
    visit, url, subject
):
    page = visit(url)
    tip = page.locator('[role="tooltip"]:visible')
    expect(tip).to_have_count(0)
    page.locator(subject).first.hover()
    tip.hover()
    page.wait_for_timeout(400)
    expect(tip).to_be_in_viewport(ratio=1)
    page.mouse.move(0, 0)
    expect(tip).to_have_count(0)
    page.locator(subject).first.focus()
    expect(page.locator(subject).first).to_have_accessible_description(tip.text_content())
    page.keyboard.press("Escape")
    expect(tip).to_have_count(0)


def test_a_sliders_tip_covers_no_picture_during_a_drag(visit):
    page = visit("/?size=10")
    slider(page, "σ").hover()
    expect(page.locator("#kmeot-help")).to_be_visible()
    slider(page, "σ").click(position={"x": 200, "y": 8})
    expect(page.locator("#kmeot-help")).to_be_hidden()
