"""The CPU time and the memory that a simulation takes."""
