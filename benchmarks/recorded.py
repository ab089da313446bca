"""Recorded pages: their making, first picture and drags. python -m benchmarks.recorded"""

import tempfile
import time
from pathlib import Path
from urllib.parse import parse_qsl

from kmeot_ui.menu import LAYOUTS
from kmeot_ui.recording.document import Surroundings, page_document
from kmeot_ui.recording.estimate import estimate
from kmeot_ui.recording.grid import grid_of
from kmeot_ui.recording.recorder import Recorder
from kmeot_ui.workers.pool import POOL
from tests.support.harness import chromium, new_page, panel

# The page with any view, the controls to keep, the slider to move and the picture that follows it.
CASES = [
    ("transport", ["sigma", "epsilon"], "σ", "kme-arrows"),
    ("transport", ["sigma", "lam", "epsilon"], "σ", "kme-arrows"),
    ("regularizers", ["smoothing"], "Smoothing", "sinkhorn-arrows"),
    ("adaptation", ["angle"], "Angle", "distances"),
    ("colour", ["sigma", "epsilon"], "σ", "kme-photo"),
    ("semi-discrete", ["ascent", "sigma"], "σ", "kme-cells"),
    ("sinkhorn?example=line", ["iteration", "scaled_last"], "Iteration", "plan"),
    ("barycenters", ["towards_right", "towards_top"], "Weight across", "barycenter"),
    ("distances?study=flow", ["flow_time", "sigma", "epsilon"], "Time", "mmd-flow"),
]
# Moves the slider by one stop for each of the display's frames, or else leaves it alone.
PAINTED = """async ([label, name, moves]) => {
  const slider = document.querySelector(`input[type="range"][aria-label^="${label}"]`);
  const picture = document.querySelector(`[data-name="${name}"]`);
  const [start, before] = [performance.now(), Number(picture.dataset.frame)];
  let ticks = 0;
  while (performance.now() - start < 3000) {
    // Between two of those frames, as a pointer's events are.
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    slider.value = ++ticks % (Number(slider.max) + 1);
    if (moves) slider.dispatchEvent(new Event("input"));
  }
  return moves ? picture.dataset.frame - before : ticks;
}"""


def made(address, kept, folder):
    name, _, query = address.partition("?")
    layout, values = LAYOUTS[name], dict(parse_qsl(query))
    # A server and its workers have done their imports.
    layout.page.frame({"size": 8}, with_sweeps=False)
    Recorder(grid_of(layout, values, {kept[0]: ()}, quick=True), POOL).result()
    grid = grid_of(layout, values, dict.fromkeys(kept, ()))
    expected, start = estimate(grid), time.perf_counter()
    document = page_document(Recorder(grid, POOL).result(), Surroundings())
    size = (path := folder / f"{name}.html").write_bytes(document.encode())
    print(
        f"{name} with {', '.join(kept)}: {size / 1e6:.1f} MB in {time.perf_counter() - start:.0f} s"
        f" (estimated: {expected.size / 1e6:.1f} MB in {expected.seconds:.0f} s)"
    )
    return path


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for name, kept, label, picture in CASES:
            path, page = made(name, kept, Path(folder)), new_page(browser, offline=True)
            start = time.perf_counter()
            page.goto(path.as_uri())
            panel(page, picture).and_(page.locator('[data-frame="1"]')).wait_for()
            first = time.perf_counter() - start
            idle, moved = (page.evaluate(PAINTED, [label, picture, each]) for each in (False, True))
            print(f"  first picture in {first:.2f} s; a drag at {moved / idle:.2f} of the display")
            page.context.close()


if __name__ == "__main__":
    main()
