"""Whether all text fits, as fit.js finds it in the browser."""

import time

from harness import ROOT

CHECKER = ROOT / "tests" / "support" / "fit.js"
PROJECTOR, SLIDE, PHONE = (1366, 768), (960, 540), (390, 800)
AFTER_PAINTING = """() => new Promise((done) =>
  requestAnimationFrame(() => requestAnimationFrame(done))).then(faultsOfFit)"""


def faults_on(page, screens):
    found = []
    for width, height in screens:
        page.set_viewport_size({"width": width, "height": height})
        deadline = time.monotonic() + 10  # Charts follow a new size in their own time.
        while (faults := page.evaluate(AFTER_PAINTING)) and time.monotonic() < deadline:
            page.wait_for_timeout(50)
        found += [f"{width}x{height}: {fault}" for fault in faults]
    return found
