"""The By hand page: a few points, whole numbers, and plans that a student can work out."""
