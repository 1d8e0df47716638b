"""Finds the best points of a grid from a part of the runs. See docs/reference/tuning.md."""
