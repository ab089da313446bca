"""How each distance pulls on the source's points, and where they go if they follow it."""
