"""The files that kmeot writes: CSV tables, films, and folders of results."""
