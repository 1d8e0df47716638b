"""What the vector operations on LocalTensor need besides registers."""
