"""Float formats: the value of each code, and correct rounding to them.

The rules for overflow and NaN are those of the Ascend C manual's page on `Reg::Cast`.
"""

from functools import cached_property

import numpy as np

from hwmodel.base.dtypes.rounding import Rounding, round_to_integer

_FP32_MANTISSA = 23
_FP32_BIAS = 127


def numpy_type(name: str) -> np.dtype:
    if name not in np.sctypeDict:
        # Importing it registers its types, and takes longer than all our other imports together.
        import ml_dtypes  # noqa: F401
    return np.dtype(name)


class FloatFormat:
    """A format with subnormals and one mantissa width. This class serves those that NumPy or ml_dtypes has."""

    def __init__(self, numpy_name: str, size: int, mantissa_bits: int, min_exponent: int, highest: float) -> None:
        self.numpy_name = numpy_name
        self.code = np.dtype(f"u{size}")
        self.mantissa_bits = mantissa_bits
        self.min_exponent = min_exponent  # of a normal number
        self.lowest, self.highest = -highest, highest

    @cached_property
    def numpy(self) -> np.dtype:
        return numpy_type(self.numpy_name)

    @cached_property
    def values(self) -> np.ndarray:
        """The fp32 value of every code. Only for formats of 16 bits or fewer."""
        with np.errstate(all="ignore"):
            return np.arange(256**self.code.itemsize, dtype=self.code).view(self.numpy).astype(np.float32)

    def step_exponents(self, exponents: np.ndarray) -> np.ndarray:
        """For numbers in [2^e, 2^(e+1)), the exponent of the distance between neighbours."""
        return np.maximum(exponents, self.min_exponent) - self.mantissa_bits

    @np.errstate(all="ignore")
    def round(self, values: np.ndarray, rounding: Rounding, saturate: bool) -> np.ndarray:
        """The codes of `values`, rounded once."""
        values = _widen(values)
        steps = self.step_exponents(np.frexp(values)[1] - 1)
        rounded = np.ldexp(round_to_integer(np.ldexp(values, -steps), rounding), steps)
        if saturate:
            return self._codes(np.where(np.isnan(rounded), 0, np.clip(rounded, -self.highest, self.highest)))
        # As in IEEE 754, a finite number reaches infinity only if the mode may round it away from zero.
        top = np.inf if rounding in (Rounding.RINT, Rounding.ROUND, Rounding.CEIL) else self.highest
        bottom = -np.inf if rounding in (Rounding.RINT, Rounding.ROUND, Rounding.FLOOR) else -self.highest
        rounded = np.where(rounded > self.highest, top, np.where(rounded < -self.highest, bottom, rounded))
        return self._codes(np.where(np.isinf(values), values, rounded))

    def _codes(self, exact: np.ndarray) -> np.ndarray:
        return np.asarray(exact).astype(self.numpy).view(self.code)

    def round_fp32(self, bits: np.ndarray, rounding: Rounding, saturate: bool) -> np.ndarray:
        """`round` for fp32 codes, by table. Only for formats of 16 bits or fewer.

        Every mode needs just the kept bits, the next one, and whether any later one is set.
        """
        if (rounding, saturate) not in self._fp32_tables:
            self._fp32_tables[rounding, saturate] = self._fp32_table(rounding, saturate)
        dropped = self._dropped_bits
        index = bits & ((1 << dropped) - 1)
        index += (1 << dropped) - 1
        index |= bits
        index >>= dropped
        return look_up(self._fp32_tables[rounding, saturate], index)

    @cached_property
    def _fp32_tables(self) -> dict[tuple[Rounding, bool], np.ndarray]:
        return {}

    @cached_property
    def _dropped_bits(self) -> int:
        # E8M0's least value is an fp32 subnormal, whose leading bit is the first of the mantissa.
        return _FP32_MANTISSA - max(self.mantissa_bits, 1) - 2

    def _fp32_table(self, rounding: Rounding, saturate: bool) -> np.ndarray:
        # All exponents that underflow round alike, as do all that overflow, so each group is computed once.
        least = _FP32_BIAS + self.step_exponents(np.array(-_FP32_BIAS)) - 2
        exponents = np.clip(np.arange(256), least, _FP32_BIAS + np.frexp(self.highest)[1])
        exponents[[0, 255]] = 0, 255
        heads, rows = np.unique(np.concatenate([exponents, exponents + 256]), return_inverse=True)
        mantissas = np.arange(0, 1 << _FP32_MANTISSA, 1 << self._dropped_bits)
        bits = (heads[:, None] << _FP32_MANTISSA | mantissas).astype(np.uint32)
        return self.round(bits.view(np.float32), rounding, saturate)[rows].ravel()


def look_up(table: np.ndarray, index: np.ndarray) -> np.ndarray:
    return np.asarray(table.take(index, mode="wrap"))  # the quickest mode


def _widen(values: np.ndarray) -> np.ndarray:
    """As fp64. An integer too long for that keeps a sticky bit, so that the later rounding is still the only one."""
    if values.dtype.kind not in "iu" or values.dtype.itemsize < 8:
        return values.astype(np.float64)
    sticky = np.where(values & 0x7FF, (values >> 11 | 1) << 11, values)
    return np.where(np.abs(values.astype(np.float64)) < 2.0**53, values, sticky).astype(np.float64)


class E8M0(FloatFormat):
    """Powers of two. A cast drops the sign, always clamps, and keeps NaN."""

    def __init__(self) -> None:
        super().__init__("float8_e8m0fnu", 1, 0, -_FP32_BIAS, 2.0**_FP32_BIAS)
        self.lowest = 2.0**-_FP32_BIAS

    @np.errstate(all="ignore")
    def round(self, values: np.ndarray, rounding: Rounding, saturate: bool) -> np.ndarray:
        return super().round(np.clip(np.abs(_widen(values)), self.lowest, self.highest), rounding, saturate=False)

    def _codes(self, exact: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(exact), 0xFF, np.frexp(exact)[1] - 1 + _FP32_BIAS).astype(np.uint8)


class _Listed(FloatFormat):
    """A sign bit above a list of magnitudes."""

    def __init__(self, magnitudes: list[float], mantissa_bits: int) -> None:
        super().__init__("uint8", 1, mantissa_bits, 0, max(filter(np.isfinite, magnitudes)))
        self._magnitudes = np.array(magnitudes, np.float32)
        self._order = np.argsort(self._magnitudes)
        self.values = np.concatenate([self._magnitudes, -self._magnitudes])

    def _codes(self, exact: np.ndarray) -> np.ndarray:
        ranks = np.searchsorted(self._magnitudes, np.abs(exact), sorter=self._order)
        return np.asarray(self._order.take(ranks, mode="clip") + np.signbit(exact) * self._order.size, np.uint8)


class Fp4(_Listed):
    """It has neither infinity nor NaN, so a cast always saturates."""

    def round(self, values: np.ndarray, rounding: Rounding, saturate: bool) -> np.ndarray:
        return super().round(values, rounding, saturate=True)


class HiF8(_Listed):
    """HiFloat8: the further the exponent is from 0, the fewer mantissa bits. The code of -0 is its NaN."""

    _NAN = 0x80
    _INFINITY = 0x6F
    _MIN_EXPONENT = -22
    # The prefix that follows the sign, and the widths of exponent and mantissa that it announces.
    _FIELDS = {"11": (4, 1), "10": (3, 2), "01": (2, 3), "001": (1, 3), "0001": (0, 3)}

    def __init__(self) -> None:
        super().__init__([self._magnitude(code) for code in range(128)], mantissa_bits=3)
        self.values[self._NAN] = np.nan

    def _magnitude(self, code: int) -> float:
        if code == self._INFINITY:
            return np.inf
        for prefix, (exponent_bits, mantissa_bits) in self._FIELDS.items():
            if f"{code:07b}".startswith(prefix):
                field, mantissa = divmod(code % (1 << exponent_bits + mantissa_bits), 1 << mantissa_bits)
                # The field's first bit is the exponent's sign, and stands where its hidden leading 1 belongs.
                leading = 1 << exponent_bits >> 1
                exponent = -field if field & leading else field | leading
                return 2.0**exponent * (1 + mantissa / 2**mantissa_bits)
        return 2.0 ** (code - 1 + self._MIN_EXPONENT) if code else 0.0

    def step_exponents(self, exponents: np.ndarray) -> np.ndarray:
        distance = np.abs(exponents)
        mantissa_bits = np.select([distance <= 3, distance <= 7, distance <= 15], [3, 2, 1], 0)
        return np.maximum(exponents - mantissa_bits, self._MIN_EXPONENT)

    def _codes(self, exact: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(exact), self._NAN, np.where(exact == 0, 0, super()._codes(exact)))

    @np.errstate(all="ignore")
    def round_hybrid(self, values: np.ndarray, thresholds: np.ndarray, saturate: bool) -> np.ndarray:
        """Ties away where the mantissa is widest. Elsewhere, away once the dropped fraction reaches its threshold."""
        magnitudes = np.abs(_widen(values))
        exponents = np.frexp(magnitudes)[1] - 1
        steps = self.step_exponents(exponents)
        fraction, whole = np.modf(np.ldexp(magnitudes, -steps))
        away = fraction >= np.where(exponents - steps == self.mantissa_bits, 0.5, thresholds)
        away &= magnitudes >= 2.0 ** (self._MIN_EXPONENT - 1)
        return self.round(np.copysign(np.ldexp(whole + away, steps), values), Rounding.ROUND, saturate)


HIF8_FORMAT = HiF8()
