"""The file formats, each read into the same cells."""
