"""The user's program: the names that a sweep may set in it, and how it travels to a worker."""
