"""The parts that all pages about a source and a target cloud share."""
