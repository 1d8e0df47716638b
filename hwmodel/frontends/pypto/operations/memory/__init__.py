"""Declaring tiles and pointers, and copying between them."""
