"""Settings, data sets and methods, each declared once."""
