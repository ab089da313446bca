"""Wasserstein barycenters, of point clouds and of densities."""
