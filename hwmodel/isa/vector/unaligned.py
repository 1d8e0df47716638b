"""Loads and stores at any address.

The chip keeps the partial block at the end of each access in an alignment register. Here an access reaches exactly its
own bytes at once, which gives the same result whenever that register is primed and flushed as it must be.
"""

from hwmodel.base.dtypes import DType
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Window
from hwmodel.isa.vector.transfers import MASK_BYTES, packed_bits


def prime(recorder: Recorder, dtype: DType, address: int) -> None:
    recorder.emit("vldas", dtype.short, address=address)


def load(recorder: Recorder, result: Register, address: int, pointer: str) -> None:
    result.value = recorder.load(address, Window())
    recorder.emit("vldus", result.dtype.short, [result], address=address, pointer=pointer)


def store(recorder: Recorder, address: int, source: Register, size: int, pointer: str) -> None:
    """The register's first `size` bytes."""
    if size:
        recorder.store(address, Window(size), source.value)
    recorder.emit("vstus", source.dtype.short, [], [source], address=address, pointer=pointer)


def store_mask(recorder: Recorder, address: int, source: Register, lane_bytes: int, pointer: str) -> None:
    """One bit for each lane."""
    recorder.store(address, Window(MASK_BYTES // lane_bytes), packed_bits(recorder, source, lane_bytes))
    recorder.emit("pstu", f"b{8 * lane_bytes}", [], [source], address=address, pointer=pointer)


def flush(recorder: Recorder, instruction: str, dtype: DType, address: int, pointer: str = "") -> None:
    recorder.emit(instruction, dtype.short, address=address, pointer=pointer)
