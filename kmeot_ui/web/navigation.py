"""The script that Streamlit runs. Beside pages/, it would bring back the old navigation."""

import streamlit as st

from kmeot_ui import ROOT
from kmeot_ui.menu import GROUPS, path_of, script_of, title_of

st.set_page_config(page_icon=str(ROOT / "assets" / "icon.svg"), layout="wide")
st.logo(str(ROOT / "assets" / "logo.svg"), size="large")
sheets = sorted((ROOT / "assets" / "css").glob("*.css"))
st.html(f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>")
names = {heading: [each.LAYOUT.page.name for each in group] for heading, group in GROUPS.items()}
names[""].append("lessons")
pages = {
    heading: [
        st.Page(script_of(name), title=title_of(name), url_path=name, default=not path_of(name))
        for name in group
    ]
    for heading, group in names.items()
}
st.navigation(pages, position="top").run()
