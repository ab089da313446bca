"""The pictures of two clouds, their maps and their plans."""
