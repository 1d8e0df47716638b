"""Coordinates and layouts. They work in a kernel and on the host."""

from hwmodel.base.findings import Fault
from hwmodel.base.layout import Layout, Nested, coord_of, index_of, make_layout, nested


def MakeCoord(*members: object) -> Nested:
    return nested(members)


def MakeShape(*members: object) -> Nested:
    return nested(members)


def MakeStride(*members: object) -> Nested:
    return nested(members)


def MakeLayout(shape: object, stride: object) -> Layout:
    return make_layout(shape, stride)


def Crd2Idx(coord: object, layout: object, stride: object = None) -> int:
    """Crd2Idx(coord, layout) or Crd2Idx(coord, shape, stride). A coordinate is not checked against the shape."""
    return index_of(nested(coord), _layout(layout) if stride is None else make_layout(layout, stride))


def Idx2Crd(index: int, layout: Layout) -> Nested:
    """The coordinate, nested like the shape, that has this index. A hole or a repeat is refused."""
    number = nested(index)
    if not isinstance(number, int):
        raise Fault(f"an index must be an integer, but is {index!r}")
    return coord_of(number, _layout(layout))


def _layout(value: object) -> Layout:
    if not isinstance(value, Layout):
        raise Fault(f"expected a layout from MakeLayout, but got {value!r}")
    return value
