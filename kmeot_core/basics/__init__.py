"""Checks on input, and the small numerical tools that every solver uses."""
