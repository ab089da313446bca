"""The Regularizers page: ways to smooth a transport plan, side by side."""
