"""Functions that run on the vector unit."""

from types import FunctionType

from hwmodel.pypto.registry import PL
from hwmodel.pypto.vector_function import VectorFunction


@PL.export
def vector_function(function: FunctionType) -> VectorFunction:
    return VectorFunction(function)
