"""Vector functions and tile operations, and their cycle counts."""
