"""The Transport page."""
