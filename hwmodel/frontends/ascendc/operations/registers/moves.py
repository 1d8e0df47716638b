"""Filling registers, and moving the lanes of registers or masks about."""

from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.function import Function, Reg
from hwmodel.isa.vector import gather, lanewise, rearranging, special


@IN_FUNCTION
def fill_register(function: Function, result: Reg, code: int) -> None:
    lanewise.fill(function.recorder, result, code, None)


@IN_FUNCTION
def fill_lanes(function: Function, result: Reg, code: int, mask: Reg, merging: bool) -> None:
    lanewise.fill(function.recorder, result, code, mask, merging)


@IN_FUNCTION
def broadcast_lane(function: Function, result: Reg, source: Reg, mask: Reg, lane: int, merging: bool) -> None:
    lanewise.broadcast(function.recorder, result, source, mask, lane, merging)


@IN_FUNCTION
def move_lanes(function: Function, result: Reg, source: Reg, mask: Reg) -> None:
    lanewise.move(function.recorder, result, source, mask)


@IN_FUNCTION
def select_lanes(function: Function, result: Reg, chosen: Reg, otherwise: Reg, mask: Reg) -> None:
    lanewise.select(function.recorder, result, chosen, otherwise, mask)


@IN_FUNCTION
def interleave_lanes(function: Function, low: Reg, high: Reg, first: Reg, second: Reg, width: int, undo: bool) -> None:
    rearranging.interleave(function.recorder, [low, high], [first, second], width, undo)


@IN_FUNCTION
def pack_lanes(function: Function, result: Reg, source: Reg, half: int) -> None:
    rearranging.pack(function.recorder, "Pack", result, source, half)


@IN_FUNCTION
def unpack_lanes(function: Function, result: Reg, source: Reg, half: int) -> None:
    rearranging.unpack(function.recorder, "UnPack", result, source, half)


@IN_FUNCTION
def gather_lanes(function: Function, result: Reg, source: Reg, index: Reg) -> None:
    gather.gather_lanes(function.recorder, result, source, index)


@IN_FUNCTION
def squeeze_lanes(function: Function, result: Reg, source: Reg, mask: Reg, counts: bool) -> None:
    special.squeeze(function.recorder, result, source, mask)
    if counts:
        special.count_into_ar(function.recorder, mask, result.dtype)


@IN_FUNCTION
def clear_ar(function: Function) -> None:
    special.clear_ar(function.recorder)


@ON_CORE
def read_ar(core: Core) -> int:
    return core.stream.read_ar("GetSpr", core.line)
