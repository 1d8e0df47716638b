"""Fitting the figures of a chip to measured times."""
