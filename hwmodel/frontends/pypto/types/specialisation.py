"""What stands in a launch's brackets: the number of blocks, and the constants that specialise the kernel."""

import inspect
from types import FunctionType
from typing import Any, NamedTuple

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import ArgumentError, Fault
from hwmodel.frontends.pypto.running.context import integer
from hwmodel.frontends.pypto.types.scalars import is_scalar
from hwmodel.frontends.pypto.types.tiling import TilingKeySchema

MAX_BLOCKS = 65535


class Configuration(NamedTuple):
    block_dim: int
    constants: dict[str, Any]  # tiling-key fields and datatype variables, which the body reads as bare names


class Specialisation:
    """From the `tiling_key` and `datatype` options of `jit`."""

    def __init__(self, function: FunctionType, tiling_key: type | None, datatype: dict[str, str] | None) -> None:
        self._key = None if tiling_key is None else TilingKeySchema(tiling_key)
        self._datatype = datatype
        parameters = inspect.signature(function).parameters.keys()
        fields = self._key.fields.keys() if self._key else set()
        variables = {name for name, value in function.__globals__.items() if not callable(value)}
        if clashes := fields & (parameters | variables):
            raise Fault(f"the tiling-key field {min(clashes)} has the name of a parameter or of a module's variable")
        if datatype is None:
            return
        if not (isinstance(datatype, dict) and datatype and all(map(_is_name, datatype.values()))):
            raise Fault(f'datatype must map parameters to variable names, as in {{"x": "T"}}, but is {datatype!r}')
        if unknown := [name for name in datatype if name not in parameters]:
            raise Fault(f"datatype names {unknown[0]}, which is no parameter of {function.__name__}")
        if clashes := set(datatype.values()) & (parameters | fields):
            raise Fault(f"the datatype variable {min(clashes)} has the name of a parameter or of a tiling-key field")

    def configure(self, brackets: Any) -> Configuration:
        """Launches are synchronous and so keep the order of every stream: which one is named makes no difference."""
        parts = brackets if isinstance(brackets, tuple) else (None, brackets)
        wanted = ["stream", "blocks"] + ["tiling key"] * bool(self._key) + ["datatypes"] * bool(self._datatype)
        given = [*parts[:2], *(part for part in parts[2:] if part is not None)]
        if len(given) != len(wanted):
            also = "" if wanted[2:] else " or kernel[blocks](...)"
            raise Fault(f"launch this kernel as kernel[{', '.join(wanted)}](...){also}")
        stream, blocks, *dicts = given
        if is_scalar(stream) or isinstance(stream, str | dict):
            raise Fault(
                f"the first of several items in a launch's brackets must be a stream or None, but is {stream!r}"
            )
        if isinstance(blocks, bool):
            raise Fault(f"the number of blocks must be an integer, but is {blocks}")
        constants: dict[str, Any] = self._key.constants(dicts[0]) if self._key else {}
        if self._datatype:
            constants |= _datatypes(self._datatype, dicts[-1])
        return Configuration(integer("the number of blocks", blocks, 1, MAX_BLOCKS), constants)


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value.isidentifier()


def _datatypes(variables: dict[str, str], given: object) -> dict[str, DType]:
    if not isinstance(given, dict) or given.keys() != variables.keys():
        raise Fault(f"the datatypes must be a dict with exactly {', '.join(variables)}, but are {given!r}")
    dtypes: dict[str, DType] = {}
    for parameter, variable in variables.items():
        dtype = given[parameter]
        if not isinstance(dtype, DType):
            raise ArgumentError(f"the datatype of {parameter} must be one of pl.DT_*, but is {dtype!r}")
        if dtypes.setdefault(variable, dtype) is not dtype:
            raise Fault(f"{variable} is given two types: {dtypes[variable]}, and {dtype} for {parameter}")
    return dtypes
