import numpy as np
from playwright.sync_api import expect

from driving import choose_files, download, press, query, reload, text
from fit import CHECKER, PHONE, PROJECTOR, SLIDE, faults_on
from harness import settle
from survey import as_csv, parsed, survey


def test_from_one_awkward_file_to_a_decision_and_its_records(visit, tmp_path):
    table = survey(20).assign(**{"**age**": np.arange(40) % 7, "girth": np.arange(40) % 5})
    page = visit("/?size=10&form=separable", script=CHECKER)
    dialog = page.get_by_role("dialog")
    choose_files(page, as_csv(table))
    dialog.get_by_role("button", name="Skip incomplete rows").click()
    expect(dialog).to_contain_text("Skipped 1 incomplete row")
    dialog.get_by_role("combobox", name="Or split").click()
    page.get_by_role("option", name="site").click()
    expect(dialog).to_contain_text("“mass” makes up nearly all of the cost")
    dialog.get_by_role("button", name="Use these points").click()
    dialog.wait_for(state="detached")

    page.locator(".concern").get_by_role("button", name="Standardise the columns").click()
    expect(page.locator(".concern")).to_have_count(0)
    page.get_by_label("Column drawn across").select_option("**age**")
    settle(page)
    assert query(page)["x_column"] == "3"
    for view in ("Each column", "Compare on my data"):
        press(page, view)
        assert faults_on(page, [PHONE, SLIDE, PROJECTOR]) == [], view

    page.get_by_role("button", name="Export").click()
    page.get_by_role("tab", name="Tables").click()
    compared = parsed(download(page, "comparison.csv", tmp_path).read_bytes())
    moved = parsed(download(page, "kme-moved.csv", tmp_path).read_bytes())
    assert moved.mass.tolist() == table.mass[moved.row - 1].tolist()
    page.keyboard.press("Escape")
    dialog.wait_for(state="detached")
    text(page, "comparison").locator("tr").last.click()
    settle(page)
    assert float(query(page)["epsilon"]) == compared.epsilon.max()
    page.get_by_text("Formulas and numbers").click()
    expect(text(page, "sinkhorn-held-out")).to_contain_text("±")

    reload(page)
    page.get_by_role("button", name="Your data").click()
    expect(dialog.get_by_role("combobox", name="Scaling")).to_have_value("Standardise")
    expect(dialog).to_contain_text("Skipped 1 incomplete row")
