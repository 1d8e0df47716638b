"""Aligned loads and stores, gathers and scatters, and the barrier that orders them."""

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Address, Function, Reg
from hwmodel.isa.vector import gather, transfers

_BARRIERS = {
    **{(first, second): f"{first}_{second}" for first in ("vst", "vld") for second in ("vst", "st")},
    **{("vst", second): f"vst_{second}" for second in ("vld", "ld")},
    **{(first, "vst"): f"{first}_vst" for first in ("st", "ld")},
    ("st", "vld"): "st_vld",
    ("vall", "vall"): "vv_all",
    ("vall", "sall"): "vs_all",
    ("sall", "vall"): "sv_all",
}


@IN_FUNCTION
def load_register(function: Function, result: Reg, source: Address, step: int, mode: str, lane_bytes: int) -> None:
    if mode == "dintlv":
        raise Fault("a load with DIST_DINTLV fills two registers")
    transfers.load(function.recorder, result, source, mode, lane_bytes, function.pointer(source, step, writes=False))


@IN_FUNCTION
def load_two_registers(
    function: Function, even: Reg, odd: Reg, source: Address, step: int, mode: str, lane_bytes: int
) -> None:
    if mode != "dintlv":
        raise Fault("a load of two registers takes DIST_DINTLV_B8, B16 or B32")
    transfers.load_pair(function.recorder, even, odd, source, lane_bytes, function.pointer(source, step, writes=False))


@IN_FUNCTION
def load_blocks(function: Function, result: Reg, source: Address, step: int, stride: int, mask: Reg) -> None:
    transfers.load_blocks(function.recorder, result, source, mask, stride, function.pointer(source, step, writes=False))


@IN_FUNCTION
def load_mask(function: Function, result: Reg, source: Address, step: int, mode: str) -> None:
    transfers.load_mask(function.recorder, result, source, mode, function.pointer(source, step, writes=False))


@IN_FUNCTION
def store_register(
    function: Function, target: Address, step: int, source: Reg, mask: Reg, mode: str, lane_bytes: int
) -> None:
    if mode == "intlv":
        raise Fault("a store with DIST_INTLV takes two registers")
    pointer = function.pointer(target, step, writes=True)
    transfers.store(function.recorder, target, source, mask, lane_bytes, mode, pointer)


@IN_FUNCTION
def store_two_registers(
    function: Function, target: Address, even: Reg, odd: Reg, mask: Reg, mode: str, lane_bytes: int
) -> None:
    if mode != "intlv":
        raise Fault("a store of two registers takes DIST_INTLV_B8, B16 or B32")
    transfers.store_pair(function.recorder, target, even, odd, mask, lane_bytes)


@IN_FUNCTION
def store_blocks(function: Function, target: Address, step: int, source: Reg, stride: int, mask: Reg) -> None:
    pointer = function.pointer(target, step, writes=True)
    transfers.store_blocks(function.recorder, target, source, mask, stride, pointer, by_lane=True)


@IN_FUNCTION
def store_mask(function: Function, target: Address, step: int, source: Reg, mode: str) -> None:
    transfers.store_mask(function.recorder, target, source, mode, function.pointer(target, step, writes=True))


@IN_FUNCTION
def gather_elements(function: Function, result: Reg, base: Address, dtype: DType, index: Reg, mask: Reg) -> None:
    gather.gather_elements(function.recorder, result, base, dtype, index, mask)


@IN_FUNCTION
def gather_blocks(function: Function, result: Reg, base: Address, index: Reg, mask: Reg) -> None:
    gather.gather_blocks(function.recorder, result, base, result.dtype, index, mask)


@IN_FUNCTION
def scatter_elements(function: Function, base: Address, source: Reg, index: Reg, mask: Reg) -> None:
    gather.scatter_elements(function.recorder, base, source, index, mask)


@IN_FUNCTION
def memory_barrier(function: Function, awaited: str, held: str) -> None:
    if (awaited, held) not in _BARRIERS:
        raise Fault("LocalMemBar has no barrier between these two kinds of access")
    transfers.barrier(function.recorder, _BARRIERS[awaited, held])
