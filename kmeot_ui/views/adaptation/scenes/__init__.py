"""The pictures of HOT-DA's three stages."""
