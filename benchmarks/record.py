"""Record the README's animation and the manual's picture: python -m benchmarks.record"""

import io

import numpy as np
from PIL import Image

from tests.support.harness import ROOT, chromium, new_page, serving, settle, slider


def main():
    with serving() as (address, _), chromium() as browser:
        page, shots = new_page(browser), []
        page.goto(address)

        def shoot():
            page.wait_for_selector('[data-extras="done"]', timeout=90_000)
            page.evaluate("document.activeElement.blur()")
            settle(page)
            shots.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))

        shoot()
        shots[0].save(ROOT / "assets" / "transport.png", optimize=True)
        for label, reach in (("σ", 0.6), ("λ", -3.2), ("ε", 1.3)):
            for position in (*np.linspace(0, reach, 6)[1:], *np.linspace(reach, 0, 4)[1:]):
                slider(page, label).fill(f"{round(position * 50) / 50:g}")
                shoot()
        page.get_by_role("button", name="Pattern").click()
        for position in (0, 0.6, 1, 1.4, 1.8, 1.4, 1, 0.6, 0):
            slider(page, "ε").fill(f"{position:g}")
            shoot()
        for view in ("Embedding", "Resample"):
            page.get_by_role("button", name=view).click()
            shoot()
            shots += [shots[-1]] * 5
    both = Image.fromarray(np.vstack([shots[0], shots[-15]]))
    palette = both.quantize(255, dither=Image.Dither.NONE, method=Image.Quantize.FASTOCTREE)
    first, *others = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    first.save(
        ROOT / "assets" / "transport.gif", save_all=True, append_images=others, duration=300, loop=0
    )


if __name__ == "__main__":
    main()
