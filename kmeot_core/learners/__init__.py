"""Adaptation that learns a classifier together with a plan, instead of moving points."""
