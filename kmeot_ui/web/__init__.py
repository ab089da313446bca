"""The server and the dialogs. No other room imports Streamlit."""
