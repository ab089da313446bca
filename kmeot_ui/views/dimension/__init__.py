"""The Dimension page: how each method's map error depends on dimension and sample size."""
