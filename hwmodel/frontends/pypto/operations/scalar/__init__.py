"""What the scalar unit does: loops, indices, structs, CTRL and printing."""
