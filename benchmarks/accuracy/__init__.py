"""Predicted times beside published ones."""
