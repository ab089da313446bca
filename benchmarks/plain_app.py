"""The yardstick: st.slider, POT, and two heatmaps and two arrow plots in st.plotly_chart."""

import numpy as np
import ot
import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
step = st.slider("step", 1, 1000, 10)  # Every repaint that is timed uses up one step.
random = np.random.default_rng(0)
source, target = random.normal(size=(100, 2)), random.normal(size=(100, 2)) * [2, 1] + [2.5, 0]
cost, weights = ot.dist(source, target), ot.unif(100)
plans = ot.emd(weights, weights, cost), ot.sinkhorn(weights, weights, cost, step / 10)
for index, (column, plan) in enumerate(zip(st.columns(2), plans, strict=True)):
    paths = np.stack([source, 100 * plan @ target, np.full_like(source, np.nan)], 1).reshape(-1, 2)
    arrows = [go.Scatter(x=paths[:, 0], y=paths[:, 1], mode="lines")]
    arrows += [
        go.Scatter(x=cloud[:, 0], y=cloud[:, 1], mode="markers") for cloud in (source, target)
    ]
    for kind, traces in (("arrows", arrows), ("plan", [go.Heatmap(z=plan)])):
        figure = go.Figure(traces, {"title": f"step {step}", "height": 300})
        column.plotly_chart(figure, key=f"{kind}{index}")
