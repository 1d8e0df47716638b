"""Aligned loads and stores between UB and registers."""

import numpy as np

from hwmodel.dtypes import UINT8
from hwmodel.isa.instruction import Flow
from hwmodel.isa.memory import check_aligned
from hwmodel.isa.microcode import BLOCK_BYTES, REGISTER_BYTES
from hwmodel.isa.vector.masks import BITS
from hwmodel.isa.vector.recorder import Recorder, Register
from hwmodel.isa.vector.steps import Barrier, Compute, Form, View, Window, widen

MASK_BYTES = REGISTER_BYTES // 8
BYTES = View(UINT8, Form.CODES)


def load(recorder: Recorder, result: Register, address: int) -> None:
    check_aligned("the source of an aligned load", address, BLOCK_BYTES)
    result.value = recorder.load(address, Window())
    recorder.emit("vlds", result.dtype.short, [result], address=address)


def store(recorder: Recorder, address: int, source: Register, mask: Register, lane_bytes: int) -> None:
    check_aligned("the destination of an aligned store", address, BLOCK_BYTES)
    recorder.store(address, Window(), source.value, mask.value, lane_bytes)
    recorder.emit("vsts", source.dtype.short, [], [source, mask], address=address)


def load_mask(recorder: Recorder, result: Register, address: int) -> None:
    """In UB, bit j of a mask is bit j % 8 of byte j // 8."""
    check_aligned("the source of a mask", address, BLOCK_BYTES)
    packed = recorder.load(address, Window(MASK_BYTES))
    (result.value,) = recorder.compute(Compute(_unpack_bits, Flow.MIXES, (BYTES,), (BITS,)), packed)
    recorder.emit("plds", "b8", [result], address=address)


def store_mask(recorder: Recorder, address: int, source: Register) -> None:
    check_aligned("the destination of a mask", address, BLOCK_BYTES)
    (packed,) = recorder.compute(Compute(_pack_bits, Flow.MIXES, (BITS,), (BYTES,)), source.value)
    recorder.store(address, Window(MASK_BYTES), packed)
    recorder.emit("psts", "b8", [], [source], address=address)


def _unpack_bits(packed: np.ndarray) -> np.ndarray:
    return np.unpackbits(packed[:, :MASK_BYTES], axis=1, bitorder="little")


def _pack_bits(bits: np.ndarray) -> np.ndarray:
    return widen(np.packbits(bits, axis=1, bitorder="little"), REGISTER_BYTES)


def barrier(recorder: Recorder, kind: str) -> None:
    recorder.add(Barrier(kind), (), 0)
    recorder.emit("mem_bar", "", mode=kind)
