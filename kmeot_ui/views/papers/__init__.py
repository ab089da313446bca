"""The Papers page, and the runs behind it."""
