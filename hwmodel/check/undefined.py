"""Undefined data: followed through memory, and reported where it is stored to GM or steers something."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

import numpy as np

from hwmodel.base import fixes
from hwmodel.base.findings import Finding, short
from hwmodel.check.origins import Origin, Origins
from hwmodel.check.shadow import UNWRITTEN, Shadow, first_run
from hwmodel.check.tile_flow import as_marks, blamed_results, undefined_results
from hwmodel.check.unwritten import first_unwritten, note_written, unwritten_elements
from hwmodel.check.vector.culprit import Culprits
from hwmodel.check.vector.flow import replay_marks
from hwmodel.isa.instruction import Instruction, Pipe
from hwmodel.isa.memory import Buffer, Extent, Region
from hwmodel.isa.microcode import BLOCK_BYTES
from hwmodel.isa.patterns import merge_spans
from hwmodel.isa.simt import ThreadBlock
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.machine.shared import Shared

_NO_VALUES = "Values were not computed, so the checker followed neither undefined data nor the indices of gathers."
_SCRATCH = {
    Pipe.MTE2: f"fills the rest of each row's last {BLOCK_BYTES} B block with undefined padding",
    Pipe.SCALAR: "stores an undefined scalar",
}


class UndefinedData:
    """What a kernel wrongly stores to GM is reported at once, and counts as defined from then on."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._origins = Origins(shared.tiles)
        self._culprits: WeakKeyDictionary[Program, Culprits] = WeakKeyDictionary()
        self._reported: dict[int, Origin] = {}  # by the id of their finding
        self.incidents = 0  # how often undefined data has been read or made; until the next, no byte becomes undefined
        if shared.skipped:
            shared.notes[_NO_VALUES] = None

    def origin(self, extents: Iterable[Extent], line: str) -> Origin | None:
        """Where the first undefined data in `extents`, read at `line`, came from; None if there is none."""
        number = self._first_origin(extents, line)
        return self._origins[number] if number else None

    def _first_origin(self, extents: Iterable[Extent], line: str) -> int | None:
        for extent in filter(_has_undefined, extents):
            buffer = extent.buffer
            if buffer.on_chip:
                addresses = buffer.shadow.undefined_in(extent)
                number: int = buffer.shadow.origins.item(addresses[0])
                return number or self._origins.of_unwritten(buffer, first_run(addresses), line)
            return self._overrun(buffer, line) if _overruns(extent) else self._unwritten_in_gm(extent, line)
        return None

    def _overrun(self, buffer: Buffer, line: str) -> int:
        source = f"reads bytes outside the allocation of tensor {buffer.name}"
        return self._origins.number(Origin(line, source, "stay inside it", overruns=True))

    def _unwritten_in_gm(self, extent: Extent, line: str) -> int:
        spans = np.clip(extent.address + extent.spans, 0, extent.buffer.size)
        run = first_unwritten(Extent(extent.buffer, 0, spans))
        return self._origins.of_unwritten(extent.buffer, run or (spans.item(0), spans.item(1)), line)

    def report(self, what: str, line: str, origin: Origin, is_scalar: bool = False) -> None:
        """Unless it `is_scalar`, the fault is that of the instruction being executed, which gets the next row."""
        culprit = "This line" if origin.line == line else f"That comes from {short(origin.line)}, which"
        if origin.inner_line:
            culprit += f" calls a vector function that at {short(origin.inner_line)}"
        message = f"{what}. {culprit} {origin.source}.\n  Fix: {origin.fix}."
        further_lines = [
            each for each in (origin.partial_store, origin.inner_line, origin.line) if each not in ("", line)
        ]
        finding = self._shared.warn("uninitialized", message, line, "", further_lines, fixes=[origin.fix])
        self._reported.setdefault(id(finding), origin)
        if not is_scalar:
            self._shared.culprits.rows(finding, self._shared.log.count)

    def finish(self, races: Callable[[Origin], bool]) -> None:
        """Leave one finding for each origin, and none for a read that is reported as a race or as out of bounds."""
        findings = {key: each for key, each in self._shared.findings.items() if not self._shared.is_silenced(each)}
        overruns = {each.lines[0] for each in findings.values() if each.kind == "out-of-bounds"}
        firsts: dict[Origin, Finding] = {}
        for key, finding in findings.items():
            if (origin := self._reported.get(id(finding))) is None:
                continue
            if races(origin) or (origin.overruns and (origin.inner_line or origin.line) in overruns):
                del self._shared.findings[key]
            elif (first := firsts.setdefault(origin, finding)) is not finding:
                first.count += finding.count
                first.lines.insert(len(first.lines) - len(finding.lines) + 1, finding.lines[0])
                first.events += finding.events
                del self._shared.findings[key]

    def follow_regions(self, instruction: Instruction, line: str) -> None:
        """It is about to be executed."""
        if instruction.writes and any(map(_has_undefined, instruction.reads)):
            self._follow_undefined(instruction, line)
        else:
            for region in instruction.writes:
                if region.buffer.on_chip:
                    _shadow(region.buffer).define(region.address, region.spans)
        for region in instruction.writes:
            note_written(region)
        for region in instruction.scratch:
            self.incidents += 1
            what = _SCRATCH.get(instruction.pipe, "leaves its scratch tile undefined")
            _shadow(region.buffer).undefine(region, self._origins.number(Origin(line, what, fixes.WriteFirst())))

    def _follow_undefined(self, instruction: Instruction, line: str) -> None:
        self.incidents += 1
        marks = [_marks(region) for region in instruction.reads]
        results = undefined_results(instruction, marks)
        blamed: list[np.ndarray] = [np.zeros((), np.uint32)] * len(results)
        if any(each.any() for each in results) and any(each.any() for each in marks):
            origins = [self._origins_in(*each, line) for each in zip(instruction.reads, marks, strict=True)]
            blamed = blamed_results(instruction, marks, origins)
        for region, result, numbers in zip(instruction.writes, results, blamed, strict=True):
            self._write(instruction.op, region, np.broadcast_to(result, region.shape), line, numbers)

    def _origins_in(self, region: Region, marks: np.ndarray, line: str) -> np.ndarray:
        """Those of the elements that have marks, in order."""
        buffer, undefined = region.buffer, marks != 0
        if not undefined.any():
            return np.empty(0, np.uint32)
        if not buffer.on_chip:
            inside = _inside(region)[undefined]
            unwritten = self._unwritten_in_gm(region, line) if inside.any() else 0
            return np.where(inside, unwritten, 0 if inside.all() else self._overrun(buffer, line)).astype(np.uint32)
        shadow, addresses = _shadow(buffer), _addresses(region)[undefined]
        for _ in range(region.dtype.size - 1):  # on to its first undefined byte
            if not (defined := shadow.bytes[addresses] == 0).any():
                break
            addresses += defined
        numbers = shadow.origins[addresses]
        if (unwritten := numbers == UNWRITTEN).any():
            addresses = shadow.undefined_in(region)
            run = first_run(addresses[shadow.origins[addresses] == UNWRITTEN])
            numbers[unwritten] = self._origins.of_unwritten(buffer, run, line)
        return numbers

    def _write(self, op: str, region: Region, marks: np.ndarray, line: str, origins: np.ndarray) -> None:
        if region.buffer.on_chip:
            shadow = _shadow(region.buffer)
            shadow.of(region).write(marks)
            shadow.changed(region)
            if origins.ndim:
                undefined = marks != 0
                shadow.origins[_addresses(region)[undefined][:, None] + np.arange(region.dtype.size)] = origins[
                    undefined
                ][:, None]
            elif origins:
                for start, stop in (region.address + region.spans).tolist():
                    shadow.origins[start:stop] = origins
        elif (landed := (marks != 0) & _inside(region)).any():
            first = np.argwhere(landed)[0].tolist()
            what = (
                f"{op} writes undefined data to tensor {region.buffer.name}: {landed.sum()} of {landed.size} elements"
            )
            origin = self._origins[np.broadcast_to(origins, marks.shape).item(*first)]
            self.report(f"{what}, starting at {first} of the tile", line, origin)

    def follow_call(self, call: VectorCall, reads: list[Extent], writes: list[Extent], line: str) -> None:
        """It has just been executed."""
        program, shadow = call.program, _shadow(call.ub)
        culprits = self._culprits.get(program) or self._culprits.setdefault(program, Culprits(program))
        if culprits.unwritten_registers or any(map(_has_undefined, reads)):
            self._follow_undefined_call(call, culprits, writes, line)
        else:
            for extent in writes:
                shadow.define(extent.address, extent.spans)
        if culprits.partial_stores:
            shadow.note_partial_stores(culprits.partial_stores)

    def _follow_undefined_call(self, call: VectorCall, culprits: Culprits, writes: list[Extent], line: str) -> None:
        self.incidents += 1
        shadow = _shadow(call.ub)
        before = shadow.bytes.copy()
        steered = list(replay_marks(call.program, shadow.bytes))
        spoilt = np.concatenate([shadow.undefined_in(extent) for extent in writes])
        if len(writes) > 1:  # an undefined mask also spoils the lanes that it happened to leave out
            spoilt = np.union1d(spoilt, np.flatnonzero(shadow.bytes > before))
        if not len(spoilt) and not steered:
            return
        blame = culprits.blame(call, line, self._origins, before, spoilt, steered)
        shadow.origins[spoilt] = blame.of_bytes
        for extent in (*writes, Extent(call.ub, 0, call.program.written_spans)):
            shadow.changed(extent)
        for node, number in zip(steered, blame.of_steered, strict=True):
            what = "an undefined index or mask steers the addresses of a gather or scatter"
            self.report(what, node.line, self._origins[number])

    def follow_threads(self, block: ThreadBlock, line: str) -> None:
        """It has just been executed. Whatever a thread writes may depend on all that it reads."""
        spoilt: dict[Extent, int] = {}
        if any(map(_has_undefined, block.bytes_read())):
            spoilt = self._spoilt_by_threads(block, line)
        for extent in block.bytes_written():
            if extent.buffer.on_chip:
                _shadow(extent.buffer).define(extent.address, extent.spans)
            else:
                note_written(extent)
        for extent, number in spoilt.items():
            if extent.buffer.on_chip:
                _shadow(extent.buffer).undefine(extent, number)
            else:
                self.report(
                    f"{block.op} writes undefined data to tensor {extent.buffer.name}", line, self._origins[number]
                )

    def _spoilt_by_threads(self, block: ThreadBlock, line: str) -> dict[Extent, int]:
        self.incidents += 1
        origins: dict[int, int] = {}  # by thread
        for buffer, touches in block.accesses.touches.items():
            written = set()
            for address, size, thread, _, writes, _ in touches:
                if writes:
                    written.add(address)
                elif thread not in origins and address not in written:
                    element = Extent(buffer, address, np.array([[0, size]]))
                    if number := self._first_origin([element], line):
                        origins[thread] = number
        spans = defaultdict(list)
        for buffer, touches in block.accesses.touches.items():
            for address, size, thread, _, writes, _ in touches:
                if writes and thread in origins:
                    spans[buffer, origins[thread]].append((address, address + size))
        return {Extent(buffer, 0, merge_spans(*np.array(each).T)): number for (buffer, number), each in spans.items()}


def _has_undefined(extent: Extent) -> bool:
    buffer = extent.buffer
    if buffer.on_chip:
        return not (buffer.shadow or _shadow(buffer)).is_defined(extent.address, extent.spans)
    return _overruns(extent) or first_unwritten(extent) is not None


def _overruns(extent: Extent) -> bool:
    address, spans = extent.address, extent.spans
    return len(spans) > 0 and (address + spans.item(0) < 0 or address + spans.item(-1) > extent.buffer.size)


def _marks(region: Region) -> np.ndarray:
    if region.buffer.on_chip:
        return _shadow(region.buffer).of(region).read().copy()
    return as_marks(~_inside(region) | unwritten_elements(region), region)


def _shadow(buffer: Buffer) -> Shadow:
    if buffer.shadow is None:
        buffer.shadow = Shadow(buffer)
    return buffer.shadow


def _addresses(region: Region) -> np.ndarray:
    """Of each element."""
    return region.address + region.pattern.offsets() * region.dtype.bits // 8


def _inside(region: Region) -> np.ndarray:
    """Which elements lie inside their allocation."""
    addresses = _addresses(region)
    return (addresses >= 0) & (addresses <= region.buffer.size - region.dtype.size)
