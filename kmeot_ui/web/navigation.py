"""The script that Streamlit runs. Beside pages/, it would bring back the old navigation."""

import streamlit as st

from kmeot_ui import ROOT

st.set_page_config(page_icon=str(ROOT / "assets" / "icon.svg"), layout="wide")
st.logo(str(ROOT / "assets" / "logo.svg"), size="large")
sheets = sorted((ROOT / "assets" / "css").glob("*.css"))
st.html(f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>")
names = ("transport", "adaptation", "regularizers", "dimension", "colour", "lessons", "papers")
pages = [
    st.Page(ROOT / "pages" / f"{name}.py", title=name.capitalize(), default=name == names[0])
    for name in names
]
st.navigation(pages, position="top").run()
