import re

import numpy as np

from kmeot_ui.engine.board_data import about_the_page

from harness import ROOT


def test_the_recipe_for_a_page_runs():
    recipe = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    exec(re.search("```python\n(.*?)```", recipe, re.DOTALL)[1], names := {})
    frame = names["PAGE"].frame({"size": 300})
    share = float(re.match(r"\d+", frame.items["share"].text)[0]) / 100
    # A standard Gaussian in the plane has this share within one deviation.
    assert abs(share - (1 - np.exp(-0.5))) < 0.05
    assert about_the_page(names["LAYOUT"])["defaults"]["radius"] is None
