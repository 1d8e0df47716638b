"""Turns a user's functions into ones that a core can run, with their lines unchanged."""
