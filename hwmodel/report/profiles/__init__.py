"""Reads the vendor profiler's files, and pairs their rows with launches."""
