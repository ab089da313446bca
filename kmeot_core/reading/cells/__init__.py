"""A file's cells, and how they become named columns of numbers and labels."""
