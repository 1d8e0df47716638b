"""What the walk over a function finds, and what the rewritten function is to do about it."""

import ast
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hwmodel.base.dtypes import DType
from hwmodel.frontends.pypto.compiling.folding.known import UNKNOWN, Known
from hwmodel.frontends.pypto.compiling.source import Source

PLAIN = "plain"  # the decision that Python's own operator or call is right
INLINED = "inlined"  # the decision that a call may be of one of the user's functions
HOST = "host"  # the effect of Python that is not followed
STORE = "store"  # the effect of assigning to an element


class Variant(NamedTuple):
    """A function with what is known of its arguments. The vendor inlines each call, so each has its own."""

    source: Source
    arguments: tuple[tuple[str, Known], ...] = ()
    place: str | None = None  # "cube", "vector", "registers" inside a vector function, or None for both sides


class Call(NamedTuple):
    arguments: tuple[Known, ...] | None  # None if not even their number is known
    keywords: tuple[tuple[str, Known], ...] = ()
    callee: Known = UNKNOWN


class Read(NamedTuple):
    """Of an outer name. The vendor looks among those of the outermost caller first."""

    value: Any
    vendors_value: Any
    found_in: str = ""


class Note(NamedTuple):
    """A not-portable warning."""

    line: str
    message: str


@dataclass(frozen=True)
class Operation:
    """An operator on run-time scalars. Each operand goes through its casts, and C++ then computes in `c_type`."""

    name: str
    casts: tuple[tuple[DType, ...], tuple[DType, ...]]
    c_type: DType
    holds_sign: bool  # unsigned only through a loop's counter, so that -1 is held as -1


@dataclass(frozen=True)
class Conversion:
    """A value is brought into a type: an operator's exact result, or what is assigned to a declared variable."""

    dtype: DType
    what: str  # for the finding if it does not fit; empty if it may wrap


@dataclass(frozen=True)
class FieldTypes:
    dtypes: tuple[tuple[str, DType], ...]


@dataclass(frozen=True)
class WhileFacts:
    effects: frozenset[str]
    counters: tuple[tuple[str, int, int], ...]  # the signed integers that it carries, with their limits
    shared: frozenset[str]  # the names that other functions may assign


@dataclass(frozen=True)
class Label:
    """An operand gets its `dtype`, for an operation that depends on it."""

    dtype: DType


@dataclass
class Plan:
    # By node and role. A node without a decision gets the arithmetic for values of unknown type.
    decisions: dict[tuple[ast.AST, str], Hashable] = field(default_factory=dict)
    calls: dict[ast.AST, Call] = field(default_factory=dict)
    notes: dict[Note, None] = field(default_factory=dict)
    sections: set[str] = field(default_factory=set)
    effects: set[str] = field(default_factory=set)  # the names of operations, HOST and STORE
    outer_reads: dict[tuple[str, str], Read] = field(default_factory=dict)  # by name and line, with those of callees
    changed_arguments: set[str] = field(default_factory=set)
    result: Known = UNKNOWN

    def decide(self, node: ast.AST, decision: Hashable, role: str = "") -> None:
        """A node that is walked twice, as in a comprehension, keeps only a decision that suits both times."""
        if self.decisions.setdefault((node, role), decision) != decision:
            self.decisions[node, role] = None

    def copy(self) -> "Plan":
        return Plan(**{name: value.copy() if name != "result" else value for name, value in vars(self).items()})
