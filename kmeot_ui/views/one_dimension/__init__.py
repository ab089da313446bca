"""The One dimension page: two densities on a line, and every method between them."""
