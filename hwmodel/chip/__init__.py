"""Chip descriptions: their schema, the presets, and reading them from YAML."""
