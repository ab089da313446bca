"""The script that Streamlit runs. Beside pages/, it would bring back the old navigation."""

import streamlit as st

from kmeot_ui import ROOT
from kmeot_ui.drawing.styles import style_sheets
from kmeot_ui.menu import GROUPS, path_of, script_of, title_of
from kmeot_ui.web.server import MATH_FONT_PATH

st.set_page_config(page_icon=str(ROOT / "assets" / "icon.svg"), layout="wide")
st.logo(str(ROOT / "assets" / "logo.svg"), size="large")
names = {heading: [each.LAYOUT.page.name for each in group] for heading, group in GROUPS.items()}
names[""].append("lessons")
pages = {
    heading: [
        st.Page(script_of(name), title=title_of(name), url_path=name, default=not path_of(name))
        for name in group
    ]
    for heading, group in names.items()
}
page = st.navigation(pages, position="top")
sheets = [style_sheets(MATH_FONT_PATH)]
# Streamlit marks the open page in the bar, but not the group that holds it.
for place, group in enumerate(list(names.values())[1:], 1 + len(names[""])):
    if page.url_path in group:
        heading = f'.rc-overflow-item:nth-child({place}) [data-testid="stTopNavSection"]'
        sheets.append(f"{heading} {{ background: rgb(128 128 160 / 20%); }}")
st.html(f"<style>{''.join(sheets)}</style>")
page.run()
