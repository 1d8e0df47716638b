"""Enums that the vendor still exports, though each of their members has become an operation of its own."""

from enum import Enum, auto

from hwmodel.frontends.pypto.running.registry import PL


@PL.export
class CompareMode(Enum):
    EQ = auto()
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()


@PL.export
class ReduceMode(Enum):
    SUM = auto()
    MAX = auto()
    MIN = auto()
