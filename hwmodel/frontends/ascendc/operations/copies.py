"""Copies between GM and UB. Lengths and strides come in bytes, and a stride is from start to start."""

from hwmodel.base.dtypes import DType
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa import loads
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.matrices import Matrix, bursts
from hwmodel.isa.memory import Region


@ON_CORE
def load_bursts(
    core: Core,
    op: str,
    target: Pointer,
    source: Pointer,
    dtype: DType,
    count: int,
    length: int,
    target_stride: int,
    source_stride: int,
) -> None:
    def build() -> tuple[Instruction, Region]:
        in_gm = bursts(*source, dtype, count, length // dtype.size, source_stride // dtype.size)
        return loads.load(op, Matrix(*target, dtype, target_stride // dtype.size), in_gm), in_gm

    core.copy(("load", op, target, dtype, count, length, target_stride, source_stride), source, build)


@ON_CORE
def store_bursts(
    core: Core,
    op: str,
    target: Pointer,
    source: Pointer,
    dtype: DType,
    count: int,
    length: int,
    target_stride: int,
    source_stride: int,
) -> None:
    def build() -> tuple[Instruction, Region]:
        in_gm = bursts(*target, dtype, count, length // dtype.size, target_stride // dtype.size)
        return loads.store(op, in_gm, Matrix(*source, dtype, source_stride // dtype.size)), in_gm

    core.copy(("store", op, source, dtype, count, length, target_stride, source_stride), target, build)
