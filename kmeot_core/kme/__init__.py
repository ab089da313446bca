"""Kernel mean embedding OT: its forms, and their solvers."""
