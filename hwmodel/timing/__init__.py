"""Work to cycles. Mechanisms live here; every figure comes from the chip description."""
