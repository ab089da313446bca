"""The Regularizers page."""
