import subprocess
import sys

from playwright.sync_api import expect

from driving import download, exported_link, picture, press, query, text, type_value, upload
from harness import panel, settle

LABELS = ["<img src=x>", "$a$", "**b**", '"); import os']
HEADER = '"</script><b>x",$y$,**class**\n'


def labelled_file(shift):
    quoted = ['"' + label.replace('"', '""') + '"' for label in LABELS]
    rows = [
        f"{9 * i + j / 9 + shift},{j % 3},{label}"
        for i, label in enumerate(quoted)
        for j in range(6)
    ]
    return HEADER + "\n".join(rows)


def test_users_text_stays_text_in_pages_figures_and_scripts(visit, tmp_path):
    page = visit("/adaptation?step=flows&size=20")
    files = labelled_file(0), labelled_file(0.5)
    upload(page, *files)
    for label in LABELS:
        expect(text(page, "legend")).to_contain_text(label)
        expect(text(page, "hot-sankey")).to_contain_text(label)
    press(page, "Move")
    panel(page, "hot-arrows").hover()
    page.get_by_role("button", name="Open hot-arrows").click()
    expect(page.locator("dialog .xtitle")).to_have_text("</script><b>x")
    assert download(page, "PNG", tmp_path).read_bytes().startswith(b"\x89PNG")
    assert "$y$" in download(page, "SVG", tmp_path).read_text(encoding="utf-8")
    slide = page.context.new_page()
    saved = download(page, "HTML for slides", tmp_path)
    page.context.set_offline(True)
    slide.goto(saved.as_uri())
    expect(slide.locator(".legend")).to_contain_text("source: <img src=x>")
    page.context.set_offline(False)
    assert page.locator('img[src="x"]').count() == slide.locator("img").count() == 0
    page.get_by_role("button", name="Close").click()

    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("cannot carry your files")
    page.get_by_role("tab", name="Tables").click()
    assert '"<img src=x>"' in download(page, "predictions.csv", tmp_path).read_text(
        encoding="utf-8"
    )
    page.get_by_role("tab", name="Show the Python").click()
    script = download(page, "Download the script", tmp_path)
    for role, content in zip(("source", "target"), files, strict=True):
        (tmp_path / f"{role}-points.csv").write_text(content)
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    assert "HOT-DA accuracy 1.0" in printed
    assert all(label in printed for label in LABELS)


def test_an_experiment_opens_for_another_visitor_who_had_none_of_its_data(visit, tmp_path):
    page = visit("/?size=10")
    upload(page, labelled_file(0), labelled_file(3))
    type_value(page, "σ", "2.5")
    page.get_by_role("button", name="Export").click()
    saved = download(page, "Save the experiment", tmp_path)
    other = visit("/adaptation?data=own&curve=0")
    assert query(other)["data"] == "moons"
    other.get_by_role("button", name="Export").click()
    other.get_by_role("dialog").locator("input[type=file]").set_input_files(saved)
    expect(text(other, "kme-formula")).to_contain_text("σ = 2.5")
    settle(other)
    assert picture(other, "kme-arrows") == picture(page, "kme-arrows")


def test_the_share_link_restores_the_picture(visit):
    page = visit("/?size=20&data=modes")
    type_value(page, "ν", "0")
    assert picture(visit(exported_link(page)), "kme-plan") == picture(page, "kme-plan")
