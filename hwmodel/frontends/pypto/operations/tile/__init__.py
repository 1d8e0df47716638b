"""Arithmetic on Vec tiles."""
