"""Printing from a kernel."""

import sys
from collections.abc import Sequence

import numpy as np

from hwmodel.findings import Fault
from hwmodel.pypto.context import integers, kernel_line, stream
from hwmodel.pypto.elements import read_values
from hwmodel.pypto.registry import PL
from hwmodel.pypto.tensors import Tensor
from hwmodel.pypto.tiles import Tile, pair, tile_in


@PL.instruction("SCALAR", "scalar.access")
def dump_data(
    data: Tile | Tensor, offsets: Sequence[int] | None = None, shapes: Sequence[int] | None = None, *, loc: bool = False
) -> None:
    """Print a tensor or a tile of any buffer, or a window of it, once the core's earlier work is done."""
    if (offsets is None) != (shapes is None):
        raise Fault("dump_data takes offsets and shapes together, or neither")
    target, line = stream("dump_data"), kernel_line()
    target.barrier_all(line)
    title = f"{line + ': ' if loc else ''}{target.core.name}: {data}" + (f", from {list(offsets)}" if offsets else "")
    if target.core.shared.skipped:
        print(f"{title}\n(values are not computed in a timing-only launch)")
        return
    values = _tensor_values(data, offsets, shapes) if isinstance(data, Tensor) else _tile_values(data, offsets, shapes)
    print(f"{title}\n{np.array2string(values, threshold=sys.maxsize, max_line_width=120)}")


def _tile_values(data: object, offsets: Sequence[int] | None, shapes: Sequence[int] | None) -> np.ndarray:
    tile = tile_in("what dump_data prints, if not a tensor,", data)
    region = tile.region() if offsets is None else tile.region(pair("shapes", shapes, 1), pair("offsets", offsets, 0))
    return read_values("dump_data", region)


def _tensor_values(tensor: Tensor, offsets: Sequence[int] | None, shapes: Sequence[int] | None) -> np.ndarray:
    rank = len(tensor.shape)
    start = (0,) * rank if offsets is None else integers("offsets", offsets, rank, 0)
    shape = tensor.shape if shapes is None else integers("shapes", shapes, rank, 1)
    rows, cols = (1, 1, *shape)[-2:]
    corners = [[*np.add(start[:-2], outer).tolist(), *start[-2:]] for outer in np.ndindex(shape[:-2])]
    matrices = [read_values("dump_data", tensor.region(corner, None, (rows, cols), False)) for corner in corners]
    return np.reshape(matrices, shape)
