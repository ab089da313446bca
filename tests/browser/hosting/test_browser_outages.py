"""What a visitor keeps when the connection lapses, the server restarts or a worker dies."""

import json
from urllib.parse import parse_qsl, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.proxy import proxying
from kmeot_ui.web.dialogs.upload import example_file

import harness
from driving import download, exported_link, picture, query, text, type_value, upload
from harness import Guest, frames, settle, slider

EXPERIMENT = harness.ROOT / "tests" / "stored" / "experiment-v2.json"


@pytest.fixture
def proxy(address):
    with proxying(address) as running:
        yield running


def wait_for_streamlit(page):
    page.wait_for_selector('[data-test-connection-state="CONNECTED"]')


def exported_sigmas(page, folder):
    """Those of the link and of the experiment."""
    link = exported_link(page)
    page.get_by_role("button", name="Export").click()
    saved = json.loads(download(page, "Save the experiment", folder).read_text())
    page.keyboard.press("Escape")
    return float(dict(parse_qsl(urlsplit(link).query))["sigma"]), saved["settings"]["sigma"]


def test_export_holds_what_is_on_screen_after_a_lapse(visit, proxy, tmp_path):
    page = visit(f"{proxy.address}/?size=20")
    type_value(page, "σ", "0.33")
    with proxy.outage():
        page.wait_for_selector('[data-test-connection-state="PINGING_SERVER"]')
    wait_for_streamlit(page)
    assert exported_sigmas(page, tmp_path) == (0.33, 0.33)


def test_files_outlast_a_lapse_during_which_130_tabs_close(visit, proxy, address):
    page = visit(f"{proxy.address}/?size=20")
    upload(page, example_file())
    before = picture(page, "emd-arrows")
    with proxy.outage():
        for _ in range(130):
            harness.open_and_close_tab(address)
    type_value(page, "ε", "0.125")
    assert (query(page)["data"], picture(page, "emd-arrows")) == ("own", before)


def test_four_tabs_over_a_restart(visit, proxy, address, tmp_path):
    """The second server is running already, or Streamlit would wait ever longer between tries."""
    with harness.serving() as (first_address, _):
        proxy.lead_to(first_address)
        dragged, idle, with_files, exporting = (
            visit(f"{proxy.address}/?size=20") for _ in range(4)
        )
        type_value(idle, "σ", "0.33")
        upload(with_files, example_file())
        type_value(with_files, "σ", "0.44")
        exporting.get_by_role("button", name="Export").click()
        exporting.get_by_text("Open a saved experiment").wait_for()
        proxy.lead_to(address)
        proxy.is_down = True
    with proxy.outage():
        before = frames(dragged, "sinkhorn-plan")
        slider(dragged, "ε").press("End")
        expect(dragged.get_by_text("No answer from the server")).to_be_visible()
    settle(dragged)
    assert frames(dragged, "sinkhorn-plan") > before
    type_value(dragged, "ε", "0.125")
    expect(text(dragged, "sinkhorn-formula")).to_contain_text("0.125")
    expect(dragged.locator(".stale")).to_have_count(0)
    assert query(dragged)["size"] == "20"

    wait_for_streamlit(idle)
    assert exported_sigmas(idle, tmp_path) == (0.33, 0.33)

    expect(with_files.get_by_role("alert")).to_contain_text("no longer on the server")
    wait_for_streamlit(with_files)
    upload(with_files, example_file())
    assert query(with_files)["sigma"] == "0.44"

    wait_for_streamlit(exporting)
    exporting.wait_for_selector('[data-test-script-state="notRunning"]')
    exporting.get_by_role("dialog").locator("input[type=file]").set_input_files(EXPERIMENT)
    expect(text(exporting, "verdict")).to_contain_text("near")


def test_a_sweep_survives_the_death_of_a_worker(visit, server):
    address, process = server
    page, other = visit(f"{address}/regularizers?size=15&view=none"), Guest(address)
    other_values = {
        "data": "gaussians",
        "size": 16,
        "view": "map",
        "mapped": "sinkhorn",
        "across": "epsilon",
    }
    other_values |= {"up": "shift", "fourth": "none"}
    page.get_by_role("button", name="Map two").click()
    page.wait_for_function("document.querySelector('.work progress')?.value > 0")
    answer = other.frame(other_values, "regularizers", refine=True)
    children = psutil.Process(process.pid).children()
    next(each for each in children if "LokyProcess" in " ".join(each.cmdline())).kill()
    expect(page.get_by_test_id("board")).to_have_attribute("data-state", "solving")
    while answer["progress"] is not None:
        page.wait_for_timeout(100)
        answer = other.frame(other_values, "regularizers", refine=True)
    other.leave()
    settle(page)
    expect(page.get_by_role("alert")).to_be_empty()
