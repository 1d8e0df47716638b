"""The benchmark of the search: how often it finds the best point, and what an exact search saves."""
