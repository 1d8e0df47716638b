"""Aligned loads and stores between UB and registers. A `pointer` names the pointer that an access post-increments."""

from functools import cache

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.isa.instruction import Flow
from hwmodel.isa.memory import check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES
from hwmodel.isa.vector.masks import BITS, BYTES, tested_bits
from hwmodel.isa.vector.rearranging import shuffle
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Barrier, Compute, Indexed, Window, active_lanes, raw_lanes, widen

MASK_BYTES = REGISTER_BYTES // 8
BLOCKS = REGISTER_BYTES // BLOCK_BYTES
# The sizes of lanes, in bytes, that each mode comes in.
LOAD_LANES = {
    "brc": (1, 2, 4, 8),
    "us": (1, 2),
    "ds": (1, 2),
    "unpk": (1, 2, 4),
    "unpk4": (1,),
    "blk": (1, 2, 4, 8),  # a whole block repeats, so they are all the same
    "e2b": (2, 4),
    "dintlv": (1, 2, 4),
}
STORE_LANES = {"onept": (1, 2, 4), "pk": (8, 4, 2), "pk4": (4,), "intlv": (1, 2, 4)}
_LOADED, _STORED = "the source of an aligned load", "the destination of an aligned store"


def load(
    recorder: Recorder, result: Register, address: int, mode: str = "", lane_bytes: int = 1, pointer: str = ""
) -> None:
    """Without a `mode`, 256 B as they are. "ds" keeps the even lanes of 512 B; `_spread` has the other modes."""
    _check_lanes("load", LOAD_LANES, mode, lane_bytes)
    if not mode:
        result.value = _read(recorder, address, REGISTER_BYTES)
    elif mode == "ds":
        result.value, _ = _read_even_and_odd(recorder, address, lane_bytes)
    else:
        size, step = _spread(mode, lane_bytes)
        (result.value,) = recorder.compute(step, _read(recorder, address, size))
    recorder.emit("vlds", result.dtype.short, [result], mode=mode, address=address, pointer=pointer)


def load_pair(recorder: Recorder, even: Register, odd: Register, address: int, lane_bytes: int, pointer: str) -> None:
    _check_lanes("load", LOAD_LANES, "dintlv", lane_bytes)
    even.value, odd.value = _read_even_and_odd(recorder, address, lane_bytes)
    recorder.emit("vlds", even.dtype.short, [even, odd], mode="dintlv", address=address, pointer=pointer)


def load_blocks(recorder: Recorder, result: Register, address: int, mask: Register, stride: int, pointer: str) -> None:
    """Eight blocks, `stride` blocks apart. One whose 32 mask bits are all off is not read, and becomes zero."""
    check_aligned(_LOADED, address, BLOCK_BYTES)
    blocks, pitch = _block_mask(recorder, mask), stride * BLOCK_BYTES
    if leading := recorder.leading_bytes(blocks, BLOCK_BYTES):
        result.value = recorder.load(address, Window(BLOCK_BYTES, leading // BLOCK_BYTES, pitch))
    else:
        step = Indexed(_strided_offsets, (BITS,), BLOCK_BYTES, (pitch,), BLOCK_BYTES)
        result.value = recorder.gather(step, address, blocks)
    recorder.emit("vsldb", result.dtype.short, [result], [mask], address=address, block_stride=stride, pointer=pointer)


def load_mask(recorder: Recorder, result: Register, address: int, mode: str = "", pointer: str = "") -> None:
    """In UB, bit j of a mask is bit j % 8 of byte j // 8. "us" takes each bit twice, and "ds" every other one."""
    size = {"": MASK_BYTES, "us": MASK_BYTES // 2, "ds": MASK_BYTES * 2}[mode]
    packed = _read(recorder, address, size, "the source of a mask")
    # In two steps, so that each bit depends on its own byte alone.
    (copies,) = recorder.compute(Compute(_repeat_each, Flow.MOVES, (BYTES,), (BYTES,), (size,)), packed)
    result.value = tested_bits(recorder, copies, np.arange(REGISTER_BYTES) * size // MASK_BYTES % 8)
    recorder.emit("plds", "b8", [result], mode=mode, address=address, pointer=pointer)


def store(
    recorder: Recorder,
    address: int,
    source: Register,
    mask: Register,
    lane_bytes: int,
    mode: str = "",
    pointer: str = "",
) -> None:
    """The active lanes; with "pk" or "pk4" the low half or quarter of each; with "onept" the first, active or not."""
    _check_lanes("store", STORE_LANES, mode, lane_bytes)
    check_aligned(_STORED, address, lane_bytes if mode == "onept" else BLOCK_BYTES)
    if not mode:
        recorder.store(address, Window(), source.value, mask.value, lane_bytes)
    elif mode == "onept":
        recorder.store(address, Window(lane_bytes), source.value)
    else:
        factor = {"pk": 2, "pk4": 4}[mode]
        kept = raw_lanes(lane_bytes // factor)
        step = Compute(_keep_every, Flow.MOVES, (kept,), (kept,), (factor,))
        (data,), (active,) = recorder.compute(step, source.value), recorder.compute(step, mask.value)
        recorder.store(address, Window(REGISTER_BYTES // factor), data, active, lane_bytes // factor)
    recorder.emit("vsts", source.dtype.short, [], [source, mask], mode=mode, address=address, pointer=pointer)


def store_pair(
    recorder: Recorder, address: int, even: Register, odd: Register, mask: Register, lane_bytes: int
) -> None:
    """All 512 B are written: the instruction takes a mask, but does not heed it."""
    _check_lanes("store", STORE_LANES, "intlv", lane_bytes)
    check_aligned(_STORED, address, BLOCK_BYTES)
    low, high = recorder.compute(shuffle(lane_bytes, undo=False), even.value, odd.value)
    recorder.store(address, Window(), low)
    recorder.store(address + REGISTER_BYTES, Window(), high)
    recorder.emit("vsts", even.dtype.short, [], [even, odd, mask], mode="intlv", address=address)


def store_blocks(
    recorder: Recorder, address: int, source: Register, mask: Register, stride: int, pointer: str, by_lane: bool = False
) -> None:
    """Eight blocks, `stride` blocks apart.

    In PyPTO's manual, one is written whole if any of its 32 mask bits is on. In Ascend C's, the mask acts `by_lane`,
    which its operations on tensors rely on.
    """
    check_aligned(_STORED, address, BLOCK_BYTES)
    window = Window(BLOCK_BYTES, BLOCKS, stride * BLOCK_BYTES)
    active, width = (mask.value, source.dtype.size) if by_lane else (_block_mask(recorder, mask), BLOCK_BYTES)
    recorder.store(address, window, source.value, active, width)
    details = {"address": address, "block_stride": stride, "pointer": pointer}
    recorder.emit("vsstb", source.dtype.short, [], [source, mask], **details)


def splits_a_block(recorder: Recorder, mask: Register, lane_bytes: int) -> bool:
    """Whether a mask is known, and `by_lane` would change what `store_blocks` writes under it."""
    if recorder.leading_bytes(mask.value, lane_bytes) == REGISTER_BYTES or mask.value not in recorder.constants:
        return False
    bits = recorder.constants[mask.value]
    return not np.array_equal(active_lanes(bits, lane_bytes), _whole_blocks(bits)[:, ::lane_bytes])


def store_mask(recorder: Recorder, address: int, source: Register, mode: str = "", pointer: str = "") -> None:
    """All 256 bits, or with "pk" every other one."""
    every = {"": 1, "pk": 2}[mode]
    check_aligned("the destination of a mask", address, MASK_BYTES // every)
    recorder.store(address, Window(MASK_BYTES // every), packed_bits(recorder, source, every))
    recorder.emit("psts", "b8", [], [source], mode=mode, address=address, pointer=pointer)


def packed_bits(recorder: Recorder, mask: Register, every: int) -> int:
    """A value that starts with every n-th bit of the mask, eight to a byte."""
    return recorder.compute(Compute(_pack_bits, Flow.MIXES, (BITS,), (BYTES,), (every,)), mask.value)[0]


def barrier(recorder: Recorder, kind: str) -> None:
    recorder.add(Barrier(kind), (), 0)
    recorder.emit("mem_bar", "", mode=kind)


def _check_lanes(access: str, sizes: dict[str, tuple[int, ...]], mode: str, lane_bytes: int) -> None:
    if mode and lane_bytes not in sizes.get(mode, ()):
        raise Fault(f"a register {access} has no mode {mode} for lanes of {lane_bytes} B")


def _read(recorder: Recorder, address: int, size: int, what: str = _LOADED) -> int:
    check_aligned(what, address, min(size, BLOCK_BYTES))
    return recorder.load(address, Window(size))


def _read_even_and_odd(recorder: Recorder, address: int, lane_bytes: int) -> tuple[int, ...]:
    halves = [_read(recorder, address + start, REGISTER_BYTES) for start in (0, REGISTER_BYTES)]
    return recorder.compute(shuffle(lane_bytes, undo=True), *halves)


@cache
def _spread(mode: str, lane_bytes: int) -> tuple[int, Compute]:
    """How many bytes a mode reads, and the step that fills a register from them."""
    size, function, widening = {
        "brc": (lane_bytes, _repeat_each, 1),
        "us": (REGISTER_BYTES // 2, _repeat_each, 1),
        "e2b": (BLOCKS * lane_bytes, _repeat_each, 1),
        "blk": (BLOCK_BYTES, _repeat_all, 1),
        "unpk": (REGISTER_BYTES // 2, _leading, 2),
        "unpk4": (REGISTER_BYTES // 4, _leading, 4),
    }[mode]
    takes, gives = raw_lanes(lane_bytes), raw_lanes(lane_bytes * widening)
    return size, Compute(function, Flow.MOVES, (takes,), (gives,), (size // lane_bytes,))


def _block_mask(recorder: Recorder, mask: Register) -> int:
    return recorder.compute(Compute(_whole_blocks, Flow.MIXES, (BITS,), (BITS,)), mask.value)[0]


def _leading(lanes: np.ndarray, count: int) -> np.ndarray:
    return lanes[:, :count]


def _repeat_each(lanes: np.ndarray, count: int) -> np.ndarray:
    return lanes[:, :count].repeat(lanes.shape[1] // count, 1)


def _repeat_all(lanes: np.ndarray, count: int) -> np.ndarray:
    return np.tile(lanes[:, :count], lanes.shape[1] // count)


def _keep_every(lanes: np.ndarray, step: int) -> np.ndarray:
    return widen(lanes[:, ::step], lanes.shape[1])


def _pack_bits(bits: np.ndarray, every: int) -> np.ndarray:
    return widen(np.packbits(bits[:, ::every], axis=1, bitorder="little"), REGISTER_BYTES)


def _whole_blocks(bits: np.ndarray) -> np.ndarray:
    return bits.reshape(-1, BLOCKS, BLOCK_BYTES).any(2).repeat(BLOCK_BYTES, 1)


def _strided_offsets(bits: np.ndarray, pitch: int) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(BLOCKS) * pitch, bits[:, ::BLOCK_BYTES]
