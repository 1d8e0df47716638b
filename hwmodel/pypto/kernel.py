"""Kernels, and what happens when one is launched."""

import copy
import inspect
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial, update_wrapper
from types import FunctionType, SimpleNamespace
from typing import Any

from hwmodel import session, vf
from hwmodel.check.checker import Checker
from hwmodel.findings import ArgumentError, Fault, KernelError, SyntaxFault, file_name, located
from hwmodel.launch import Launch
from hwmodel.machine.chip import KernelKind, Machine
from hwmodel.machine.gm import AddressSpace
from hwmodel.machine.sync import Stream
from hwmodel.progress import LaunchProgress
from hwmodel.pypto import runtime
from hwmodel.pypto.annotations import TensorType
from hwmodel.pypto.arguments import bind, is_tiling_class
from hwmodel.pypto.blame import at_callers_line, explained
from hwmodel.pypto.context import CURRENT, Context, LaunchState, kernel_line
from hwmodel.pypto.footprint import Footprint
from hwmodel.pypto.linker import Linker
from hwmodel.pypto.repeats import Repeats
from hwmodel.pypto.rewrite import RUNTIME
from hwmodel.pypto.sections import sides
from hwmodel.pypto.source import Source
from hwmodel.pypto.specialisation import Configuration, Specialisation
from hwmodel.trace.record import Record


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
    ) -> None:
        update_wrapper(self, function)
        self._source = Source(function)
        self._repeats = Repeats()
        self._annotations = annotations
        self._name = name or function.__name__
        self._auto_mutex = auto_mutex
        self._specialisation = specialisation
        self._pipeline = pipeline
        # The variants that the vendor would have compiled so far, under the names that programs read and clear.
        self._compiled_by_signature: dict[Hashable, KernelKind] = {}
        self._kernel_def_by_static_signature = self._compiled_by_signature
        for parameter in list(inspect.signature(function).parameters)[:-1]:
            if is_tiling_class(annotations.get(parameter)):
                raise Fault(f"{parameter} is tiling data, which must be the last parameter of {self._name}")

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Launch:
        return self[1](*arguments, **keywords)

    @at_callers_line
    def __getitem__(self, brackets: Any) -> Callable[..., Launch]:
        return partial(self._launch, self._specialisation.configure(brackets))

    @at_callers_line
    def _launch(self, configuration: Configuration, /, *arguments: Any, **keywords: Any) -> Launch:
        if CURRENT.get(None):
            raise Fault(f"a kernel cannot launch {self._name}: to have it inlined, leave out its @pl.jit")
        try:
            given = inspect.signature(self._source.function).bind(*arguments, **keywords)
        except TypeError as mismatch:
            raise ArgumentError(f"{self._name}: {mismatch}") from None
        given.apply_defaults()
        settings, linker = session.current(), Linker({"vf": vf, RUNTIME: runtime, **configuration.constants})
        inputs = {**given.arguments, "[brackets]": configuration}
        run = partial(self._simulate, configuration, given, linker, settings)
        return session.announce(self._repeats.launch(self._source, linker, inputs, settings, run))

    def _simulate(
        self,
        configuration: Configuration,
        given: inspect.BoundArguments,
        linker: Linker,
        settings: session.Settings,
        footprint: Footprint | None,
    ) -> Record:
        block_dim, constants = configuration
        shapes = self._constant_shapes(given)
        found = sides(self._source, linker, {name: _with_shape(*shape) for name, shape in shapes.items()})
        kind: KernelKind = "vector" if found == {"vector"} else "cube" if found == {"cube"} else "mixed"
        progress = LaunchProgress(self._name, block_dim)
        machine = Machine(settings, kind, block_dim, progress)
        state = LaunchState(
            machine, linker, self._auto_mutex, bool(found), Checker(machine) if settings.check else None
        )
        observer = footprint.beside(state.checker) if footprint else state.checker
        try:
            self._bind(given, machine)
            source = self._pipeline.prepare(self._source, linker) if self._pipeline else self._source
            self._compiled_by_signature[tuple(shapes.values()), tuple(constants.values())] = kind
            with nullcontext() if kind == "vector" else _one_blas_thread():
                machine.run(partial(_run_body, linker.link(source), given, state), observer)
        except (Fault, KernelError) as failure:
            error = located(failure, kernel_line()) if isinstance(failure, Fault) else failure
            if isinstance(failure, Fault):
                error.findings[0].lines.append(self._source.line)
        else:
            return machine.record(self._name)
        finally:
            progress.close()
        record = machine.record(self._name)
        record.findings += error.findings
        session.announce(record)
        raise error

    def _constant_shapes(self, given: inspect.BoundArguments) -> dict[str, tuple[int | None, ...]]:
        return {
            name: annotation.constant_shape(getattr(given.arguments[name], "shape", ()))
            for name, annotation in self._annotations.items()
            if isinstance(annotation, TensorType)
        }

    def _bind(self, given: inspect.BoundArguments, machine: Machine) -> None:
        gm, line = AddressSpace(), kernel_line()
        for name, value in given.arguments.items():
            warn = partial(machine.shared.warn, "invalid-argument", line=line, rule=name)
            given.arguments[name] = bind(name, self._annotations.get(name), value, gm, warn)


def _with_shape(*sizes: int | None) -> SimpleNamespace:
    """A tensor for folding conditions: asking it for a dynamic size fails."""
    known = {axis: size for axis, size in enumerate(sizes) if size is not None}
    return SimpleNamespace(shape=known | {axis - len(sizes): size for axis, size in known.items()})


def _run_body(function: FunctionType, given: inspect.BoundArguments, state: LaunchState, stream: Stream) -> None:
    CURRENT.set(Context(stream, state))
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


def _one_blas_thread() -> AbstractContextManager[Any]:
    """Tiles are small: waking further threads costs more than the product does."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
