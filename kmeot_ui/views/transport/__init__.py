"""The Transport page: EMD, KME and Sinkhorn side by side."""
