"""From the user's sources to an executable."""
