"""`pl.simt`: functions that a vector core runs as a block of scalar threads."""

import contextvars
import inspect
import itertools
import math
from collections.abc import Callable
from functools import partial, update_wrapper
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from hwmodel.base.dtypes import DType
from hwmodel.base.findings import Fault
from hwmodel.base.layout import Format
from hwmodel.frontends.pypto.compiling.blame import explained
from hwmodel.frontends.pypto.compiling.folding.plan import Variant
from hwmodel.frontends.pypto.compiling.linker import Linker
from hwmodel.frontends.pypto.compiling.loops import counts
from hwmodel.frontends.pypto.compiling.operators import THREADS_LAUNCH
from hwmodel.frontends.pypto.compiling.source import Source
from hwmodel.frontends.pypto.running.context import current, integer, issue, kernel_line, warn
from hwmodel.frontends.pypto.running.registry import PACKAGE, PL, Namespace
from hwmodel.frontends.pypto.types.annotations import TensorType
from hwmodel.frontends.pypto.types.scalars import converted, is_scalar, narrowed
from hwmodel.frontends.pypto.types.tensors import NULL, Tensor
from hwmodel.frontends.pypto.types.tiles import MemorySpace, Tile, tile_in
from hwmodel.isa.memory import Space
from hwmodel.isa.simt import UNCOMPUTED, WARP_SIZE, Accesses, Array, ThreadBlock
from hwmodel.runtime import Stream

SIMT = Namespace("pl.simt")
_MAX_THREADS = 2048
_SCALAR_NAMES = ("simt", "min", "max", "const", "constexpr", "astype")


class Dim3(NamedTuple):
    x: int
    y: int = 1
    z: int = 1


class _Block(NamedTuple):
    shape: Dim3
    place: Dim3
    grid: Dim3
    linker: Linker
    accesses: Accesses


_THREAD: contextvars.ContextVar[tuple[_Block, Dim3]] = contextvars.ContextVar("thread")


class _ScalarLanguage:
    """What `pl` means to a thread."""

    range = staticmethod(counts)

    def __getattr__(self, name: str) -> Any:
        if name not in PL.members or not (name in _SCALAR_NAMES or name.startswith("DT_")):
            raise Fault(f"pl.{name} cannot be used in a SIMT function, which has only scalars, loops and subscripts")
        return PL.members[name]


class _ThreadLinker(Linker):
    def link(self, source: Source | Variant) -> FunctionType:
        linked = super().link(source)
        for name, value in linked.__globals__.items():
            if isinstance(value, ModuleType) and value.__name__ == f"{PACKAGE}.pl":
                linked.__globals__[name] = _ScalarLanguage()
        return linked


class SimtFunction:
    """With `max_threads` it is launched, as `f[threads](...)`. Without, it is a helper that threads call."""

    def __init__(self, function: FunctionType, max_threads: int | None) -> None:
        if not isinstance(function, FunctionType):
            raise Fault(f"a SIMT function must be a plain function, but is {function!r}")
        update_wrapper(self, function)
        self._name = function.__name__
        self._source = Source(function)
        self._parameters = inspect.signature(function).parameters
        self._max_threads = None if max_threads is None else integer("max_threads", max_threads, 1, _MAX_THREADS)

    def __call__(self, *arguments: Any) -> Any:
        if self._max_threads is not None:
            raise Fault(f"{self._name} has max_threads, so launch it from a kernel: {self._name}[threads](...)")
        return _this_thread(self._name)[0].linker.link(self._source)(*self._bind(arguments))

    def __getitem__(self, threads: Any) -> Callable[..., None]:
        return partial(self._launch, threads)

    def _launch(self, threads: Any, *arguments: Any) -> None:
        if _THREAD.get(None):
            raise Fault(f"a thread cannot launch {self._name}: only a kernel can")
        context, shape = current(), self._block_shape(threads)
        state, core = context.launch, context.stream
        _check_cache(core)
        linker = state.parts.setdefault(_ThreadLinker, _ThreadLinker(state.linker.supplied))
        accesses = Accesses(kernel_line, core.is_uncomputed if core.grid.timing_only else None, core.grid.max_steps)
        block = _Block(shape, Dim3(core.block, 0, 0), Dim3(core.grid.blocks), linker, accesses)
        body = partial(linker.link(self._source), *self._bind(tuple(_capture(each, accesses) for each in arguments)))
        places = itertools.product(*map(range, reversed(shape)))
        runs = [partial(_run_thread, body, block, Dim3(x, y, z)) for z, y, x in places]
        instruction = ThreadBlock(self._name, runs, accesses)
        if core.grid.timing_only:
            instruction.execute()  # for its cost: the pipe will not execute it
        issue(instruction, arguments)

    def _block_shape(self, threads: Any) -> Dim3:
        if self._max_threads is None:
            raise Fault(f"{self._name} is a helper: give it max_threads= to launch it")
        sizes = threads if isinstance(threads, tuple) else (threads,)
        if not 1 <= len(sizes) <= 3:
            raise Fault(f"threads must have one to three dimensions, but is {threads}")
        shape = Dim3(*(integer("a dimension of threads", size, 1) for size in sizes))
        if math.prod(shape) > self._max_threads:
            raise Fault(
                f"{math.prod(shape)} threads are launched, but {self._name} has max_threads={self._max_threads}"
            )
        return shape

    def _bind(self, arguments: tuple[Any, ...]) -> list[Any]:
        if len(arguments) != len(self._parameters):
            raise Fault(f"{self._name} takes {len(self._parameters)} arguments, but is given {len(arguments)}")
        return list(map(_as_annotated, self._parameters.values(), arguments))


def _check_cache(core: Stream) -> None:
    """The threads' data cache is the part of UB above the tiles."""
    limits = core.figures(Space.UB)
    room, end = limits.size - limits.reserved - core.thread_cache, core.declared_end(Space.UB)
    if end > room:
        need = f"threads need {core.thread_cache} B of UB as their cache, so tiles must end by byte {room}"
        warn("capacity", f"{need}, but they reach to {end}.\n  Fix: free {end - room} B.")


def _capture(value: Any, accesses: Accesses) -> Any:
    """A launch's argument as it is at issue."""
    if is_scalar(value):
        return narrowed(value)
    if isinstance(value, Tensor) and value.buffer is NULL:
        raise Fault(f"a SIMT function is given {value}, but the launch passed None for it")
    if isinstance(value, Tensor):
        layout, valid_shape, strides = value.layout, value.shape, value.strides
    elif isinstance(value, Tile):
        layout, valid_shape = tile_in("a SIMT function's tile", value, MemorySpace.Vec).type.layout, value.valid_shape
        strides = (value.type.shape[1], 1)
    else:
        raise Fault(f"a SIMT function takes scalars, tensors and tiles, but is given {value!r}")
    if layout is not Format.ND or value.dtype.bits < 8:
        raise Fault(
            f"a SIMT function needs the ND layout and elements of whole bytes, but is given {value} in {layout}"
        )
    return Array(repr(value), value.buffer, value.address, value.dtype, value.shape, valid_shape, strides, accesses)


def _as_annotated(parameter: inspect.Parameter, value: Any) -> Any:
    wanted = parameter.annotation
    if isinstance(wanted, DType) and not isinstance(value, Array):
        return value if value is UNCOMPUTED else converted(value, wanted)
    fits = isinstance(value, Array) and isinstance(wanted, TensorType) and wanted.dtype is value.dtype
    if isinstance(wanted, DType | TensorType) and not (fits and parameter.annotation.admits(value.shape)):
        raise Fault(f"{parameter.name} is given {getattr(value, 'name', value)}, which its annotation does not allow")
    return value


def _run_thread(body: Callable[[], object], block: _Block, index: Dim3) -> None:
    variables = contextvars.Context()  # without a core, so that a thread can issue nothing
    variables.run(THREADS_LAUNCH.set, block.accesses)
    variables.run(_THREAD.set, (block, index))
    try:
        result = variables.run(body)
    except Fault as fault:
        of_thread = Fault(f"thread {tuple(index)}: {fault}", fault.kind).with_fixes(*fault.fixes)
        raise explained(of_thread.with_traceback(fault.__traceback__)) or of_thread from None
    if result is not None:
        raise Fault("a launched SIMT function returns a value, but results can only be stored")


def _this_thread(what: str) -> tuple[_Block, Dim3]:
    if thread := _THREAD.get(None):
        return thread
    raise Fault(f"{what} works only inside a SIMT function")


@SIMT.export
def function(fn: FunctionType | None = None, *, max_threads: int | None = None) -> Any:
    return SimtFunction(fn, max_threads) if fn else partial(SimtFunction, max_threads=max_threads)


@SIMT.instruction("VECTOR", "simt")
def launch(callee: SimtFunction, *, threads: int | tuple[int, ...], args: tuple[Any, ...]) -> None:
    """Run `callee(*args)` once for each thread of a block of up to three dimensions."""
    if not isinstance(callee, SimtFunction) or not isinstance(args, tuple):
        raise Fault("pl.simt.launch takes a @pl.simt.function and a tuple of arguments, such as args=(out,)")
    callee[threads](*args)


@SIMT.export
def thread_idx() -> Dim3:
    return _this_thread("pl.simt.thread_idx")[1]


@SIMT.export
def linear_thread_idx() -> int:
    block, thread = _this_thread("pl.simt.linear_thread_idx")
    return thread.x + block.shape.x * (thread.y + block.shape.y * thread.z)


@SIMT.export
def block_dim() -> Dim3:
    return _this_thread("pl.simt.block_dim")[0].shape


@SIMT.export
def block_idx() -> Dim3:
    return _this_thread("pl.simt.block_idx")[0].place


@SIMT.export
def grid_dim() -> Dim3:
    return _this_thread("pl.simt.grid_dim")[0].grid


@SIMT.export
def warp_size() -> int:
    _this_thread("pl.simt.warp_size")
    return WARP_SIZE
