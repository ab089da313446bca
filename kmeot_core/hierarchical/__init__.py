"""HOT-DA, which clusters the target and matches those clusters to the source's classes."""
