"""Kernels, and what happens when one is launched."""

import inspect
import sys
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial, update_wrapper
from types import FunctionType
from typing import Any

from hwmodel import session, vf
from hwmodel.findings import Fault, Finding, KernelError, located
from hwmodel.launch import Launch
from hwmodel.machine.chip import KernelKind, Machine
from hwmodel.machine.gm import AddressSpace
from hwmodel.machine.sync import Stream
from hwmodel.progress import LaunchProgress
from hwmodel.pypto import runtime
from hwmodel.pypto.arguments import bind
from hwmodel.pypto.context import CURRENT, PACKAGE_DIRECTORY, Context, LaunchState, integer, kernel_line
from hwmodel.pypto.linker import Linker
from hwmodel.pypto.rewrite import RUNTIME
from hwmodel.pypto.sections import sides
from hwmodel.pypto.source import Source

MAX_BLOCKS = 65535


class Kernel:
    """Launch it as `kernel(...)`, `kernel[blocks](...)` or `kernel[stream, blocks](...)`. That returns the Launch."""

    def __init__(self, function: FunctionType, annotations: dict[str, Any], name: str | None, auto_mutex: bool) -> None:
        update_wrapper(self, function)
        self._source = Source(function)
        self._annotations = annotations
        self._name = name or function.__name__
        self._auto_mutex = auto_mutex

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Launch:
        return self._launch(1, *arguments, **keywords)

    def __getitem__(self, configuration: Any) -> Callable[..., Launch]:
        # Launches are synchronous, so they keep the order of every stream.
        is_pair = isinstance(configuration, tuple) and len(configuration) == 2
        return partial(self._launch, configuration[1] if is_pair else configuration)

    def _launch(self, block_dim: object, /, *arguments: Any, **keywords: Any) -> Launch:
        try:
            return self._run(integer("the number of blocks", block_dim, 1, MAX_BLOCKS), arguments, keywords)
        except Fault as fault:
            error = located(fault, kernel_line())
        except KernelError as raised:
            error = raised
        # The finding names the user's line; the frames that led to it are the model's own.
        raise error.with_traceback(None) from None

    def _run(self, block_dim: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Launch:
        settings, linker = session.current(), Linker({"vf": vf, RUNTIME: runtime})
        found = sides(self._source, linker)
        kind: KernelKind = "vector" if found == {"vector"} else "cube" if found == {"cube"} else "mixed"
        progress = LaunchProgress(self._name, block_dim)
        machine = Machine(settings, kind, block_dim, progress)
        state = LaunchState(machine, linker, self._auto_mutex, has_sections=bool(found))
        errors: list[Finding] = []
        try:
            values = self._bind(arguments, keywords, machine)
            with nullcontext() if kind == "vector" else _one_blas_thread():
                machine.run(partial(_run_body, linker.link(self._source), values, state))
        except (Fault, KernelError) as failure:
            error = located(failure, kernel_line()) if isinstance(failure, Fault) else failure
            if isinstance(failure, Fault):
                error.findings[0].lines.append(self._source.line)
            errors = error.findings
        finally:
            progress.close()
        record = machine.record(self._name)
        record.findings += errors
        launch = Launch(record)
        for listener in settings.listeners:
            listener(launch)
        if errors:
            raise error
        return launch

    def _bind(self, arguments: tuple[Any, ...], keywords: dict[str, Any], machine: Machine) -> inspect.BoundArguments:
        try:
            given = inspect.signature(self._source.function).bind(*arguments, **keywords)
        except TypeError as error:
            raise TypeError(f"{self._name}: {error}") from None
        given.apply_defaults()
        gm, line = AddressSpace(), kernel_line()
        for name, value in given.arguments.items():
            warn = partial(machine.shared.warn, "invalid-argument", line=line, rule=name)
            given.arguments[name] = bind(name, self._annotations.get(name), value, gm, warn)
        return given


def _run_body(function: FunctionType, values: inspect.BoundArguments, state: LaunchState, stream: Stream) -> None:
    CURRENT.set(Context(stream, state))
    try:
        function(*values.args, **values.kwargs)
    except Fault as fault:
        frames = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(sys.exc_info()[2])]
        path, number = [frame for frame in frames if not frame[0].startswith(PACKAGE_DIRECTORY)][-1]
        raise located(fault, f"{path}:{number}") from None


def _one_blas_thread() -> AbstractContextManager[Any]:
    """Tiles are small: waking further threads costs more than the product does."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
