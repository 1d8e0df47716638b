"""Loops, sections, block indices and scalar helpers."""

from typing import Any, NoReturn

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.compiling.loops import loop
from hwmodel.frontends.pypto.running.context import current, stream
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.scalars import Scalar, constexpr, converted, larger, smaller
from hwmodel.runtime import Stream

PL.instruction("SCALAR", "scalar.loop_pass", name="range")(loop)


def _misplaced_section(side: str) -> NoReturn:
    raise Fault(f"write `with pl.section_{side}():` alone, in a kernel or in a function that it calls")


@PL.export
def section_vector() -> Any:
    """The statements under it run on the vector cores only."""
    _misplaced_section("vector")


@PL.export
def section_cube() -> Any:
    """The statements under it run on the cube cores only."""
    _misplaced_section("cube")


def _this_core() -> Stream:
    context = current()
    if context.recording:
        context.recording.reusable = False
    return context.stream


@PL.export
def get_block_num() -> int:
    return current().stream.grid.blocks


@PL.export
def get_subblock_num() -> int:
    """2 on the vector side of a mixed kernel, else 1."""
    return current().stream.sub_blocks


@PL.export
def get_subblock_idx() -> int:
    return _this_core().sub_block


@PL.export
def get_block_idx() -> int:
    return _this_core().block_index


@PL.export
def get_cycle() -> int:
    """The scalar unit's clock, in cycles since the launch began. It does not wait for the other pipes."""
    return stream("get_cycle").cycle()


@PL.export
def const(value: Scalar, dtype: DType, /) -> Scalar:
    return converted(value, dtype)


@PL.export
def astype(value: Scalar, dtype: DType) -> Scalar:
    """Convert a scalar as C does: an integer wraps, and a float is cut towards zero to give an integer."""
    return converted(value, dtype)


for helper in (smaller, larger, constexpr):
    PL.export(helper)
