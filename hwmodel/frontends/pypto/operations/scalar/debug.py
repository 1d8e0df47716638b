"""Printing and asserting in a kernel."""

import ast
import math
import sys
from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from hwmodel.base.findings import Fault, SyntaxFault, TypeFault
from hwmodel.frontends.pypto.compiling.blame import call_at
from hwmodel.frontends.pypto.operations.memory.pointers import make_tensor
from hwmodel.frontends.pypto.operations.scalar.printing import formatted
from hwmodel.frontends.pypto.operations.tile.tile_library import note_printing
from hwmodel.frontends.pypto.running.context import current, expect, integers, kernel_line, not_portable, stream, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.elements import ElementReads
from hwmodel.frontends.pypto.types.tensors import Tensor
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, pair, tile_in
from hwmodel.isa.memory import Region, Space

Window = Sequence[int] | None


@PL.instruction("SCALAR", "scalar.issue")
def printf(format_str: str, *args: object, loc: bool = False) -> None:
    """Print scalars and pointers as C does."""
    sys.stdout.write(_begin("printf", loc) + formatted(format_str, args))


@PL.instruction("SCALAR", "scalar.issue")
def pto_assert(condition: bool, format_str: str | None = None, *args: object, loc: bool = False) -> None:
    """If `condition` is false, print it and the message, and warn. As on the chip, the kernel goes on."""
    if not isinstance(condition, bool | np.bool_):
        raise TypeFault(f"the condition of pto_assert must be a bool, but is {condition!r}: compare it with something")
    place, message = _begin("pto_assert", loc), formatted("" if format_str is None else format_str, args).rstrip("\n")
    if condition:
        return
    caller = sys._getframe(1)
    call = call_at(caller, caller.f_lasti)
    text = ast.unparse(call.args[0]) if call and call.args else "condition"
    print(f"{place}Assertion failed: {text}" + (f"\n{message}" if message else ""))
    warn("invalid-argument", f"the assertion {text} failed" + (f": {message}" if message else ""), "assertion")


@PL.instruction("SCALAR", "scalar.issue")
def trap() -> NoReturn:
    """Abort the launch."""
    _begin("trap", loc=False)
    raise Fault(f"{current().stream.name} reached pl.trap() in block {current().stream.block}")


@PL.instruction("SCALAR", "scalar.access")
def dump_data(
    data: Tile | Tensor,
    offsets: Window = None,
    shapes: Window = None,
    *,
    workspace: Tensor | None = None,
    loc: bool = False,
    flag: str | None = None,
) -> None:
    """Print a tensor or a tile of any buffer, or a window of it, once the core's earlier work is done.

    `flag` is printed first. An Acc tile is also stored to `workspace`, if one is given.
    """
    if (offsets is None) != (shapes is None):
        raise Fault("dump_data takes offsets and shapes together, or neither")
    heading = "" if flag is None else expect("the flag of dump_data", flag, str)
    if not isinstance(data, Tensor) and not _is_on_this_side(tile_in("what dump_data prints, if not a tensor,", data)):
        return
    place, target = _begin("dump_data", loc), stream("dump_data")
    target.barrier_all(kernel_line())
    if isinstance(data, Tile) and data.space is not Space.UB and workspace is None:
        is_acc = data.type.target_memory is MemorySpace.Acc
        rule = (
            "prints an Acc tile only through GM.\n  Fix: give it a workspace."
            if is_acc
            else "prints only Vec and Acc tiles"
        )
        not_portable(f"the vendor's dump_data {rule}", "dump_data")
    if isinstance(data, Tensor) and offsets is not None and data.strides[-1] != 1:
        not_portable("the vendor's dump_data prints a window only where the last stride is 1", "dump_data")
    if workspace is not None:
        _store_to_workspace(data, workspace)
        target.barrier_all(kernel_line())
    if target.grid.timing_only:
        text = "(values are not computed in a timing-only launch)"
    else:
        read = _tensor_values if isinstance(data, Tensor) else _tile_values
        text = np.array2string(read(data, offsets, shapes), threshold=sys.maxsize, max_line_width=120)  # type: ignore[arg-type]
    title = f"{place}{target.name}: {data}" + (f", from {list(offsets)}" if offsets else "")
    print("\n".join(filter(None, [heading, title, text])))


def _begin(op: str, loc: bool) -> str:
    """Pay for the operation, and give the prefix that `loc` asks for."""
    core, line = stream(op), kernel_line()
    if op != "trap":
        note_printing()
    core.configure(line)
    core.cycle()
    return f"{line}: " if expect(f"loc of {op}", loc, bool) else ""


def _is_on_this_side(tile: Tile) -> bool:
    context, side = current(), "vector" if tile.space is Space.UB else "cube"
    is_here = context.stream.is_cube == (side == "cube")
    if not is_here and context.launch.has_sections:
        raise SyntaxFault(f"only a {side} core can print {tile}: put dump_data under `with pl.section_{side}():`")
    return is_here


def _store_to_workspace(data: object, workspace: object) -> None:
    tile = tile_in("what dump_data prints through a workspace", data, MemorySpace.Acc)
    tensor = expect("the workspace of dump_data", workspace, Tensor)
    if tensor.dtype is not tile.dtype or math.prod(tensor.shape) < math.prod(tile.shape):
        raise Fault(f"the workspace of dump_data must have the type of {tile} and hold all of it, but is {tensor}")
    PL.members["store"](make_tensor(tensor, tile.shape), tile, [0, 0])


def _inspect(region: Region) -> np.ndarray:
    context = current()
    context.parts.of(ElementReads)[region.buffer.space is Space.GM] += 1
    return region.dtype.decode(context.stream.inspect("dump_data", region, kernel_line()))


def _tile_values(tile: Tile, offsets: Window, shapes: Window) -> np.ndarray:
    if offsets is None:
        return _inspect(tile.region())
    origin, shape = pair("offsets", offsets, 0), pair("shapes", shapes, 1)
    # The chip prints the part of the window that is valid.
    rows, cols = (
        max(min(size, valid - at), 0) for size, valid, at in zip(shape, tile.valid_shape, origin, strict=True)
    )
    return _inspect(tile.region((rows, cols), origin)) if rows and cols else np.empty((rows, cols))


def _tensor_values(tensor: Tensor, offsets: Window, shapes: Window) -> np.ndarray:
    rank = len(tensor.shape)
    start = (0,) * rank if offsets is None else integers("offsets", offsets, rank, 0)
    shape = tensor.shape if shapes is None else integers("shapes", shapes, rank, 1)
    rows, cols = (1, 1, *shape)[-2:]
    corners = [[*np.add(start[:-2], outer).tolist(), *start[-2:]] for outer in np.ndindex(shape[:-2])]
    matrices = [_inspect(tensor.region(corner, None, (rows, cols), False)) for corner in corners]
    return np.reshape(matrices, shape)
