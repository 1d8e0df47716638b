"""The language's operations, a family to a file. Every file here is loaded, and registers its own names."""
