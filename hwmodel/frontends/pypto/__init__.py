"""Front end for the PyPTO Pro language. It validates and lowers; it computes no element and no cycle."""
