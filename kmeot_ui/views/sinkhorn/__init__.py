"""The page on Sinkhorn's algorithm."""
