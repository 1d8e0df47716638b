"""The element types. Memory holds codes (unsigned integers); arithmetic works on the values they decode to."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hwmodel.base.dtypes.floats import E8M0, HIF8_FORMAT, FloatFormat, Fp4, look_up, numpy_type
from hwmodel.base.dtypes.rounding import Rounding, fit_integer, round_to_integer


class DType:
    """An element type. Each exists once, so compare with `is`."""

    is_float: bool
    arithmetic: np.dtype  # what `decode` gives
    lowest: Any  # the finite extremes, as Python numbers
    highest: Any

    def __init__(self, name: str, short: str, numpy_name: str, size: int, bits: int | None) -> None:
        self.name = name
        self.short = short  # as machine instructions spell it
        self.numpy_name = numpy_name  # a plain byte for the 4-bit types and HF8
        self.size = size  # bytes of one code; a 4-bit code has a byte to itself until it is packed
        self.bits = bits or 8 * self.size
        self.code = np.dtype(f"u{self.size}")

    @cached_property
    def numpy(self) -> np.dtype:
        return numpy_type(self.numpy_name)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """The values of `codes`, as fp32 for every float type. The result may share their memory."""
        raise NotImplementedError

    def encode(self, values: ArrayLike) -> np.ndarray:
        """The codes of `values`: floats round to nearest even and integers wrap."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"DT_{self.name}"

    def __reduce__(self) -> str:
        return self.name


class IntegerType(DType):
    is_float = False

    def __init__(self, name: str, short: str, numpy: Any, bits: int | None = None) -> None:
        super().__init__(name, short, np.dtype(numpy).name, np.dtype(numpy).itemsize, bits)
        self.arithmetic = self.numpy
        self.lowest = -(1 << self.bits - 1) if self.numpy.kind == "i" else 0
        self.highest = self.lowest + (1 << self.bits) - 1

    def decode(self, codes: np.ndarray) -> np.ndarray:
        values = codes.view(self.numpy)
        return np.asarray(values << 4 >> 4) if self.bits == 4 else values

    def encode(self, values: ArrayLike) -> np.ndarray:
        values = np.asarray(values)
        if values.dtype.kind in "fV" and self is not BOOL:
            values = fit_integer(round_to_integer(values, Rounding.TRUNC), self.lowest, self.highest, saturate=False)
        codes = values.astype(self.numpy, copy=False).view(self.code)
        return np.asarray(codes & 0xF) if self.bits == 4 else codes


class FloatType(DType):
    is_float = True
    arithmetic = np.dtype(np.float32)

    def __init__(self, name: str, short: str, format: FloatFormat, bits: int | None = None) -> None:
        super().__init__(name, short, format.numpy_name, format.code.itemsize, bits)
        self.format = format
        self.lowest, self.highest = format.lowest, format.highest

    def decode(self, codes: np.ndarray) -> np.ndarray:
        if self is FP32:
            return codes.view(self.numpy)
        if self is BF16:  # the upper half of an fp32
            return np.asarray(codes.view(self.code).astype(np.uint32) << 16).view(np.float32)
        return look_up(self.format.values, codes.view(self.code))

    def encode(self, values: ArrayLike) -> np.ndarray:
        values = np.asarray(values)
        if values.dtype == self.numpy and self.numpy != self.code:
            return values.view(self.code)
        if self is FP32 or (self is BF16 and values.dtype == np.float32) or (self is FP16 and values.size < 1024):
            # These library casts round once and are the quickest. NumPy's to fp16 is slow on many subnormals.
            with np.errstate(all="ignore"):
                return values.astype(self.numpy).view(self.code)
        if values.dtype == np.float32:
            return self.format.round_fp32(values.view(np.uint32), Rounding.RINT, saturate=False)
        return self.format.round(values, Rounding.RINT, saturate=False)


BOOL: DType = IntegerType("BOOL", "u8", np.bool_)
INT4: DType = IntegerType("INT4", "s4x2", np.int8, bits=4)
INT8: DType = IntegerType("INT8", "s8", np.int8)
INT16: DType = IntegerType("INT16", "s16", np.int16)
INT32: DType = IntegerType("INT32", "s32", np.int32)
INT64: DType = IntegerType("INT64", "s64", np.int64)
UINT4: DType = IntegerType("UINT4", "u4x2", np.uint8, bits=4)
UINT8: DType = IntegerType("UINT8", "u8", np.uint8)
UINT16: DType = IntegerType("UINT16", "u16", np.uint16)
UINT32: DType = IntegerType("UINT32", "u32", np.uint32)
UINT64: DType = IntegerType("UINT64", "u64", np.uint64)
FP4E1M2: DType = FloatType(
    "FP4E1M2", "f4e1m2x2", Fp4([0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75], mantissa_bits=2), bits=4
)
FP4E2M1: DType = FloatType("FP4E2M1", "f4e2m1x2", Fp4([0, 0.5, 1, 1.5, 2, 3, 4, 6.0], mantissa_bits=1), bits=4)
FP8E4M3FN: DType = FloatType("FP8E4M3FN", "f8e4m3", FloatFormat("float8_e4m3fn", 1, 3, -6, 448.0))
FP8E5M2: DType = FloatType("FP8E5M2", "f8e5m2", FloatFormat("float8_e5m2", 1, 2, -14, 57344.0))
FP8E8M0: DType = FloatType("FP8E8M0", "f8e8m0", E8M0())
HF8: DType = FloatType("HF8", "hif8", HIF8_FORMAT)
FP16: DType = FloatType("FP16", "f16", FloatFormat("float16", 2, 10, -14, 65504.0))
BF16: DType = FloatType("BF16", "bf16", FloatFormat("bfloat16", 2, 7, -126, (2 - 2**-7) * 2.0**127))
FP32: DType = FloatType("FP32", "f32", FloatFormat("float32", 4, 23, -126, (2 - 2**-23) * 2.0**127))

_UNSIGNED = {dtype.bits: dtype for dtype in (UINT4, UINT8, UINT16, UINT32, UINT64)}


def unsigned(bits: int) -> DType:
    return _UNSIGNED[bits]
