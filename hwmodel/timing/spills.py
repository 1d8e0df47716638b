"""What the compiler adds to a vector function that has more values live than the unit has registers.

The value whose next use is furthest gives way, which a compiler can hardly better without reordering the code.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hwmodel.base.findings import Fault
from hwmodel.chip.vector_unit import Registers
from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES, MicroOp

_REMADE = ("pset", "vbr")  # constants, which are made again and need no room
_STORES_BEFORE_LOADS = MicroOp("mem_bar", mode="vst_vld")
NextUses = tuple[int | None, ...]  # positions, for an instruction's sources and then for its results


class Spilled(NamedTuple):
    ops: list[MicroOp]
    positions: list[int]  # of the original instructions among `ops`
    vectors: int  # the most that are on the stack at once
    masks: int

    def placed(self, by_position: Mapping[int, int]) -> dict[int, int]:
        return {self.positions[position]: value for position, value in by_position.items()}

    def __str__(self) -> str:
        counts = ((self.vectors, "vector"), (self.masks, "mask"))
        return " and ".join(f"{count} {kind} register{'s' * (count > 1)}" for count, kind in counts if count)


class _File:
    """The registers of one kind, and their part of the stack. It appends what it needs to `ops`."""

    def __init__(self, count: int, load: str, store: str, size: int, ops: list[MicroOp]) -> None:
        self.most_spilled = 0
        self._count, self._load, self._store, self._size, self._ops = count, load, store, size, ops
        self._held: dict[str, int] = {}  # by name, the position of the next use
        self._restoring: dict[str, MicroOp] = {}  # what brings back a value that may leave without a store
        self._slots: dict[str, int] = {}
        self._spilled: set[str] = set()
        self._unfenced: set[str] = set()  # stored since the last barrier

    def fetch(self, name: str, position: int) -> None:
        """The unit does not order a load after a store, so a barrier goes between them."""
        if name in self._held or name not in self._restoring:
            return
        self._spilled.discard(name)
        self._admit(name, position)
        if name in self._unfenced:
            self._ops.append(_STORES_BEFORE_LOADS)
            self._unfenced.clear()
        self._ops.append(self._restoring[name])

    def read(self, name: str, next_use: int | None) -> None:
        if next_use is None:
            self._forget(name)
        elif name in self._held:
            self._held[name] = next_use

    def write(self, name: str, next_use: int | None, op: MicroOp) -> None:
        if next_use is not None:
            self._admit(name, next_use)
            if op.name in _REMADE:
                self._restoring[name] = op

    def _forget(self, name: str) -> None:
        self._held.pop(name, None)
        self._restoring.pop(name, None)
        self._unfenced.discard(name)

    def _admit(self, name: str, next_use: int) -> None:
        if len(self._held) >= self._count:
            self._evict(max(self._held, key=self._held.__getitem__))
        self._held[name] = next_use

    def _evict(self, name: str) -> None:
        del self._held[name]
        if name not in self._restoring:
            address = self._slots.setdefault(name, len(self._slots) * self._size)
            self._ops.append(MicroOp(self._store, "b8", (), (name,), address=address))
            self._restoring[name] = MicroOp(self._load, "b8", (name,), address=address)
            self._unfenced.add(name)
        if self._restoring[name].name not in _REMADE:
            self._spilled.add(name)
            self.most_spilled = max(self.most_spilled, len(self._spilled))


def with_spills(registers: Registers, ops: Sequence[MicroOp]) -> Spilled | None:
    """None if the registers suffice."""
    if _fit(registers, ops):
        return None
    longer: list[MicroOp] = []
    positions = []
    vectors = _File(registers.vector.architectural, "vlds", "vsts", REGISTER_BYTES, longer)
    masks = _File(registers.mask.architectural, "plds", "psts", BLOCK_BYTES, longer)
    for position, (op, next_uses) in enumerate(zip(ops, _next_uses(ops), strict=True)):
        files = [masks if name[0] == "p" else vectors for name in (*op.sources, *op.results)]
        for name, file in zip(op.sources, files, strict=False):
            file.fetch(name, position)
        for at, (name, file, use) in enumerate(zip((*op.sources, *op.results), files, next_uses, strict=True)):
            if at < len(op.sources):
                file.read(name, use)
            else:
                file.write(name, use, op)
        positions.append(len(longer))
        longer.append(op)
    spilled = Spilled(longer, positions, vectors.most_spilled, masks.most_spilled)
    if (size := spilled.vectors * REGISTER_BYTES + spilled.masks * BLOCK_BYTES) > registers.stack:
        raise Fault(
            f"this vector function spills {spilled}, or {size} B, but the compiler refuses more than"
            f" {registers.stack} B.\n  Fix: keep at most {registers.vector.architectural} vector and"
            f" {registers.mask.architectural} mask registers live at once: unroll less, or split the function.",
            "capacity",
        )
    return spilled if size else None


def _fit(registers: Registers, ops: Sequence[MicroOp]) -> bool:
    """Whether there are never more values live than registers. Every function is asked, so this is kept quick."""
    most_vectors, most_masks = registers.vector.architectural, registers.mask.architectural
    if len(names := {name for op in ops for name in op.results}) <= min(most_vectors, most_masks):
        return True
    masks, live = {name for name in names if name[0] == "p"}, set[str]()
    for op in reversed(ops):
        live.difference_update(op.results)
        live.update(op.sources)
        if (live_masks := len(live & masks)) > most_masks or len(live) - live_masks > most_vectors:
            return False
    return True


def _next_uses(ops: Sequence[MicroOp]) -> list[NextUses]:
    following: dict[str, int] = {}
    uses = []
    for position, op in reversed(list(enumerate(ops))):
        of_results = [following.pop(name, None) for name in op.results]
        uses.append((*map(following.get, op.sources), *of_results))
        following.update(dict.fromkeys(op.sources, position))
    return uses[::-1]
