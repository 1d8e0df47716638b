"""The event record of a launch, and what derives from it."""
