"""Says where the cycles of vector functions went, by scheduling them again."""
