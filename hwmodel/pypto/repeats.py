"""Benchmark loops launch one kernel on the same tensors again and again. Such repeats need not be simulated.

The model is deterministic, so the same launch on the same bytes writes the same bytes and has the same record. That
holds only for a kernel that reaches nothing but its arguments and constants; any other is always run.
"""

import ast
import copy
import dataclasses
import hashlib
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds

from hwmodel.chip import chip_digest
from hwmodel.dtypes import DType
from hwmodel.host.tensors import host_tensor
from hwmodel.pypto.context import kernel_line
from hwmodel.pypto.footprint import Footprint
from hwmodel.pypto.linker import BUILTINS, Linker
from hwmodel.pypto.source import Source, local_names
from hwmodel.session import Settings
from hwmodel.trace.record import Record

_PURE_BUILTINS = {
    "abs",
    "bool",
    "constexpr",
    "enumerate",
    "float",
    "int",
    "len",
    "list",
    "max",
    "min",
    "range",
    "tuple",
    "zip",
}
_PRINTING = {"printf", "dump_data", "pto_assert"}
# Remembering a launch costs a pass over its tensors. After this many events, that is too little to notice.
_LONG_LAUNCH = 100_000
_BYTES_PER_EVENT = 256
_MOST_OBJECTS = 10_000  # that are worth describing at every launch


class _Impure(Exception):
    """The kernel may have an effect, or an input, that its description does not cover."""


class _Outcome(NamedTuple):
    """Storages are known by their position."""

    before: dict[int, bytes]  # a digest of each that the launch may have depended on
    after: dict[int, np.ndarray]  # those that it changed
    written: dict[int, np.ndarray]  # the bits that it wrote, of those that are not among `before`
    record: Record

    def apply(self, storages: list[np.ndarray]) -> None:
        for position, content in self.after.items():
            storage, written = storages[position], self.written.get(position)
            storage[:] = content if written is None else content & written | storage & ~written


class Repeats:
    """Of one kernel. A short first launch is not remembered; the second is, so that a third can be spared.

    A long one is remembered afterwards, when it is too late to digest what it overwrote. So it must not have read that.
    """

    def __init__(self) -> None:
        self._description: object = None
        self._last: _Outcome | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Repeats, ()

    def launch(
        self,
        source: Source,
        linker: Linker,
        inputs: Mapping[str, Any],
        settings: Settings,
        run: Callable[[Footprint | None], Record],
    ) -> Record:
        """`inputs` are the arguments, and whatever else was chosen for the launch."""
        description, storages = _describe(source, linker, inputs, settings)
        if description is None or description != self._description:
            self._description, self._last = description, None
            footprint = None if description is None or settings.timing_only else Footprint()
            record = run(footprint)
            outcome = _from_footprint(footprint, storages, record) if footprint else None
        else:
            digest, last = cache(lambda position: _digest(storages[position])), self._last
            if last and all(digest(position) == before for position, before in last.before.items()):
                last.apply(storages)
                return _private_copy(last.record)
            before = {position: digest(position) for position in range(len(storages))}
            self._last = None
            record = run(None)
            after = {at: storage.copy() for at, storage in enumerate(storages) if _digest(storage) != before[at]}
            outcome = _Outcome(before, after, {}, record)
        if outcome is None or _describe(source, linker, inputs, settings)[0] != description:
            return record  # in the second case, it changed a list of the host's
        self._last = outcome
        return _private_copy(record)


def _from_footprint(footprint: Footprint, storages: list[np.ndarray], record: Record) -> _Outcome | None:
    events = len(record.events) + record.cut_events
    if events < _LONG_LAUNCH or events * _BYTES_PER_EVENT < footprint.size():
        return None
    if (masks := footprint.written_bits()) is None:
        return None
    positions = {byte_bounds(storage): position for position, storage in enumerate(storages)}
    position = {buffer: positions[byte_bounds(buffer.data)] for buffer in (*footprint.inputs, *masks)}
    return _Outcome(
        {position[buffer]: _digest(buffer.data) for buffer in footprint.inputs},
        {position[buffer]: buffer.data.copy() for buffer in masks},
        {position[buffer]: mask for buffer, mask in masks.items()},
        record,
    )


def _digest(storage: np.ndarray) -> bytes:
    return hashlib.sha256(storage.data).digest()


def _private_copy(record: Record) -> Record:
    """Users get at the findings, and may change them."""
    return dataclasses.replace(record, findings=copy.deepcopy(record.findings))


def _describe(
    source: Source, linker: Linker, inputs: Mapping[str, Any], settings: Settings
) -> tuple[object, list[np.ndarray]]:
    """Equal for launches that can differ only in the bytes of the storages. None if that cannot be told."""
    if settings.warm_l2:
        return None, []
    tensors = {name: host for name, value in inputs.items() if (host := host_tensor(value))}
    places = [
        (name, host.key, host.offset, host.shape, host.dtype_name, host.contiguous, host.storage.flags.writeable)
        for name, host in tensors.items()
    ]
    choices = (chip_digest(settings.chip), settings.chip.name, settings.timing_only, settings.check)
    limits, walk = (settings.max_steps, settings.max_events), _Walk(linker)
    try:
        others = walk.value({name: value for name, value in inputs.items() if name not in tensors})
        description = (kernel_line(), choices, limits, *places, others, walk.function(source))
    except _Impure:
        return None, []
    # Workspaces that the kernel never names can be far larger than what it works on.
    named = {node.id for node in ast.walk(source.tree) if isinstance(node, ast.Name)}
    return description, list({host.key: host.storage for name, host in tensors.items() if name in named}.values())


class _Walk:
    """Describes values by content, and functions with everything that they can reach."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._seen: dict[int, tuple[int, object]] = {}  # holding an object keeps its id from another

    def function(self, source: Source) -> object:
        function, body = source.function, [node for statement in source.tree.body for node in ast.walk(statement)]
        names, own = source.names(), set(local_names(source.tree))
        for node in body:
            name = getattr(node, "id", None) or getattr(node, "attr", None)
            is_builtin = isinstance(node, ast.Name) and name in BUILTINS and name not in own and name not in names
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Global | ast.Nonlocal) or name in _PRINTING:
                raise _Impure
            if is_builtin and name not in _PURE_BUILTINS:
                raise _Impure
        used = {node.id for node in body if isinstance(node, ast.Name)}
        reached = {name: value for name, value in names.items() if name in used}
        return function.__code__, self.value([reached, function.__defaults__, function.__kwdefaults__])

    def value(self, value: Any) -> object:
        if value is None or isinstance(value, int | float | str | range | np.number | np.bool_ | Enum | DType):
            return type(value), repr(value)
        if id(value) in self._seen:
            return "again", self._seen[id(value)][0]
        if len(self._seen) > _MOST_OBJECTS:
            raise _Impure
        self._seen[id(value)] = len(self._seen), value
        if isinstance(value, tuple | list):
            return type(value), *map(self.value, value)
        if isinstance(value, dict):
            return dict, *(self.value(part) for item in value.items() for part in item)
        source = self._linker.source_of(value) or getattr(value, "__dict__", {}).get("_source")
        if isinstance(source, Source):
            return self.function(source)
        origin = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        is_ours = str(origin).partition(".")[0] in ("hwmodel", "pypto_pro", "math")
        if is_ours and (callable(value) or isinstance(value, ModuleType)):
            if getattr(value, "__name__", "") in _PRINTING:
                raise _Impure
            return value
        if (is_ours or dataclasses.is_dataclass(type(value))) and hasattr(value, "__dict__"):
            return type(value), self.value(vars(value))
        raise _Impure
