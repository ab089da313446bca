"""The forms of kernel mean embedding OT, and their solvers."""
