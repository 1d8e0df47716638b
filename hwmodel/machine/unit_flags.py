"""The unit flag: a bit for each block of L0C, by which CUBE and FIXP hand it back and forth."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import lru_cache

from hwmodel.base.layout import Format, ceil_div
from hwmodel.isa.instruction import Instruction, Pipe, UnitFlag
from hwmodel.isa.matrices import fractal_bytes
from hwmodel.isa.memory import Space
from hwmodel.isa.patterns import Pattern, merge_spans
from hwmodel.machine.tasks import Signal, Wait


@dataclass
class _Stretch:
    """Adjacent blocks with one history. The n-th flip by CUBE fills them, and the n-th by FIXP empties them."""

    flips: dict[Pipe, int] = field(default_factory=lambda: {Pipe.CUBE: 0, Pipe.FIXP: 0})
    signals: dict[tuple[Pipe, int], Signal] = field(default_factory=dict)
    lines: dict[Pipe, str] = field(default_factory=dict)  # of each pipe's latest use

    def signal(self, pipe: Pipe, number: int) -> Signal:
        return self.signals.get((pipe, number)) or self.signals.setdefault((pipe, number), Signal(pipe, blockwise=True))


class UnitFlags:
    def __init__(self, block_bytes: int) -> None:
        self._block_bytes = block_bytes
        self._starts = [0]
        self._stretches = [_Stretch()]

    def handshake(self, instruction: Instruction, line: str) -> tuple[list[Wait], list[Signal]]:
        """What the instruction waits for and what it raises. Instructions come in program order."""
        pipe = instruction.pipe
        region = instruction.writes[0] if pipe is Pipe.CUBE else instruction.reads[0]
        if not region.pattern.size:
            return [], []
        address, size, runs = region.address, self._block_bytes, _whole_fractals(region.pattern)
        name = f"unit flag of L0C {address + runs[0][0]:#x}-{address + region.pattern.reach:#x}"
        waits, raises, stretches = [], [], []
        for start, stop in runs:
            first, last = self._split((address + start) // size), self._split(ceil_div(address + stop, size))
            stretches += self._stretches[first:last]
        for stretch in stretches:
            done, stretch.lines[pipe] = stretch.flips[pipe], line
            other, needed = (Pipe.FIXP, done) if pipe is Pipe.CUBE else (Pipe.CUBE, done + 1)
            if needed:
                waits.append((stretch.signal(other, needed), name))
            if instruction.unit_flag is UnitFlag.FLIP:
                stretch.flips[pipe] += 1
                if stretch.flips[other] >= needed - 1:  # both sides have come past that signal
                    stretch.signals.pop((other, needed - 1), None)
                raises.append(stretch.signal(pipe, done + 1))
        return waits, raises

    def clear(self) -> list[Signal]:
        """Empty the blocks that are full. FIXP is to raise the signals."""
        full = [each for each in self._stretches if each.flips[Pipe.CUBE] > each.flips[Pipe.FIXP]]
        for stretch in full:
            stretch.flips[Pipe.FIXP] += 1
        return [stretch.signal(Pipe.FIXP, stretch.flips[Pipe.FIXP]) for stretch in full]

    def last_use(self, signal: Signal) -> str:
        """The line at which the pipe that should raise `signal` last used those blocks, if it has."""
        assert signal.pipe
        stretch = next((each for each in self._stretches if signal in each.signals.values()), _Stretch())
        return stretch.lines.get(signal.pipe, "")

    def _split(self, block: int) -> int:
        """Make a stretch start at `block`, and return its index."""
        if self._starts[index := bisect_right(self._starts, block) - 1] != block:
            whole = self._stretches[index]
            self._starts.insert(index + 1, block)
            self._stretches.insert(index + 1, _Stretch(dict(whole.flips), dict(whole.signals), dict(whole.lines)))
        return bisect_left(self._starts, block)


@lru_cache(maxsize=1024)
def _whole_fractals(pattern: Pattern) -> list[list[int]]:
    """Both pipes go through the last fractal of a column to its end, however few of its rows count."""
    size = fractal_bytes(Space.L0C, Format.NZ)
    return merge_spans(pattern.spans[:, 0], -(-pattern.spans[:, 1] // size) * size).tolist()
