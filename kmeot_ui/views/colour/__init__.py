"""The Colour page: colour transfer from one photograph to another."""
