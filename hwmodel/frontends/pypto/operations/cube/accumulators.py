"""What the operations on Acc tiles share: phases and Fixpipe's options."""

import struct
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hwmodel.base.dtypes import BF16, FP32, INT8, INT32, INT64, UINT8, DType, Rounding
from hwmodel.base.findings import Fault, SyntaxFault, TypeFault
from hwmodel.frontends.pypto.operations import vendor_limits
from hwmodel.frontends.pypto.running.context import Issued, expect, issue, warn
from hwmodel.frontends.pypto.running.control import control
from hwmodel.frontends.pypto.running.registry import PL
from hwmodel.frontends.pypto.types.scalars import NarrowFloat, TypedInteger
from hwmodel.frontends.pypto.types.tensors import Tensor
from hwmodel.frontends.pypto.types.tiles import Tile
from hwmodel.isa import fixpipe
from hwmodel.isa.fixpipe import QuantMode, Scaling
from hwmodel.isa.instruction import Instruction, UnitFlag, check_dtype
from hwmodel.isa.memory import Region, Space

# As the bits of an fp32, an integer of smaller magnitude would be a subnormal or a NaN.
_LEAST_BIT_PATTERN = 1 << 23
_WORD_MASK = (1 << 64) - 1
_SCALE_COLUMNS = 16


@PL.export
class AccPhase(Enum):
    Unspecified = None
    Partial = UnitFlag.KEEP
    Final = UnitFlag.FLIP


@PL.export
class STPhase(Enum):
    Unspecified = None
    Partial = UnitFlag.KEEP
    Final = UnitFlag.FLIP


@PL.export
class ReluPreMode(Enum):
    NormalRelu = auto()


class Drain(NamedTuple):
    """The options of a store or a move out of Acc."""

    relu: bool
    scale: int | Tile | None  # a quantisation word, or a row of them
    unit_flag: UnitFlag | None

    @classmethod
    def of(cls, op: str, relu_pre_mode: object, scale: object, phase: object, others: dict[str, Any]) -> "Drain":
        if relu_pre_mode is None and scale is None and phase is None and not others:
            return NO_OPTIONS
        for name in others:
            advice = ": it is the older spelling of scale=" * (name == "pre_quant_scalar")
            raise SyntaxFault(f"{op} got an unexpected keyword argument '{name}'{advice}")
        if relu_pre_mode is not None:
            expect("relu_pre_mode", relu_pre_mode, ReluPreMode)
        unit_flag = None if phase is None else expect(f"the phase of {op}", phase, STPhase).value
        return cls(relu_pre_mode is not None, None if scale is None else _scale(scale), unit_flag)

    def refuse_for(self, op: str, source: Tile) -> None:
        for name, given in [("relu_pre_mode", self.relu), ("scale", self.scale is not None), ("phase", self.unit_flag)]:
            if given:
                raise Fault(f"{name} works only on the way out of Acc, but this {op} is from {source}")

    def instruction(self, op: str, destination: Region, source: Region) -> Instruction:
        parameters = None if self.scale is None else self._parameters(self.scale, destination.dtype, source.shape[1])
        mode = self._mode(op, source.dtype, destination.dtype)
        return fixpipe.drain(op, destination, source, mode, parameters, self.relu, self.unit_flag, control().saturation)

    def issue(self, instruction: Instruction, accumulator: Tile, destination: Tile | None = None) -> Issued | None:
        """The unit flag takes the place of the accumulator's lock."""
        return issue(instruction, [destination] if self.unit_flag else [destination, accumulator])

    def _mode(self, op: str, source: DType, result: DType) -> QuantMode:
        """PyPTO has no word for the mode: the types and the kind of scale choose it."""
        check_dtype("an accumulator", source, fixpipe.ACCUMULATORS)
        by = Scaling.BY_COLUMN if isinstance(self.scale, Tile) else Scaling.WHOLE
        modes = _modes(source, Scaling.NONE if self.scale is None else by)
        how = "without" if self.scale is None else "with"
        check_dtype(f"the destination of a {op} of {source} {how} a scale", result, modes)
        return modes[result]

    @staticmethod
    def _parameters(scale: int | Tile, dtype: DType, columns: int) -> int | Region:
        if dtype in (UINT8, BF16):
            raise SyntaxFault(f"a scale cannot give {dtype}: take {INT8} or DT_FP16, or scale on the vector side")
        if not isinstance(scale, Tile):
            return scale | fixpipe.SIGNED_RESULT
        if columns > scale.shape[1]:
            warn("out-of-bounds", f"{columns} columns are scaled, but the scale is {scale}")
        return scale.region((1, columns))


NO_OPTIONS = Drain(False, None, None)


@cache
def _modes(source: DType, scaling: Scaling) -> dict[DType, QuantMode]:
    """By the type that they give. PyPTO reaches neither the hybrid rounding nor a scaled bf16."""
    modes = [each for each in QuantMode if each.scaling is scaling and each.takes(source)]
    return {
        each.result or source: each
        for each in modes
        if each.rounding is not Rounding.HYBRID and (each.result is not BF16 or scaling is Scaling.NONE)
    }


def _scale(scale: object) -> int | Tile:
    """A number is the factor itself. A run-time integer holds the word; where it has no type, its size tells."""
    if isinstance(scale, Tile):
        _check_scale_tile(scale)
        return scale
    if isinstance(scale, Tensor):
        rule = "load it to Mat and move it to a Scaling tile"
        raise SyntaxFault(f"a scale Tensor is not supported for per-channel quantization: {rule}")
    if isinstance(scale, dict):
        raise TypeFault("Unsupported closure variable type: dict (a scale is a number or a Scaling tile)")
    if not isinstance(scale, int | float | np.integer | np.floating):
        raise SyntaxFault(f"scale must be a number or a Scaling tile, but is {scale!r}")
    if isinstance(scale, NarrowFloat) and scale.dtype is not FP32:
        given = scale.dtype.name.lower()
        raise SyntaxFault(f"scale runtime scalar dtype {given} is not supported: pass it as DT_FP32")
    if isinstance(scale, TypedInteger):
        _check_bit_pattern(scale)
        return scale & _WORD_MASK
    if isinstance(scale, int | np.integer) and abs(int(scale)) >= _LEAST_BIT_PATTERN:
        return int(scale) & _WORD_MASK
    if not abs(scale) <= FP32.highest:
        raise Fault(f"scale is {scale}, but must be a finite fp32")
    return int.from_bytes(struct.pack(">f", scale))


def _check_bit_pattern(scale: TypedInteger) -> None:
    if scale.dtype not in (INT32, INT64):
        vendor_limits.refused(f"a run-time scale of {scale.dtype}", "pass it as DT_FP32, DT_INT32 or DT_INT64", "scale")
    if 0 < abs(scale) < _LEAST_BIT_PATTERN:
        message = f"a run-time integer scale holds the bits of an fp32, so {int(scale)} is no factor of {int(scale)}"
        warn("invalid-argument", f"{message}.\n  Fix: pass it as DT_FP32.", "scale")


def _check_scale_tile(tile: Tile) -> None:
    rows, cols = tile.shape
    if tile.space is not Space.FIXPIPE:
        raise SyntaxFault(f"a scale tile must be in MemorySpace.Scaling, but this is {tile}")
    if rows != 1:
        raise SyntaxFault(f"a scale tile has shape [1, N], a word for each column (row == 1), but this is {tile}")
    if cols % _SCALE_COLUMNS:
        raise SyntaxFault(f"the columns of a scale tile must be a multiple of {_SCALE_COLUMNS}, but this is {tile}")
    if tile.dtype is FP32:
        raise SyntaxFault("scale tile dtype FP32 is not supported: pack it with torch_npu.npu_trans_quant_param")
    if tile.dtype is not INT64:
        raise SyntaxFault(f"the scale tile dtype must be INT64, but this is {tile}")
