"""What the pages about a source and a target cloud share."""
