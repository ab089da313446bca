import os

import numpy as np
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers
from playwright.sync_api import expect
from threadpoolctl import threadpool_limits

from kmeot_core import Problem
from kmeot_ui.course import lesson_files, read_lesson
from kmeot_ui.engine import workbench
from kmeot_ui.engine.runner import Inline
from kmeot_ui.menu import LAYOUTS
from kmeot_ui.recording.document import Surroundings, lesson_document, page_document
from kmeot_ui.recording.grid import grid_of
from kmeot_ui.recording.lessons import all_controls, lesson_grid
from kmeot_ui.recording.recorder import Recorder

import harness

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
# Or the examples would depend on the constants in whichever modules a process has imported so far.
providers._get_local_constants = lambda: providers._local_constants
expect.set_options(timeout=20_000)  # Two browsers and two servers may share two cores.
threadpool_limits(1)  # As in the server.

# The sliders' curves take fifty solves after every change, and few tests look at them.
WITHOUT_CURVES = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    send.call(this, typeof data === "string" ? data.replaceAll('-guide"', '-unseen"') : data);
  };
}"""


@pytest.fixture(autouse=True)
def patient_drags(monkeypatch):
    """What a dragged frame holds must not depend on a slow import, or on a busy machine."""
    monkeypatch.setattr(workbench, "_PATIENCE_SECONDS", 600)


@pytest.fixture
def random_problem():
    def make(seed, m=9, n=7, d=2, cost="sqeuclidean"):
        random = np.random.default_rng(seed)
        weights = (random.uniform(0.2, 1, m), random.uniform(0.2, 1, n)) if seed % 2 else ()
        source, target = random.normal(size=(m, d)), 1.5 * random.normal(size=(n, d)) + 1
        return Problem(source, target, *weights, cost=cost)

    return make


@pytest.fixture(scope="session")
def recorded_lessons(tmp_path_factory):
    """A folder with a lesson that has a slider, and a page that has a chart of Plotly's."""
    folder, name = tmp_path_factory.mktemp("recorded"), "9-Laguerre-cells"
    lesson = read_lesson(lesson_files()[name])
    grid = lesson_grid(lesson, lesson.values, all_controls(lesson), quick=True)
    cells = lesson_document(Recorder(grid, Inline()).result(), name, lesson, Surroundings())
    grid = grid_of(LAYOUTS["papers"], {"experiment": "moons"}, {})
    chart = page_document(Recorder(grid, Inline()).result(), Surroundings())
    for file, page in (("cells.html", cells), ("chart.html", chart)):
        (folder / file).write_text(page, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def browser():
    # Tabs that share a process share its compiled scripts, which saves a quarter of each visit.
    with harness.chromium("--process-per-site", "--js-flags=--no-opt --no-maglev") as found:
        if found is None:
            advice = (
                "No Chromium: `apt install chromium`, or `.venv/bin/playwright install chromium`."
            )
            (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
        yield found


@pytest.fixture(scope="session")
def server():
    with harness.serving() as address_and_process:
        yield address_and_process


@pytest.fixture(scope="session")
def address(server):
    return server[0]


@pytest.fixture(scope="session")
def window(browser, address):
    """A tab keeps all that a visitor set, so new tabs are new visitors, who share only a cache."""
    shared = harness.new_window(browser)
    shared.new_page().goto(f"{address}/_stcore/health")  # It keeps the process alive.
    return shared


@pytest.fixture
def visit(browser, window, address):
    """Opens a page as a new visitor. No visit may raise, or reach beyond the loopback server."""
    pages, faults = [], []

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    def open_page(url="/", script=None, *, curves=False, **options):
        page = harness.new_page(browser, **options) if options else window.new_page()
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("request", watch)
        if script:
            page.add_init_script(path=script)
        elif not curves:
            page.add_init_script(WITHOUT_CURVES)
        page.goto(url if url.startswith("http") else address + url)
        harness.settle(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
    for context in {page.context for page in pages}:
        for each in context.pages[1:] if context is window else [context]:
            each.close()
    assert not faults
