"""Kernels, and what happens when one is launched."""

import copy
import inspect
from collections.abc import Callable, Hashable
from functools import partial, update_wrapper
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from hwmodel.base.findings import ArgumentError, Fault, Finding, Kind, SyntaxFault, file_name, located
from hwmodel.frontends.pypto import vf
from hwmodel.frontends.pypto.compiling import support
from hwmodel.frontends.pypto.compiling.blame import at_callers_line, explained
from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.rewrite import RUNTIME
from hwmodel.frontends.pypto.compiling.sections import Sides
from hwmodel.frontends.pypto.compiling.source import Source
from hwmodel.frontends.pypto.language import PYPTO
from hwmodel.frontends.pypto.portability import Reviewer
from hwmodel.frontends.pypto.running.context import CURRENT, Context, LaunchState, kernel_line
from hwmodel.frontends.pypto.types.annotations import TensorType
from hwmodel.frontends.pypto.types.arguments import bind, is_tiling_class
from hwmodel.frontends.pypto.types.specialisation import Configuration, Specialisation
from hwmodel.runtime import Grid, KernelKind, Launch, Stream, Tensors, launch


class Kernel:
    """Launch it as `kernel(...)`, `kernel[blocks](...)` or `kernel[stream, blocks](...)`. That returns the Launch."""

    def __init__(
        self,
        function: FunctionType,
        annotations: dict[str, Any],
        name: str | None,
        auto_mutex: bool,
        specialisation: Specialisation,
        pipeline: Any = None,
        sanitizer: bool = False,
    ) -> None:
        update_wrapper(self, function)
        self._source = Source(function)
        self._annotations = annotations
        self._name = name or function.__name__
        self._auto_mutex = auto_mutex
        self._specialisation = specialisation
        self._pipeline = pipeline
        self._sanitizer = sanitizer
        self._reviewer = Reviewer(self._source, annotations, auto_mutex, pipelined=pipeline is not None)
        # The variants that the vendor would have compiled so far, under the names that programs read and clear.
        self._compiled_by_signature: dict[Hashable, KernelKind] = {}
        self._identity = object()  # which outlives the kernel without keeping it
        self._kernel_def_by_static_signature = self._compiled_by_signature
        for parameter in list(inspect.signature(function).parameters)[:-1]:
            if is_tiling_class(annotations.get(parameter)):
                raise Fault(f"{parameter} is tiling data, which must be the last parameter of {self._name}")

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Launch:
        return self[1](*arguments, **keywords)

    @at_callers_line
    def __getitem__(self, brackets: Any) -> Callable[..., Launch]:
        configuration = self._specialisation.configure(brackets)
        return partial(self._launch, configuration, brackets[0] if isinstance(brackets, tuple) else None)

    @at_callers_line
    def _launch(self, configuration: Configuration, stream: object, /, *arguments: Any, **keywords: Any) -> Launch:
        if CURRENT.get(None):
            raise Fault(f"a kernel cannot launch {self._name}: to have it inlined, leave out its @pl.jit")
        try:
            given = inspect.signature(self._source.function).bind(*arguments, **keywords)
        except TypeError as mismatch:
            raise ArgumentError(f"{self._name}: {mismatch}") from None
        given.apply_defaults()
        block_dim, constants = configuration
        linker, shapes = Linker({"vf": vf, RUNTIME: support, **constants}), self._constant_shapes(given)
        sides = Sides(self._source, linker, self._annotations, given.arguments)
        found = sides.found
        kind: KernelKind = "vector" if found == {"vector"} else "cube" if found == {"cube"} else "mixed"
        findings = sides.findings
        try:
            tensors = self._bind(given, findings)
            findings += self._reviewer.findings(linker, shapes, constants)
            bodies = sides.link(
                self._pipeline.prepare(self._source, linker, findings) if self._pipeline else self._source
            )
        except Fault as fault:
            error = located(fault, kernel_line())
            error.findings[0].lines.append(self._source.line)
            raise error from None
        signature = tuple(shapes.values()), tuple(constants.values())
        self._compiled_by_signature[signature] = kind

        states: WeakKeyDictionary[Grid, LaunchState] = WeakKeyDictionary()  # a graph runs the launch many times

        def body(core: Stream) -> None:
            CURRENT.set(Context(core, states.setdefault(core.grid, LaunchState(linker, self._auto_mutex, bool(found)))))
            _run_body(bodies[core.is_cube], given)

        return launch(
            self._name,
            kind,
            block_dim,
            tensors,
            body,
            findings,
            language=PYPTO,
            stream=stream,
            check=self._sanitizer,
            code=(self._identity, signature),
        )

    def _constant_shapes(self, given: inspect.BoundArguments) -> dict[str, tuple[int | None, ...]]:
        return {
            name: annotation.constant_shape(getattr(given.arguments[name], "shape", ()))
            for name, annotation in self._annotations.items()
            if isinstance(annotation, TensorType)
        }

    def _bind(self, given: inspect.BoundArguments, findings: list[Finding]) -> Tensors:
        gm, line = Tensors(), kernel_line()

        def warn(message: str, kind: Kind = "invalid-argument") -> None:
            findings.append(Finding(kind, "warning", message, [line]))

        for name, value in given.arguments.items():
            given.arguments[name] = bind(name, self._annotations.get(name), value, gm, warn)
        return gm


def _run_body(function: FunctionType, given: inspect.BoundArguments) -> None:
    # Each core has its own tiling data and tensor strides.
    arguments, keywords = map(copy.copy, given.args), {name: copy.copy(value) for name, value in given.kwargs.items()}
    try:
        result = function(*arguments, **keywords)
    except Exception as error:
        if (explanation := explained(error)) is None:
            raise
        raise explanation from None
    if result is not None:
        code = function.__code__
        fault = SyntaxFault(f"the kernel {code.co_name} returns {result!r}, but results can only be stored to GM")
        raise located(fault, f"{file_name(code.co_filename)}:{code.co_firstlineno}")
