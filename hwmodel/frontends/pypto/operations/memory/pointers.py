"""Pointers into GM, tensors made of them, and single elements by their offset."""

from collections.abc import Sequence

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.running.context import expect, integer, integers, kernel_line, stream, warn
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.elements import read_scalar, write_scalar
from hwmodel.frontends.pypto.types.scalars import SCALAR_DTYPES
from hwmodel.frontends.pypto.types.tensors import GmPointer, Tensor
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, pair, tile_in
from hwmodel.isa.memory import Region
from hwmodel.isa.patterns import strided


@PL.export
def make_ptr(ptr: GmPointer | Tensor, dtype: DType | None = None) -> GmPointer:
    """The same address, with elements of `dtype`."""
    if not isinstance(ptr, GmPointer | Tensor):
        raise Fault(f"expected a pointer or a tensor, but got {ptr!r}")
    element = ptr.dtype if dtype is None else expect("dtype", dtype, DType)
    return GmPointer(ptr.name, ptr.buffer, ptr.address, element, ptr.argument)


@PL.export
def addptr(ptr: GmPointer, offset: int) -> GmPointer:
    if not isinstance(ptr, GmPointer):
        raise Fault(f"addptr takes a pointer, but is given {ptr!r}: pl.make_ptr gives a tensor's")
    return ptr + offset


@PL.export
def make_tensor(
    ptr: GmPointer | Tensor, shape: Sequence[int], stride: Sequence[int] | None = None, dtype: DType | None = None
) -> Tensor:
    """A view of the memory at `ptr`. `stride` counts elements, and is row-major by default."""
    start = make_ptr(ptr, dtype)
    if not isinstance(shape, list | tuple) or not shape:
        raise Fault(f"the shape of make_tensor must be a list of integers, but is {shape!r}")
    sizes = integers("the shape of make_tensor", shape, len(shape), low=0)
    strides = None if stride is None else integers("the stride of make_tensor", stride, len(sizes), low=0)
    return Tensor(start.name, start.buffer, start.address, start.dtype, sizes, strides=strides, argument=start.argument)


@PL.instruction("SCALAR", "scalar.issue")
def set_stride(tensor: Tensor, stride: Sequence[int]) -> None:
    """Set the elements between the rows, and between the columns, of later copies. Their offsets count as before."""
    expect("the first argument of set_stride", tensor, Tensor).steps = pair("the stride of set_stride", stride, low=0)
    stream("set_stride").configure(kernel_line())


@PL.instruction("SCALAR", "scalar.access", SCALAR_DTYPES)
def getval(container: Tile | Tensor, offset: int) -> int | float:
    """Read the element that lies `offset` elements into a tensor or a Vec tile."""
    return read_scalar("getval", _element("getval", container, offset), container)


@PL.instruction("SCALAR", "scalar.access", SCALAR_DTYPES)
def setval(container: Tile | Tensor, offset: int, value: int | float) -> None:
    """Write the element that lies `offset` elements into a tensor or a Vec tile."""
    write_scalar("setval", _element("setval", container, offset), value, container)


def _element(op: str, container: object, offset: int) -> Region:
    index = integer(f"the offset of {op}", offset)
    if isinstance(container, Tensor):
        one = strided((1, 1), (1, 1), container.dtype.bits)
        return container.place(index * container.dtype.size, one, [index], writing=op == "setval")
    tile = tile_in(f"the first argument of {op}, if not a tensor,", container, MemorySpace.Vec)
    first = index * tile.dtype.size
    if not 0 <= first < tile.type.size:
        warn("out-of-bounds", f"{op} reaches element {index}, which lies outside {tile}")
    return Region(tile.buffer, tile.address + first, tile.dtype, strided((1, 1), (1, 1), tile.dtype.bits))
