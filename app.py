"""Entry point: `streamlit run app.py`."""

import streamlit as st

from kmeot_ui.cli import keep_pot_to_numpy
from kmeot_ui.web import server

keep_pot_to_numpy()
app = st.App(server.SCRIPT, routes=server.routes(), lifespan=server.lifespan)
