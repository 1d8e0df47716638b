"""Prints and dumps, in the vendor's formats. Each waits for the machine, so that none comes from beyond a deadlock."""

import math
import sys
from dataclasses import dataclass, field

import numpy as np

from hwmodel.base.dtypes import UINT8, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import IN_FUNCTION, ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.frontends.ascendc.running.function import Address, Function, Reg
from hwmodel.isa.matrices import bursts
from hwmodel.isa.memory import Space
from hwmodel.isa.microcode import REGISTER_BYTES
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.isa.vector.steps import Window

_POSITIONS = {Space.BIAS_TABLE: "BIAS", Space.FIXPIPE: "FIXBUF"}
_KEPT_OF_A_SCALE = np.array([0x00007FE0FFFFE0FF], "<u8").view(
    np.uint8
)  # in the Fixpipe buffer, by the vendor's dump example
_TYPE_NAMES = {"FP32": "float32", "FP16": "float16", "BF16": "bfloat16", "HF8": "hifloat8"}


@dataclass
class _Pieces:
    """Of the next print, which come one command at a time."""

    text: bytearray = field(default_factory=bytearray)
    shape: list[int] = field(default_factory=list)


class _Console:
    writer = ""  # the core that has left a line unfinished


@ON_CORE
def add_text(core: Core, word: int) -> None:
    core.own(_Pieces).text += word.to_bytes(8, "little", signed=True)


@ON_CORE
def add_axis(core: Core, length: int) -> None:
    core.own(_Pieces).shape.append(length)


@ON_CORE
def print_text(core: Core, names_the_core: bool) -> None:
    pieces = core.own(_Pieces)
    text, pieces.text = pieces.text.rstrip(b"\0").decode(errors="replace"), bytearray()
    _wait(core)
    _write(core, text, names_the_core)


@ON_CORE
def print_time_stamp(core: Core, desc: int) -> None:
    _write(core, f"descId is {desc}, timeStamp is {_wait(core)}\n", names_the_core=True)


@ON_CORE
def core_cycle(core: Core) -> int:
    return _wait(core)


@ON_CORE
def mark(core: Core) -> None:
    core.stream.configure(core.line)


@ON_CORE
def dump(core: Core, start: Pointer, dtype: DType, desc: int, count: int, position: str, shown: int) -> None:
    """With a `position`, a vector function has kept the data, and `start` counts from the end of UB."""
    pieces, stream = core.own(_Pieces), core.stream
    shape, pieces.shape = pieces.shape, []
    if start.buffer.on_chip and (start.buffer.space.name == "UB") == stream.is_cube:
        return
    if dtype.bits < 8:
        raise Fault(f"a dump cannot print {dtype}, whose elements are half a byte")
    address = Pointer.from_wire(core, shown).address if shown else 0
    if position:
        start = Pointer(start.buffer, start.buffer.size + start.address)
    core.check_inside(start, count * dtype.size, writes=False)
    stream.barrier_all(core.line)
    _wait(core)
    name = _TYPE_NAMES.get(dtype.name, dtype.name.lower())
    where = position or _POSITIONS.get(start.buffer.space, start.buffer.space.name)
    heading = f"DumpTensor: desc={desc}, addr={address:#x}, data_type={name}, position={where}, dump_size={count}"
    if stream.grid.timing_only:
        text = "(values are not computed in a timing-only launch)"
    else:
        words = _words(core, start, dtype, count)
        text = _in_shape(words, shape) if shape else f"[{', '.join(words)}]"
    _write(core, f"{heading}\n{text}\n", names_the_core=False)


@IN_FUNCTION
def keep_register(function: Function, source: Reg, depth: int, size: int) -> None:
    if source.is_mask or size > REGISTER_BYTES:
        raise Fault(f"a dump takes a data register, and at most its {REGISTER_BYTES} B")
    if size:
        _keep(function.recorder, depth, Window(size), source.value)


@IN_FUNCTION
def keep_memory(function: Function, source: Address, depth: int, size: int) -> None:
    recorder = function.recorder
    for offset in range(0, size, REGISTER_BYTES):
        window = Window(min(size - offset, REGISTER_BYTES))
        _keep(recorder, depth - offset, window, recorder.load(source + offset, window))


def _keep(recorder: Recorder, depth: int, window: Window, value: int) -> None:
    """The reserved top of UB belongs to no tile."""
    tile, recorder.tile = recorder.tile, range(recorder.ub.size)
    recorder.store(recorder.ub.size - depth, window, value)
    recorder.tile = tile


def _wait(core: Core) -> int:
    core.stream.configure(core.line)
    return core.stream.cycle(core.line)


def _words(core: Core, start: Pointer, dtype: DType, count: int) -> list[str]:
    if not count:
        return []
    size = count * dtype.size
    content = core.stream.inspect("dump", bursts(*start, UINT8, 1, size, size), core.line)
    if start.buffer.space is Space.FIXPIPE:
        content = content & _KEPT_OF_A_SCALE[(start.address + np.arange(size)) % 8]
    values = dtype.decode(np.ascontiguousarray(content).reshape(-1).view(dtype.code)).tolist()
    return [f"{value:f}" if dtype.is_float else str(value) for value in values]


def _in_shape(words: list[str], shape: list[int]) -> str:
    size, remark = math.prod(shape), ""
    if size != len(words):
        reason = "data is not enough" if size > len(words) else "dumpSize is greater than shapeSize"
        remark = f"shape is {shape}, dumpSize is {len(words)}, {reason}.\n"
    rows, separator = (words + ["-"] * size)[:size], ","
    for length in reversed(shape) if size else ():
        rows = [f"[{separator.join(rows[at : at + length])}]" for at in range(0, len(rows), length)]
        separator = ",\n"
    return remark + (rows[0] if rows else "[]")


def _write(core: Core, text: str, names_the_core: bool) -> None:
    stream = core.stream
    label = (
        f"[{'AIC' if stream.is_cube else 'AIV'} Block {stream.block_index}/{stream.grid.blocks * stream.sub_blocks}] "
    )
    if not text:
        return
    if _Console.writer != label:
        text = "\n" * bool(_Console.writer) + label * names_the_core + text
    _Console.writer = "" if text.endswith("\n") else label
    sys.stdout.write(text)
    sys.stdout.flush()
