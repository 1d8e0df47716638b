"""Functions that run on the vector unit, and those that are stages of the automatic pipeline."""

from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from hwmodel.base.findings import Fault
from hwmodel.frontends.pypto.operations.simt import SIMT, SimtFunction
from hwmodel.frontends.pypto.operations.vector_function import VectorFunction
from hwmodel.frontends.pypto.pipeline import PIPELINE
from hwmodel.frontends.pypto.running.registry import PL

for namespace in (SIMT, PIPELINE):
    module = ModuleType(namespace.name)
    namespace.publish(vars(module))
    PL.add(namespace.name.removeprefix("pl."), module)


@PL.export
def vector_function(function: FunctionType | None = None, *, mode: str = "simd", max_threads: int | None = None) -> Any:
    """A function of registers, or with `mode="simt"` of threads."""
    if mode not in ("simd", "simt"):
        raise Fault(f'the mode of a vector function is "simd" or "simt", not {mode!r}')
    if mode == "simd" and max_threads is not None:
        raise Fault('max_threads applies only to a vector function with mode="simt"')
    decorate: Any = VectorFunction if mode == "simd" else partial(SimtFunction, max_threads=max_threads)
    return decorate if function is None else decorate(function)
