"""What each command does, a family to a file. Every file here is loaded, and registers its own commands."""
