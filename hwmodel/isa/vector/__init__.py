"""Register operations, and the recording and replay of vector functions."""
