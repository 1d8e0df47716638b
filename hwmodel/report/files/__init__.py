"""Saved runs, and files in the vendor's formats."""
