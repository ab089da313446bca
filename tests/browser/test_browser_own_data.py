from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from driving import choose_files, download, go_to, link, press, query, reload, text, upload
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
    dialog.get_by_role("button", name="Close").click()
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


def test_a_file_on_its_way_outlasts_the_arrival_of_the_other(visit):
    page, held = visit("/?size=10"), []
    dialog, file = page.get_by_role("dialog"), {"mimeType": "text/csv", "buffer": b"x\n1\n2\n"}
    page.route("**/upload_file/**", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Your data").click()
    for role in ("target", "source"):
        with page.expect_request("**/upload_file/**"):
            page.locator(f".st-key-{role}-upload input").set_input_files(file | {"name": role})
    expect(dialog).to_contain_text("Now add the target's file")
    held[0].continue_()
    expect(dialog).to_contain_text("and the target has 2")

    dialog.get_by_text("Columns and layout").first.click()
    labels = dialog.locator('[class*="st-key-source-labels-file"] input[type="file"]')
    labels.set_input_files({"name": "kinds.txt", "mimeType": "text/plain", "buffer": b"a\nb\n"})
    expect(dialog).to_contain_text("Labels from kinds.txt")
    dialog.locator(".st-key-source-unlabel button").click()
    expect(dialog).not_to_contain_text("kinds.txt")


def test_a_menu_follows_when_its_guess_changes(visit):
    page = visit("/?size=10")
    dialog = page.get_by_role("dialog")
    choose_files(page, "x,y,class\n1,2,a\n3,NA,b\n5,6,a\n7,9,b\n")
    dialog.get_by_text("Columns and layout").click()
    switch = dialog.get_by_test_id("stExpander").get_by_text("Skip incomplete rows")
    for guess in ("Detect: class", "Detect", "Detect: class"):
        switch.click()
        expect(dialog.get_by_role("combobox", name="Labels")).to_have_value(guess)


POINTS = "x,y,class\n" + "".join(f"{k % 5},{k * k % 7}.5,{'ab'[k % 2]}\n" for k in range(12))


def standardise(page):
    before, dialog = link(page), page.get_by_role("dialog")
    page.get_by_role("button", name="Your data").click()
    dialog.get_by_role("combobox", name="Scaling").click()
    page.get_by_role("option", name="Standardise").click()
    expect(dialog.get_by_role("combobox", name="Scaling")).to_have_value("Standardise")
    dialog.get_by_role("button", name="Use these points").click()
    page.wait_for_url(lambda url: url != before)
    dialog.wait_for(state="detached")
    settle(page)


def test_another_scaling_can_be_undone_with_its_edits_and_spares_a_duplicated_tab(visit):
    page = visit("/?size=10&form=separable")
    upload(page, POINTS, POINTS)
    page.goto(link(page).replace("edits=", "edits=ms_0_9_9"))
    settle(page)
    edited, score = query(page), text(page, "emd-score").inner_text()
    with page.expect_popup() as opened:  # Like a duplicate, it starts with a copy of the storage.
        page.evaluate("() => void open(location.href)")
    settle(twin := opened.value)

    standardise(twin)
    assert query(twin)["edits"] == ""
    expect(twin.locator(".messages")).to_contain_text("Undo")
    reload(page)
    assert (query(page), text(page, "emd-score").inner_text()) == (edited, score)
    press(twin, "Undo")
    assert (query(twin), text(twin, "emd-score").inner_text()) == (edited, score)


def test_blank_labels_are_named_and_skipped_with_one_click(visit):
    page = visit("/?size=10&form=separable")
    upload(page, POINTS.replace("1,1.5,b", "1,1.5,", 1), POINTS)
    go_to(page, "adaptation")
    expect(page.locator(".page-refusal")).to_contain_text("line 3")
    page.get_by_role("button", name="Skip the rows without a label").click()
    expect(text(page, "scores")).to_contain_text("HOT-DA")
    expect(page.locator(".page-refusal")).to_be_empty()


def test_your_data_opens_a_saved_experiment_on_its_page(visit):
    page = visit("/?size=10")
    page.get_by_role("button", name="Your data").click()
    saved = Path(__file__).parents[1] / "stored" / "experiment-v2.json"
    page.locator(".st-key-source-upload input").set_input_files(saved)
    page.wait_for_url("**/adaptation?**data=own**")
    settle(page)
    assert query(page)["epsilon_inner"] == "0.25"
