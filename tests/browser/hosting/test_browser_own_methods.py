"""`kmeot --methods FILE` and `kmeot site --methods FILE`."""

import subprocess
import sys

from playwright.sync_api import expect

import harness
from driving import picture, press, text, type_value

FILE = """
from kmeot_core import solve_sinkhorn
from kmeot_ui.methods import own_method

@own_method(title="<i>Mine", blur=(0.01, 10))
def mine(problem, blur=0.1):
    return solve_sinkhorn(problem, blur).plan

@own_method
def flat(problem):
    return problem.source_weights
"""
ONE_PAGE_OF_THE_SITE = """
import sys
from kmeot_ui.cli import commands

# The flag takes effect as the pages are imported, so the site is cut down only after that.
def write_site(*given, **more):
    del sys.modules["kmeot_ui.cli.site"]
    from kmeot_ui.cli.site import write_site
    from kmeot_ui.recording import site

    site.shelf.lesson_files, site.thumbnails, site.contents_html = dict, dict, str
    site._TO_EXPLORE = {"regularizers": ("", {"smoothing": []})}
    return write_site(*given, **more)

sys.modules["kmeot_ui.cli.site"] = sys.modules[__name__]
commands.run(commands.parse(None))
"""


def test_the_app_shows_a_files_methods_and_records_them(visit, browser, tmp_path):
    (file := tmp_path / "mine.py").write_text(FILE)
    with harness.serving([*harness.KMEOT[:-1], "--methods", file, "--port"]) as (address, _):
        page = visit(f"{address}/regularizers?size=12&smoothing=4")
        expect(text(page, "mine-title")).to_contain_text("<i>Mine")
        expect(text(page, "mine-score")).to_contain_text("blur = ")
        expect(text(page, "flat-arrows")).to_contain_text("shape (12,)")
        press(page, "Side by side")
        before = picture(page, "third-plan")
        type_value(page, "Blur", "3")
        assert picture(page, "third-plan") != before

        page.get_by_role("button", name="Export").click()
        page.get_by_role("tab", name="Show the Python").click()
        with page.expect_download() as script:
            page.get_by_role("button", name="Download the script").first.click()
        printed = subprocess.check_output([sys.executable, script.value.path()], cwd=tmp_path)
        assert b"<i>Mine transport cost" in printed
        page.get_by_role("tab", name="POT").click()
        expect(page.get_by_role("dialog").locator("code:visible")).to_contain_text("ot.emd")

        guest = harness.Guest(address)
        values = {"size": 12, "view": "none", "third": "mine", "fourth": "none"}
        wish = {"page": "regularizers", "values": values, "kept": {"mine_blur": []}}
        assert guest.ask(order="estimate", **wish)["stops"]["mine_blur"] > 5
        while "page" not in (answer := guest.ask(order="record", **wish)):
            assert "error" not in answer
        guest.leave()
    (recorded := tmp_path / "recorded.html").write_text(answer["page"], encoding="utf-8")
    page = harness.new_page(browser)
    page.goto(recorded.as_uri())
    harness.settle(page)
    before = picture(page, "third-plan")
    harness.slider(page, "Blur").press("End")
    harness.settle(page)
    assert picture(page, "third-plan") != before
    page.context.close()


def test_a_missing_file_stops_the_server_in_one_line(tmp_path):
    command = [*harness.KMEOT[:-1], "--methods", tmp_path / "mine.py"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 2 and ended.stderr.count("\n") == 1 and "mine.py" in ended.stderr


def test_the_site_shows_a_files_methods(browser, tmp_path):
    (file := tmp_path / "mine.py").write_text(FILE)
    flags = ["site", tmp_path / "site", "--quick", "--methods", file]
    subprocess.run([sys.executable, "-c", ONE_PAGE_OF_THE_SITE, *flags], check=True)
    page = harness.new_page(browser)
    page.goto((tmp_path / "site" / "regularizers.html").as_uri())
    expect(text(page, "mine-score")).to_contain_text("blur = ")
    expect(text(page, "flat-arrows")).to_contain_text("shape (50,)")
    page.context.close()
