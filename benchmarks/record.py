"""Record the README's animation and the manual's picture: python -m benchmarks.record"""

import io

import numpy as np
from PIL import Image

from tests.support.harness import ROOT, chromium, new_page, panel, serving, settle, slider


def main():
    with serving() as (address, _), chromium() as browser:
        page, shots = new_page(browser), []
        page.goto(address)
        settle(page)
        page.screenshot(path=ROOT / "assets" / "transport.png")
        page.goto(f"{address}/?data=moons")

        def shoot():
            settle(page)
            shots.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))

        shoot()
        for label, reach in (("σ", 0.7), ("ε", -1.4), ("ε", 0.9)):
            for position in (*np.linspace(0, reach, 6)[1:], *np.linspace(reach, 0, 4)[1:]):
                slider(page, label).fill(f"{round(position * 50) / 50:g}")
                shoot()
        area = panel(page, "kme-plan").bounding_box()
        for down in np.linspace(0.25, 0.8, 6):
            page.mouse.move(area["x"] + 0.72 * area["width"], area["y"] + down * area["height"])
            shoot()
    palette = shots[0].quantize(128, dither=Image.Dither.NONE, method=Image.Quantize.FASTOCTREE)
    first, *others = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    first.save(
        ROOT / "assets" / "transport.gif", save_all=True, append_images=others, duration=220, loop=0
    )


if __name__ == "__main__":
    main()
