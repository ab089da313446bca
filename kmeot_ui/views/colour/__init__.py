"""The Colour page."""
