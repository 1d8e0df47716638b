"""The commands inside a vector function."""
