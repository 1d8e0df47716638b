"""4-bit codes as memory holds them: two to a byte along the last axis, low nibble first."""

import numpy as np

from hwmodel.base.findings import Fault


def pack(codes: np.ndarray) -> np.ndarray:
    if codes.shape[-1] % 2:
        raise Fault(f"4-bit elements come in pairs, but there are {codes.shape[-1]} in a row")
    return (codes[..., 0::2] & 0xF) | (codes[..., 1::2] << 4)


def unpack(packed: np.ndarray) -> np.ndarray:
    return np.stack([packed & 0xF, packed >> 4], axis=-1).reshape(*packed.shape[:-1], 2 * packed.shape[-1])
