"""Text, plots and files, each a view of the event record."""
