"""The names of `vf`, a family to a file. Every file here is loaded, and registers its own names."""
