"""Finds and runs the vendor's programs and tests."""
