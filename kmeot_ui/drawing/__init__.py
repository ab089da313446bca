"""What pictures are made of, and the ones that several pages share."""
