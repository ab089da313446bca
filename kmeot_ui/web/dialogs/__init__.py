"""The dialogs, which are the only parts of a live page that Streamlit draws."""
