"""Loads and stores at any address. An alignment register comes as the mask whose number it has."""

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION
from hwmodel.frontends.ascendc.running.function import Address, Function, Reg
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector import special, unaligned
from hwmodel.isa.vector.alignment import LoadAlignment, StoreAlignment, Tail


@IN_FUNCTION
def prime_alignment(function: Function, alignment: Reg, source: Address) -> None:
    function.own(LoadAlignment, alignment.name).next_address = source
    unaligned.prime(function.recorder, UINT8, source)


@IN_FUNCTION
def load_unaligned(function: Function, result: Reg, alignment: Reg, source: Address, step: int, passed: int) -> None:
    function.own(LoadAlignment, alignment.name).pass_over(source, passed)
    unaligned.load(function.recorder, result, source, function.pointer(source, step, writes=False))


@IN_FUNCTION
def store_unaligned(function: Function, target: Address, step: int, source: Reg, alignment: Reg, size: int) -> None:
    if size > REGISTER_BYTES:
        raise Fault(f"this stores {size} B of a register, which holds {REGISTER_BYTES} B")
    unaligned.store(function.recorder, target, source, size, function.pointer(target, step, writes=True))
    function.own(StoreAlignment, alignment.name).pass_over(Tail(target), Tail(target + size))


@IN_FUNCTION
def store_mask_unaligned(function: Function, target: Address, step: int, mask: Reg, alignment: Reg, width: int) -> None:
    unaligned.store_mask(function.recorder, target, mask, width, function.pointer(target, step, writes=True))
    function.own(StoreAlignment, alignment.name).pass_over(Tail(target), Tail(target + step))


@IN_FUNCTION
def flush_alignment(function: Function, alignment: Reg, end: Address, step: int) -> None:
    function.own(StoreAlignment, alignment.name).pass_over(Tail(end), None)
    unaligned.flush(function.recorder, "vstas", UINT8, end, function.pointer(end, step, writes=True))


@IN_FUNCTION
def store_squeezed(function: Function, base: Address, source: Reg, alignment: Reg) -> None:
    special.store_squeezed(function.recorder, base, source)
    function.own(StoreAlignment, alignment.name).pass_over(Tail(base, plus_ar=True), Tail(base, plus_ar=True))


@IN_FUNCTION
def flush_squeezed(function: Function, alignment: Reg, base: Address) -> None:
    held = function.own(StoreAlignment, alignment.name)
    held.pass_over(Tail(base, held.follows_ar), None)
    unaligned.flush(function.recorder, "vstar", UINT8, base)
