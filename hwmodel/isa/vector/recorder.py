"""Records a vector function's body: steps that give its values, and machine instructions that give its time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault, Kind, endless
from hwmodel.base.fixes import Fix
from hwmodel.isa.arithmetic import scalar_codes
from hwmodel.isa.control import Saturation
from hwmodel.isa.memory import POISON, Buffer, check_inside
from hwmodel.isa.microcode import END_LOOP, LOOP, PASS, REGISTER_BYTES, SCALAR, MicroOp
from hwmodel.isa.vector.prints import Print
from hwmodel.isa.vector.steps import Compute, Indexed, Load, Step, Store, Window, active_lanes

UNDEFINED = 0  # the value of a register that was never written
_MOST_PASSES = 65535
_NAME = attrgetter("name")
_load, _store = lru_cache(1024)(Load), lru_cache(1024)(Store)  # a step is quickest compared with itself


@dataclass(slots=True, eq=False)
class Register:
    """An architectural register. `value` numbers what it holds now; every write makes a new value."""

    name: str
    dtype: DType  # for a mask, the type that it was made for
    is_mask: bool
    value: int = UNDEFINED

    def __repr__(self) -> str:
        return "a mask" if self.is_mask else f"a {self.dtype} register"


class Node(NamedTuple):
    """One execution of a step."""

    step: Step
    inputs: tuple[int, ...]
    results: tuple[int, ...]
    line: str
    address: int
    position: int  # in the machine code, of the first instruction emitted after it
    tile: range  # of an access: the bytes of the tile that it names


class Squeezed(NamedTuple):
    """What a squeeze leaves for the store that follows it: the values of AR before and after."""

    start: int
    stop: int
    lane_bytes: int


class _Loop:
    def __init__(self) -> None:
        self.passes = 0
        self.operands: list[int] = []  # the scalar ones of the present pass
        self.earlier_operands: Iterator[int] = iter(())


class Recorder:
    """Values that do not depend on memory are worked out at once, and leave no node."""

    def __init__(self, ub: Buffer, saturation: Saturation, longest: int, warn: Callable[..., None]) -> None:
        """Past `longest` instructions and loop passes, the function counts as endless.

        `warn` takes what the method of that name does.
        """
        self.ub = ub
        self.saturation = saturation
        self.line = ""  # of the operation being recorded; the front end keeps it current
        self.tile = range(ub.size)  # likewise: the bytes of the tile that it names
        self.nodes: list[Node] = []
        self.code: list[MicroOp] = []
        self.constants = {UNDEFINED: np.full((1, REGISTER_BYTES), POISON, np.uint8)}
        self.value_count = 1
        self.ar: int | None = None  # the value that AR holds, once the body has used it
        self.ar_at_entry: int | None = None  # a value that replay fills in, if the body reads what earlier calls left
        self.squeezed: Squeezed | None = None  # until a store follows the squeeze
        self._constant_values: dict[bytes, int] = {}
        self._scalar_values: dict[tuple[object, DType], int] = {}
        self._folded: dict[tuple[Compute, tuple[int, ...]], tuple[int, ...]] = {}
        self._leading_bytes: dict[tuple[int, int], int | None] = {}
        self._open_loops: list[_Loop] = []
        self._register_count = 0
        self._longest = longest
        self._warn = warn
        self.prints: list[Print] = []
        self.at_finish: list[Callable[[], None]] = []

    def warn(self, kind: Kind, message: str, line: str = "", *fixes: Fix) -> None:
        self._warn(kind, message, line or self.line, *fixes)

    def finish(self) -> None:
        for check in self.at_finish:
            check()

    def loop(self, passes: range) -> Iterator[int]:
        """A hardware loop."""
        if passes[_MOST_PASSES:]:
            raise Fault(f"this loop has {len(passes)} passes, but a vector function's counter stops at {_MOST_PASSES}")
        self.begin_loop()
        try:
            for count in passes:
                self.begin_pass()
                yield count
        finally:
            self.end_loop()

    def begin_loop(self) -> None:
        self.code.append(LOOP._replace(line=self.line))
        self._open_loops.append(_Loop())

    def begin_pass(self) -> None:
        self.check_length()
        self.code.append(PASS)
        loop = self._open_loops[-1]
        loop.passes, loop.earlier_operands, loop.operands = loop.passes + 1, iter(loop.operands), []

    def end_loop(self) -> None:
        self.code.append(END_LOOP)
        self._open_loops.pop()

    @property
    def completed_passes(self) -> list[int]:
        """Of each open loop, the outermost first."""
        return [loop.passes - 1 for loop in self._open_loops]

    def takes_scalar(self, value: int) -> int:
        """An operand that differs from the last pass's has been worked out, by one scalar instruction at least."""
        if self._open_loops:
            loop = self._open_loops[-1]
            loop.operands.append(value)
            if next(loop.earlier_operands, value) != value:
                self.code.append(SCALAR)
        return value

    def check_length(self) -> None:
        if len(self.code) > self._longest:
            raise endless(f"this vector function has run over {self._longest:,} instructions and loop passes")

    def register(self, dtype: DType, is_mask: bool = False) -> Register:
        self._register_count += 1
        return Register(f"{'p' if is_mask else 'v'}{self._register_count}", dtype, is_mask)

    def emit(
        self, name: str, dtype: str, results: Sequence[Register] = (), sources: Sequence[Register] = (), **details: Any
    ) -> None:
        """Add a machine instruction; `details` are further fields of MicroOp."""
        written, read = tuple(map(_NAME, results)), tuple(map(_NAME, sources))
        self.code.append(MicroOp(name, dtype, written, read, line=self.line, **details))

    def constant(self, codes: np.ndarray) -> int:
        """The value that repeats `codes` until the register is full."""
        content = codes.tobytes() * (REGISTER_BYTES // codes.nbytes)
        if content not in self._constant_values:
            value = self._constant_values[content] = self._new_values(1)[0]
            self.constants[value] = np.frombuffer(content, np.uint8)[None]
        return self._constant_values[content]

    def scalar(self, scalar: object, dtype: DType) -> int:
        """The value that has `scalar` in every lane."""
        if type(scalar) not in (int, float) or not scalar:  # as keys, 0.0 and -0.0 are the same
            return self.takes_scalar(self.constant(scalar_codes(scalar, dtype)))
        if (scalar, dtype) not in self._scalar_values:
            self._scalar_values[scalar, dtype] = self.constant(scalar_codes(scalar, dtype))
        return self.takes_scalar(self._scalar_values[scalar, dtype])

    def compute(self, step: Compute, *inputs: int) -> tuple[int, ...]:
        if step.mask_width and self.leading_bytes(inputs[len(step.takes)], step.mask_width) == REGISTER_BYTES:
            step, inputs = step.unmasked, inputs[: len(step.takes)]
        if UNDEFINED in inputs or not all(map(self.constants.__contains__, inputs)):
            return self.add(step, inputs, len(step.gives))
        if (step, inputs) not in self._folded:
            with np.errstate(all="ignore"):
                results = step.run([self.constants[value] for value in inputs])
            self._folded[step, inputs] = tuple(map(self.constant, results))
        return self._folded[step, inputs]

    def load(self, address: int, window: Window) -> int:
        check_inside(self.ub, address, address + window.reach)
        return self.add(_load(window), (), 1, address)[0]

    def store(self, address: int, window: Window, data: int, mask: int | None = None, mask_width: int = 1) -> None:
        length = window.size * window.pieces
        leading = length if mask is None else self.leading_bytes(mask, mask_width)
        if leading == 0:
            return
        if leading is not None and (leading >= length or leading < window.size or leading % window.size == 0):
            window = Window(min(window.size, leading), min(window.pieces, max(leading // window.size, 1)), window.pitch)
            check_inside(self.ub, address, address + window.reach)
            self.add(_store(window), (data,), 0, address)
        else:
            assert mask is not None
            self.add(_store(window, mask_width), (data, mask), 0, address)

    def gather(self, step: Indexed, base: int, *inputs: int) -> int:
        return self.add(step, inputs, 1, base)[0]

    def read_ar(self) -> int:
        if self.ar is None:
            self.ar = self.ar_at_entry = self._new_values(1)[0]
        return self.ar

    def add(self, step: Step, inputs: tuple[int, ...], result_count: int, address: int = 0) -> tuple[int, ...]:
        results = self._new_values(result_count)
        self.nodes.append(Node(step, inputs, results, self.line, address, len(self.code), self.tile))
        return results

    def _new_values(self, count: int) -> tuple[int, ...]:
        first = self.value_count
        self.value_count += count
        return (first,) if count == 1 else tuple(range(first, first + count))

    def leading_bytes(self, mask: int, width: int) -> int | None:
        """How many bytes a mask enables, if it is known and enables only the lowest lanes."""
        if mask == UNDEFINED or mask not in self.constants:
            return None
        if (mask, width) not in self._leading_bytes:
            lanes = active_lanes(self.constants[mask], width).tobytes().rstrip(b"\0")
            self._leading_bytes[mask, width] = None if b"\0" in lanes else len(lanes) * width
        return self._leading_bytes[mask, width]
