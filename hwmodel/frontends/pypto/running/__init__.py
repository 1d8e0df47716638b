"""What an operation finds while a kernel runs: its core, its line and the language's namespaces."""
