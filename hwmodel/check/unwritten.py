"""Which bytes of GM nothing has written since they were allocated.

Not every write of the host's can be seen, so bytes that no longer hold poison count as written too.
"""

import numpy as np

from hwmodel.isa.memory import POISON, Buffer, Extent, Region


def note_written(extent: Extent) -> None:
    if (written := _written(extent.buffer)) is not None:
        extent.mark(written, 0xFF)


def unwritten_elements(region: Region) -> np.ndarray:
    if (written := _written(region.buffer)) is None:
        return np.zeros(region.shape, np.bool_)
    ones = (1 << region.dtype.bits) - 1
    unmarked = region.within(written).read() != ones
    return unmarked & (region.read() == ones) if unmarked.any() else unmarked


def first_unwritten(extent: Extent) -> tuple[int, int] | None:
    """The first run of such bytes, in an extent that lies inside its allocation."""
    written = _written(extent.buffer)
    if written is None or (isinstance(extent, Region) and not unwritten_elements(extent).any()):
        return None
    for start, stop in (extent.address + extent.spans).tolist():
        found = (written[start:stop] != 0xFF) & (extent.buffer.data[start:stop] == POISON)
        if found.any():
            first = int(found.argmax())
            return start + first, start + first + int(np.append(found[first:], False).argmin())
    return None


def _written(buffer: Buffer) -> np.ndarray | None:
    return buffer.allocation.written if buffer.allocation else None
