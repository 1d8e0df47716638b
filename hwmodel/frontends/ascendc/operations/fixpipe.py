"""Fixpipe, and the registers that steer it."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from hwmodel.base.dtypes import UINT64, DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Format
from hwmodel.frontends.ascendc.operations.mmad import unit_flag_of
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.repeats import built_once
from hwmodel.isa import copies, fixpipe
from hwmodel.isa.control import Control
from hwmodel.isa.drains import C0, Batch, Drain, Part
from hwmodel.isa.fixpipe import QuantMode, Scaling, Split
from hwmodel.isa.instruction import Instruction, UnitFlag, check_dtype
from hwmodel.isa.matrices import bursts, check_space
from hwmodel.isa.memory import Region, Space, UncachedRegion, check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.steering import steered

_SPLITS = {0: None, 1: Split.M, 2: Split.N}
_NO_RELU, _RELU, _LEAKY_RELU = range(3)


@dataclass
class _Registers:
    """None stands for one that the kernel has not set."""

    batch: Batch | None = None
    row_step: int = 1
    word: int | None = None
    words_at: int | None = None  # in the Fixpipe buffer
    leak: float | None = None


class _Options(NamedTuple):
    """What happens to the values on their way."""

    accumulator: DType
    mode: QuantMode
    scales: int  # the word, or the address of the row of words
    leak: float | None  # None without a ReLU
    unit_flag: UnitFlag | None
    bypasses_l2: bool
    control: Control


@ON_CORE
def set_matrices(core: Core, count: int, source_stride: int, target_stride: int) -> None:
    _configured(core).batch = Batch(count, source_stride, target_stride)


@ON_CORE
def set_row_step(core: Core, step: int) -> None:
    _configured(core).row_step = step


@ON_CORE
def set_scale(core: Core, word: int) -> None:
    _configured(core).word = word % 2**64


@ON_CORE
def set_scales(core: Core, address: int) -> None:
    _configured(core).words_at = address


@ON_CORE
def set_leak(core: Core, leak: float) -> None:
    _configured(core).leak = leak


@ON_CORE
def clear_unit_flags(core: Core) -> None:
    core.stream.clear_unit_flags(core.line)


@ON_CORE
@built_once
def load_scales(core: Core, op: str, source: Pointer, columns: int) -> Instruction:
    """To the start of the Fixpipe buffer. Only the words that count are read."""
    words = bursts(*source, UINT64, 1, columns, columns)
    check_space(f"the row of scales of {op}", words, Space.L1)
    check_aligned(f"the row of scales of {op}", source.address, BLOCK_BYTES)
    return copies.copy(op, bursts(core.stream.buffer(Space.FIXPIPE), 0, UINT64, 1, columns, columns), words)


@ON_CORE
def without_effect(core: Core, op: str, option: str) -> None:
    core.warn(
        "invalid-argument", f"{option} has no effect on this {op}: the vendor's library does not pass it on", option
    )


@ON_CORE
def drain(
    core: Core,
    op: str,
    target: Pointer,
    source: Pointer,
    result: DType,
    accumulator: DType,
    format: Format,
    mode: QuantMode,
    m: int,
    n: int,
    source_stride: int,
    target_stride: int,
    relu: int,
    unit_flag: int,
    splits_channels: bool,
    dual: int,
    sub_block: int,
    bypasses_l2: bool,
) -> None:
    registers, stream = core.own(_Registers), core.stream
    batch = Batch() if format is Format.NZ else registers.batch
    if batch is None:
        raise _unset(f"{op} to {format}", "its number of matrices", "SetFixpipeNz2ndFlag or asc_set_l0c2gm_nz2nd")
    if 0 in (m, n, batch.matrices):
        return
    if dual not in _SPLITS:
        raise Fault(f"the dual-destination mode of {op} is {dual}, but must be 0, 1 or 2")
    if target.buffer.space is Space.UB:
        target = Pointer(stream.buffer(Space.UB, 0 if dual else sub_block), target.address)
    row_step = registers.row_step if format is Format.DN else 1
    shape = Drain(m, n, source_stride, target_stride, format, result, batch, row_step, splits_channels, _SPLITS[dual])
    scales, leak = _scales(op, mode, registers), _leak(op, relu, registers)
    options = _Options(
        accumulator, mode, scales, leak, unit_flag_of(op, unit_flag), bypasses_l2, stream.special.control
    )
    shape.check(op, bool(unit_flag))
    for part in _parts(shape):
        place = Pointer(target.buffer, target.address + part.target_offset * result.size)
        if place.buffer.on_chip:
            _drain_on_chip(core, op, place, source, shape, part, options)
        else:
            build = partial(_build, core, op, place, source, shape, part, options)
            core.copy((op, source, shape, part, options, core.line), place, build)


@lru_cache(maxsize=256)
def _parts(shape: Drain) -> list[Part]:
    return list(shape.parts())


@built_once
def _drain_on_chip(core: Core, *arguments: Any) -> Instruction:
    return _build(core, *arguments)[0]


def _build(
    core: Core, op: str, target: Pointer, source: Pointer, shape: Drain, part: Part, options: _Options
) -> tuple[Instruction, Region]:
    accumulator, mode, scales, leak, unit_flag, bypasses_l2, control = options
    check_dtype("an accumulator", accumulator, fixpipe.ACCUMULATORS)
    check_aligned(f"the source of {op}", source.address, C0 * accumulator.size)
    stream, on_chip = core.stream, target.buffer.on_chip
    for kind, message in shape.broken_rules(op, on_chip):
        core.warn(kind, message)
    read = Region(source.buffer, source.address + part.source_offset * accumulator.size, accumulator, part.source)
    written = (UncachedRegion if bypasses_l2 and not on_chip else Region)(*target, shape.result, part.target)
    if shape.split:
        if mode is not QuantMode.NoQuant or leak is not None:
            raise Fault(f"{op} cannot quantise or apply a ReLU while it splits its result between the vector cores")
        both = fixpipe.drain_to_both(op, written, stream.buffer(Space.UB, 1), read, shape.split, False, unit_flag)
        return both, written
    parameters: int | Region | None = None if mode.scaling is Scaling.NONE else scales
    if mode.scaling is Scaling.BY_COLUMN:
        first, columns = scales + part.first_column * UINT64.size, read.shape[1]
        parameters = bursts(stream.buffer(Space.FIXPIPE), first, UINT64, 1, columns, columns)
    instruction = fixpipe.drain(
        op,
        written,
        read,
        mode,
        parameters,
        leak is not None,
        unit_flag,
        control.saturation,
        leak or 0,
        shape.row_step > 1,
    )
    return steered(instruction, control), written


def _scales(op: str, mode: QuantMode, registers: _Registers) -> int:
    if mode.scaling is Scaling.NONE:
        return 0
    if mode.scaling is Scaling.WHOLE:
        if registers.word is None:
            raise _unset(f"{op} in {mode.name}", "its scale", "SetFixpipePreQuantFlag or asc_set_l0c_copy_prequant")
        return registers.word
    if registers.words_at is None:
        raise _unset(f"{op} in {mode.name}", "the address of its scales", "SetFixPipeConfig or asc_set_l0c2gm_config")
    return registers.words_at


def _leak(op: str, relu: int, registers: _Registers) -> float | None:
    if relu in (_NO_RELU, _RELU):
        return 0 if relu else None
    if relu != _LEAKY_RELU:
        raise Fault(f"ReLU mode {relu} of {op} is not modelled: 0 is none, 1 is plain and 2 is leaky")
    if registers.leak is None:
        raise _unset(f"{op} with a leaky ReLU", "its factor", "asc_set_l0c2gm_lrelu_alpha")
    return registers.leak


def _unset(what: str, value: str, setters: str) -> Fault:
    return Fault(f"{what} takes {value} from a register that this kernel has not set.\n  Fix: call {setters} first.")


def _configured(core: Core) -> _Registers:
    core.stream.configure(core.line)
    return core.own(_Registers)
