"""A piece of the host's memory, as the model knows it from one launch to the next."""

import weakref
from collections.abc import Hashable

import numpy as np

POISON = 0xFF  # NaN in the float types, so that unwritten memory shows in results
_living: dict[Hashable, "Allocation"] = {}


class Allocation:
    """It lives as long as the host's memory does, so it can be a weak key for whatever else is known of that."""

    def __init__(self, written: np.ndarray | None = None) -> None:
        self.written = written  # all ones in each byte that has been written, unless every one counts as written


def allocation_of(storage: np.ndarray, owner: object, new: Allocation | None = None) -> Allocation:
    """`storage` is all its bytes, which last as long as `owner`. If they are not known yet, they become `new`."""
    key = storage.__array_interface__["data"][0], storage.size
    if key not in _living:
        _living[key] = new or Allocation()
        weakref.finalize(owner, _living.pop, key)
    return _living[key]
