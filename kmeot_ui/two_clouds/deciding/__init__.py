"""Comparisons of methods on data that has no true map."""
