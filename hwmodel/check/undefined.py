"""Undefined data: followed through memory, and reported where it is stored to GM or steers something."""

from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.check.shadow import Origin, Shadow
from hwmodel.check.tile_flow import as_marks, undefined_results
from hwmodel.check.unwritten import first_unwritten, note_written, unwritten_elements
from hwmodel.check.vector_bounds import touched
from hwmodel.check.vector_culprit import undefined_reader
from hwmodel.check.vector_flow import replay_marks
from hwmodel.check.wording import Tiles, place
from hwmodel.findings import short
from hwmodel.isa.instruction import Instruction, Pipe, VectorWork
from hwmodel.isa.memory import Buffer, Extent, Region, merge_spans
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import UNDEFINED as UNWRITTEN
from hwmodel.isa.vector.recorder import Node
from hwmodel.machine.shared import Shared

_WRITE_FIRST = "write those bytes first (pl.fillpad, pl.expands), or keep them out with a mask or pl.set_validshape"
_FILL_FIRST = "allocate it filled, as with zeros, or write those bytes before they are read"
_SCRATCH = {
    Pipe.MTE2: "fills the rest of each row's last 32 B block with undefined padding",
    Pipe.SCALAR: "stores an undefined scalar",
}


class UndefinedData:
    """What a kernel wrongly stores to GM is reported at once, and counts as defined from then on."""

    def __init__(self, shared: Shared, tiles: Tiles) -> None:
        self._shared = shared
        self._tiles = tiles
        self._unwritten_registers: WeakKeyDictionary[Program, Origin | None] = WeakKeyDictionary()
        self._readers: WeakKeyDictionary[Program, dict[Origin, Node | None]] = WeakKeyDictionary()

    def origin(self, extents: Iterable[Extent], line: str, inner_line: str = "") -> Origin | None:
        """Where the undefined data in `extents`, read at `line`, came from; None if there is none."""
        for extent in extents:
            buffer, address, spans = extent.buffer, extent.address, extent.spans
            if not buffer.on_chip:
                if len(spans) and (address + spans.item(0) < 0 or address + spans.item(-1) > buffer.size):
                    return Origin(line, f"reads bytes outside the allocation of tensor {buffer.name}", "stay inside it")
                if (run := first_unwritten(extent)) is not None:
                    where = place(buffer, *run, self._tiles)
                    return Origin(line, f"reads {where}, which nothing has written since it was allocated", _FILL_FIRST)
            elif not (shadow := _shadow(buffer)).is_defined(address, spans):
                start, stop = shadow.first_undefined(extent)
                where = place(buffer, start, stop, self._tiles)
                source = f"reads {where}{',' * (', which' in where)} before anything has written them"
                return shadow.origin_of(start) or Origin(line, source, _WRITE_FIRST, inner_line)
        return None

    def report(self, what: str, line: str, origin: Origin, is_scalar: bool = False) -> None:
        """Unless it `is_scalar`, the fault is that of the instruction being executed, which gets the next row."""
        culprit = "This line" if origin.line == line else f"That comes from {short(origin.line)}, which"
        if origin.inner_line:
            culprit += f" calls a vector function that at {short(origin.inner_line)}"
        message = f"{what}. {culprit} {origin.source}.\n  Fix: {origin.fix}."
        further_lines = [each for each in (origin.inner_line, origin.line) if each not in ("", line)]
        finding = self._shared.warn("uninitialized", message, line, "", further_lines)
        if not is_scalar:
            self._shared.culprits.rows(finding, self._shared.log.count)

    def withdraw(self, races_at: Callable[[str], bool]) -> None:
        """A read that overtook its write is one fault, and is reported as a race."""
        findings = self._shared.findings
        for key in [key for key, each in findings.items() if each.kind == "uninitialized" and races_at(each.lines[-1])]:
            del findings[key]

    def follow_regions(self, instruction: Instruction, line: str) -> None:
        """It is about to be executed."""
        origin = self.origin(instruction.reads, line) if instruction.writes else None
        if origin is None:
            for region in instruction.writes:
                if region.buffer.on_chip:
                    _shadow(region.buffer).define(region.address, region.spans)
        else:
            results = undefined_results(instruction, [self._marks(region) for region in instruction.reads])
            for region, marks in zip(instruction.writes, results, strict=True):
                self._write(instruction.op, region, np.broadcast_to(marks, region.shape), line, origin)
        for region in instruction.writes:
            note_written(region)
        for region in instruction.scratch:
            what = _SCRATCH.get(instruction.pipe, "leaves its scratch tile undefined")
            _shadow(region.buffer).undefine(region, Origin(line, what, _WRITE_FIRST))

    def _marks(self, region: Region) -> np.ndarray:
        if region.buffer.on_chip:
            return _shadow(region.buffer).of(region).read().copy()
        return as_marks(~_inside(region) | unwritten_elements(region), region)

    def _write(self, op: str, region: Region, marks: np.ndarray, line: str, origin: Origin) -> None:
        if region.buffer.on_chip:
            shadow = _shadow(region.buffer)
            shadow.of(region).write(marks)
            shadow.changed(region, origin)
        elif (landed := (marks != 0) & _inside(region)).any():
            first = np.argwhere(landed)[0].tolist()
            what = (
                f"{op} writes undefined data to tensor {region.buffer.name}: {landed.sum()} of {landed.size} elements"
            )
            self.report(f"{what}, starting at {first} of the tile", line, origin)

    def follow_call(self, call: VectorCall, reads: list[Extent], writes: list[Extent], line: str) -> None:
        """It has just been executed."""
        program, shadow = call.program, _shadow(call.ub)
        origin = self.origin(reads, line)
        origin = (self._origin_in(call, origin, line) or origin) if origin else self._unwritten_register(program)
        if origin is None:
            for extent in writes:
                shadow.define(extent.address, extent.spans)
            return
        for node in replay_marks(program, shadow.bytes):
            self.report("an undefined index or mask steers the addresses of a gather or scatter", node.line, origin)
        for extent in writes:
            shadow.changed(extent, origin)

    def _origin_in(self, call: VectorCall, first: Origin, line: str) -> Origin | None:
        """`first` is that of the lowest undefined bytes that it reads. The slow search is made once for each."""
        assert isinstance(call.work, VectorWork)
        program, indexed = call.program, call.work.indexed
        if first not in (readers := self._readers.setdefault(program, {})):
            readers[first] = undefined_reader(program, indexed, _shadow(call.ub).bytes)
        if (node := readers[first]) is None:
            return None
        spans = np.array(touched(program, node, indexed), np.int64).reshape(-1, 2)
        return self.origin([Extent(call.ub, 0, merge_spans(*spans.T))], line, node.line)

    def _unwritten_register(self, program: Program) -> Origin | None:
        if program not in self._unwritten_registers:
            readers = (
                Origin(node.line, "reads a register that was never written", "write the register first")
                for node in program.nodes
                if UNWRITTEN in node.inputs
            )
            self._unwritten_registers[program] = next(readers, None)
        return self._unwritten_registers[program]

    def follow_extents(self, instruction: Instruction, line: str) -> None:
        """Of an instruction that names only bytes, every output may depend on every input."""
        origin = self.origin(instruction.bytes_read(), line)
        for extent in instruction.bytes_written():
            if not extent.buffer.on_chip:
                note_written(extent)
                if origin:
                    self.report(f"{instruction.op} writes undefined data to tensor {extent.buffer.name}", line, origin)
            elif origin:
                _shadow(extent.buffer).undefine(extent, origin)
            else:
                _shadow(extent.buffer).define(extent.address, extent.spans)


def _shadow(buffer: Buffer) -> Shadow:
    if buffer.shadow is None:
        buffer.shadow = Shadow(buffer)
    return buffer.shadow


def _inside(region: Region) -> np.ndarray:
    """Which elements lie inside their allocation."""
    places = region.address + region.pattern.offsets() * region.dtype.bits // 8
    return (places >= 0) & (places <= region.buffer.size - region.dtype.size)
