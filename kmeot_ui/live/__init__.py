"""How a live board is answered, whoever carries its requests."""
