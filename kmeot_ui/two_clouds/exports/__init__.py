"""The tables and the Python script that a solved pair of clouds exports."""
