"""The script that Streamlit runs. Beside pages/, it would bring back the old navigation."""

import streamlit as st

from kmeot_ui import ROOT
from kmeot_ui.menu import PAGES, script_of, title_of

st.set_page_config(page_icon=str(ROOT / "assets" / "icon.svg"), layout="wide")
st.logo(str(ROOT / "assets" / "logo.svg"), size="large")
sheets = sorted((ROOT / "assets" / "css").glob("*.css"))
st.html(f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>")
first, *others = PAGES
pages = [
    st.Page(script_of(name), title=title_of(name), url_path=name, default=name == first)
    for name in (first, "lessons", *others)
]
st.navigation(pages, position="top").run()
