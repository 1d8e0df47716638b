"""Whole kernels, and their task durations on the chip."""
