"""Entry point: `streamlit run app.py`."""

import streamlit as st

from kmeot_ui.web import server

app = st.App(server.SCRIPT, routes=server.routes(), lifespan=server.lifespan)
