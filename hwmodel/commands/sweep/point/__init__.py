"""One point: where it runs, what it reads, and what became of it."""
