"""Matrix products, and their results."""
