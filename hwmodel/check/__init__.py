"""Listens to the machine and produces findings."""
