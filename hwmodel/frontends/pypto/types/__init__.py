"""The language's values: scalars, tensors, tiles, structs and registers, and a launch's arguments."""
