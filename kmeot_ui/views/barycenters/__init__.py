"""The Barycenters page."""
