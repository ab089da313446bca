"""HOT-DA: the target's clusters, and their matching to the source's classes."""
