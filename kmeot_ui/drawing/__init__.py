"""The parts that pictures are made of, and the charts that several pages share."""
