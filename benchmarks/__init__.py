"""How far to trust hwmodel, and how fast it is. Each benchmark runs from a checkout with `python -m`."""
