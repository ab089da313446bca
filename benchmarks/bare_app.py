"""The yardstick for starting: it only imports POT and draws one Plotly chart."""

import ot
import plotly.graph_objects as go
import streamlit as st

st.plotly_chart(go.Figure(go.Scatter(y=ot.unif(10))))
