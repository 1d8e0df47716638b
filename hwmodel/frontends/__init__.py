"""The languages. Each validates and lowers, and reaches the model only through `runtime` and `isa`."""
