"""Exact transport, and the regularizers that KME is compared with."""
