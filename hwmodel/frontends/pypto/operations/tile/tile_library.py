"""What the vendor's tile library asks of the calls that its compiler emits (pto-isa, a5, of the same day as 883e7df).

Its run-time assertions are compiled in only where a kernel prints. So a breach is kept until the launch does that.
"""

from hwmodel.frontends.pypto.running.context import current, kernel_line, not_portable
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa.matrices import Shape

ROWS, COLUMNS, BOTH = slice(0, 1), slice(1, 2), slice(0, 2)


class _Assertions:
    def __init__(self) -> None:
        self.compiled_in = False
        self.failed: dict[str, str] = {}  # by line


def note_printing() -> None:
    """For printf, dump_data and pto_assert."""
    assertions = current().launch.parts.of(_Assertions)
    if not assertions.compiled_in:
        assertions.compiled_in = True
        for line, breach in assertions.failed.items():
            _report(line, breach)


def assert_valid_shape(op: str, role: str, tile: Tile, shape: Shape, axes: slice = BOTH) -> None:
    if tile.valid_shape[axes] != shape[axes]:
        _fail(f"{op} works on {list(shape)} elements of {role}, whose valid shape is {list(tile.valid_shape)}")


def assert_not_empty(op: str, tile: Tile) -> None:
    if 0 in tile.valid_shape:
        _fail(f"the source of {op} has the empty valid shape {list(tile.valid_shape)}")


def _fail(breach: str) -> None:
    assertions, line = current().launch.parts.of(_Assertions), kernel_line()
    if assertions.compiled_in:
        _report(line, breach)
    else:
        assertions.failed.setdefault(line, breach)
        current().stream.warnings += 1  # it may yet become one, so the call must not be remembered


def _report(line: str, breach: str) -> None:
    message = (
        f"{breach}. In a kernel that prints or asserts, as this one does, the vendor's tile library traps on that."
        "\n  Fix: make the valid shapes agree with pl.set_validshape, and skip an empty reduction."
    )
    current().stream.warn("not-portable", message, line, "assertion")


def refused(what: str, fix: str) -> None:
    not_portable(f"{what}, so the vendor's C++ compiler refuses this line.\n  Fix: {fix}.", what)


def check_one_type(op: str, roles: str, *tiles: Tile) -> None:
    """The library declares these parameters with one template argument."""
    types = {(each.type.shape, each.type.valid_shape, each.type.pad, each.type.compact) for each in tiles}
    if len(types) > 1:
        what = f"{roles} of {op} differ in their declared shape, valid_shape, pad or compact"
        refused(what, "make them from one pl.TileType")
