"""Figures and films of what is on screen."""

from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from driving import download, press, query, text, type_value
from harness import panel, settle, slider

SVG = "{http://www.w3.org/2000/svg}"
ACCENT = "#5b46c9"
# How far any text of a picture reaches past its edges, or past a legend's.
OVERHANG = """() => {
  const edges = (node) => node.getBoundingClientRect();
  const all = edges(document.documentElement);
  return Math.max(...[...document.querySelectorAll("text")].flatMap((text) => {
    const [own, around] = [edges(text), text.closest(".legend")?.querySelector(".bg")];
    return [all, around ? edges(around) : all].flatMap(({ left, right, bottom }) =>
      [left - own.left, own.right - right, own.bottom - bottom]);
  }));
}"""


def open_tab(page, name):
    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("dialog")


def overhang(page, path):
    viewer = page.context.new_page()
    viewer.goto(path.as_uri())
    return viewer.evaluate(OVERHANG)


def test_a_figure_shows_the_comparison_with_its_ghost_its_moment_and_its_settings(visit, tmp_path):
    page = visit("/?size=7&form=separable")
    press(page, "Pin")
    type_value(page, "σ", "0.77")
    press(page, "Play")
    slider(page, "Time").fill("0.4")
    dialog = open_tab(page, "Figure")
    dialog.get_by_label("Unit").select_option("mm")
    dialog.get_by_role("textbox", name="Width", exact=True).fill("85")
    path = download(page, "Save as SVG", tmp_path)
    figure = ElementTree.parse(path).getroot()
    words = " ".join(" ".join(each.text for each in figure.iter(f"{SVG}text")).split())
    for name in ("legend", "plan-key", "kme-title", "sinkhorn-score", "finding"):
        on_screen = "".join(text(page, name).inner_text().split())
        assert on_screen in words.replace(" ", "")
    assert all(each in words for each in ("σ = 0.77", "Points = 7", "40% of its way", "pinned"))
    assert figure.get("width") == "85mm" and overhang(page, path) < 1
    exact = figure.find(f"{SVG}svg")
    assert len(exact.findall(f"{SVG}path[@stroke='{ACCENT}'][@stroke-opacity='0.45']")) == 7
    assert len(exact.findall(f"{SVG}path[@fill-opacity='0.8']")) == 7
    png = Image.open(download(page, "Save as PNG", tmp_path))
    assert png.width == round(85 / 25.4 * 300)
    assert (np.asarray(png.convert("RGB")) == (16, 107, 178)).all(axis=2).any()  # The target's key.

    dialog.get_by_role("combobox", name="Show").select_option("kme-plan")
    alone = download(page, "Save as SVG", tmp_path).read_text(encoding="utf-8")
    assert alone.count("<image") == 1 and "Sinkhorn" not in alone
    dialog.get_by_role("textbox", name="Width", exact=True).fill("5")
    dialog.get_by_role("button", name="Save as PNG").click()
    expect(dialog).to_contain_text("Type a width from 60 to 500 mm.")


def test_a_sweep_becomes_a_film_and_leaves_the_page_as_it_was(visit, tmp_path):
    page = visit("/adaptation?data=blobs&size=12&step=move")
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_test_id("board")).to_have_attribute("data-theme", "dark")
    press(page, "Pin")
    before = query(page)
    dialog = open_tab(page, "GIF or video")
    expect(dialog.get_by_label("What moves")).to_have_css("color-scheme", "dark")
    dialog.get_by_label("What moves").select_option("classes")
    gif = Image.open(download(page, "Save as GIF", tmp_path))
    assert (gif.width, gif.n_frames) == (1280, 4)
    dialog.get_by_label("What moves").select_option(label="the mass, from source to target")
    dialog.get_by_role("button", name="Save as video").click()
    expect(dialog).to_contain_text("Picture ")
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_contain_text("Cancelled.")
    page.keyboard.press("Escape")
    settle(page)
    assert query(page) == before
    expect(page.locator("button", has_text="Unpin")).to_have_count(1)

    type_value(page, "Classes", "6")
    for name in ("Pin", "Play"):
        press(page, name)
    slider(page, "Time").fill("0.5")
    page.set_viewport_size({"width": 1024, "height": 400})
    panel(page, "hot-arrows").hover()
    page.get_by_role("button", name="Open hot-arrows").click()
    expect(page.locator("dialog .legend")).to_contain_text("pinned")
    path = download(page, "SVG", tmp_path)
    assert "mass on its way: 5" in path.read_text(encoding="utf-8") and overhang(page, path) < 1


def test_a_figure_leaves_out_the_hints_on_what_to_drag(visit, tmp_path):
    page = visit("/one-dimension?form=separable&count=12")
    hint = page.locator(".hint", has_text="Drag").inner_text()
    open_tab(page, "Figure")
    figure = ElementTree.parse(download(page, "Save as SVG", tmp_path)).getroot()
    words = " ".join(figure.itertext())
    assert "densities" in words and hint.split()[0] not in words


def test_a_figure_shows_a_price_in_its_box(visit, tmp_path):
    page = visit("/by-hand?task=prices&edits=z*vs_0_345*vt_0_1*vt_1_2*vt_2_3")
    open_tab(page, "Figure")
    figure = ElementTree.parse(download(page, "Save as SVG", tmp_path)).getroot()
    assert "345" in [each.text.strip() for each in figure.iter(f"{SVG}text")]
