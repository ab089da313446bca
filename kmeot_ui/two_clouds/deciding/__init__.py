"""Telling methods apart on data that has no true map."""
