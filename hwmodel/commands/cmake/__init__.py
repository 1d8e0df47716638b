"""Builds by CMake: the package `ASC`, its compiler, and the start of what it has built."""
