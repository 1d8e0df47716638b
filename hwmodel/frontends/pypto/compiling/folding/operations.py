"""What the language's own functions give, as far as types and constants go."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from hwmodel.base.dtypes import BOOL, FP32, INT32, INT64, UINT32, DType
from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.compiling.folding.known import (
    INDEX,
    UNKNOWN,
    Constant,
    Data,
    Items,
    Known,
    Variable,
    as_items,
    as_scalar,
    declared,
)
from hwmodel.frontends.pypto.compiling.folding.merging import NONE, at_run_time
from hwmodel.frontends.pypto.running.registry import PL, SYSTEM, VF
from hwmodel.frontends.pypto.types.scalars import SCALAR_DTYPES, converted

_BLOCK_NUMBER = Variable(INDEX, INT32, 0, 1 << 17)  # the generated C++ casts these to int32_t
_THREAD_NUMBER = Variable(UINT32, UINT32, 0, 1 << 16)
_DIM3 = Items((_THREAD_NUMBER,) * 3, ("x", "y", "z"))
VALID_SHAPE = Items((declared(UINT32),) * 2)
_FIXED_RESULTS: dict[str, Known] = {
    "pl.get_block_idx": _BLOCK_NUMBER,
    "pl.get_block_num": replace(_BLOCK_NUMBER, low=1),
    "pl.get_subblock_idx": replace(_BLOCK_NUMBER, high=1),
    "pl.get_subblock_num": replace(_BLOCK_NUMBER, low=1, high=2),
    "pl.get_cycle": declared(INT64),
    "pl.get_spr": declared(INT64),
    "pl.simt.linear_thread_idx": _THREAD_NUMBER,
    "pl.simt.warp_size": declared(INT32),
    **{f"pl.simt.{name}": _DIM3 for name in ("thread_idx", "block_dim", "block_idx", "grid_dim")},
}


def operation_name(function: object) -> str | None:
    """Such as "pl.load", under whichever name the kernel knows it."""
    return _names().get(id(function))


@cache
def _names() -> dict[int, str]:
    spaces = {"vf": VF.members, "pl.system": SYSTEM.members, "pl.simt": vars(PL.members["simt"]), "pl": PL.members}
    return {
        id(member): f"{prefix}.{name}"
        for prefix, members in spaces.items()
        for name, member in members.items()
        if callable(member) and not name.startswith("_")
    }


@cache
def _positional_names(function: Any) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    return [each.name for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]


def by_name(function: Any, arguments: Sequence[Known], keywords: Mapping[str, Known]) -> dict[str, Known]:
    return dict(zip(_positional_names(function), arguments, strict=False)) | dict(keywords)


def type_to_tell(operation: str, keyword: str | None, operand: Known) -> DType | None:
    """The type of a scalar operand, if the operation depends on it and the plain value does not show it."""
    if (scalar := as_scalar(operand)) is None or scalar.dtype in (BOOL, FP32):
        return None
    if keyword == "scale":  # a constant is the factor itself, but a run-time integer holds the factor's bits
        return scalar.dtype if isinstance(operand, Variable) else FP32
    return scalar.dtype if operation.startswith("vf.") and scalar.dtype is not INDEX else None


def element_of(container: Known) -> Known:
    return declared(container.dtype) if isinstance(container, Data) and container.dtype in SCALAR_DTYPES else UNKNOWN


def attribute(known: Known, name: str) -> Known:
    if isinstance(known, Items):
        return known.field(name)
    if isinstance(known, Data):
        return {"shape": known.shape, "dtype": Constant(known.dtype), "valid_shape": VALID_SHAPE}.get(name, UNKNOWN)
    try:
        return Constant(getattr(known.value, name)) if isinstance(known, Constant) else UNKNOWN
    except Exception:  # the run will report it, with its line
        return UNKNOWN


def result_of(name: str, given: Mapping[str, Known], keywords: Mapping[str, Known]) -> Known:
    """`given` has all arguments by the names of the parameters."""
    first = next(iter(given.values()), UNKNOWN)
    dtype = _dtype(given.get("dtype", NONE))
    match name:
        case "pl.constexpr":
            return first
        case "pl.const" if dtype and isinstance(first, Constant):
            try:
                return Constant(converted(first.value, dtype), dtype)
            except Fault:
                return UNKNOWN
        case "pl.const" | "pl.astype" if dtype in SCALAR_DTYPES and dtype:
            return declared(dtype)
        case "pl.getval":
            return element_of(first)
        case "pl.TileType":
            return Items(tuple(given.values()), tuple(given))
        case "pl.make_tile":
            return _of_type("tile", given.get("tile_type", UNKNOWN))
        case "pl.make_tile_group":
            return _of_type("tile group", given.get("type", UNKNOWN))
        case "pl.make_tuple":
            return Items(tuple(keywords.values()), tuple(keywords))
        case "pl.struct":
            return _struct(keywords)
        case "pl.struct_array":
            return Items((_struct(keywords),), is_struct=True)
        case "pl.addptr":
            return given.get("ptr", UNKNOWN)
        case "pl.make_ptr" | "pl.make_tensor" | "pl.reinterpret":
            return _view(name, given, dtype)
    return _FIXED_RESULTS.get(name, UNKNOWN)


def _dtype(known: Known) -> DType | None:
    return known.value if isinstance(known, Constant) and isinstance(known.value, DType) else None


def _of_type(kind: Any, tile_type: Known) -> Known:
    dtype = _dtype(attribute(tile_type, "dtype"))
    return Data(kind, dtype, as_items(attribute(tile_type, "shape")) or UNKNOWN) if dtype else UNKNOWN


def _view(name: str, given: Mapping[str, Known], dtype: DType | None) -> Known:
    original = given.get("tile" if name == "pl.reinterpret" else "ptr")
    if not isinstance(original, Data) or not (dtype or given.get("dtype", NONE) == NONE):
        return UNKNOWN
    kind: Any = {"pl.make_ptr": "pointer", "pl.make_tensor": "tensor"}.get(name, original.kind)
    shape = UNKNOWN if kind == "pointer" else as_items(given.get("shape", original.shape)) or UNKNOWN
    return Data(kind, dtype or original.dtype, shape)


def _struct(fields: Mapping[str, Known]) -> Items:
    return Items(tuple(map(_field, fields.values())), tuple(fields), is_struct=True)


def _field(first_value: Known) -> Known:
    """An array is described by its first element, whose type they all have."""
    items = as_items(first_value)
    if items and items.values and not items.names:
        return Items((_field(items.values[0]),), is_struct=True)
    return at_run_time(first_value, any_value=True)
