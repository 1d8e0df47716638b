"""A whole launch, with the options in force."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from typing import Any

from hwmodel import session
from hwmodel.check.checker import Checker
from hwmodel.findings import Finding, KernelError
from hwmodel.host.queue import submit
from hwmodel.launch import Launch
from hwmodel.machine.chip import KernelKind, Machine
from hwmodel.machine.gm import AddressSpace
from hwmodel.machine.sync import Stream
from hwmodel.progress import LaunchProgress

Prepare = Callable[[Machine, Checker | None], Callable[[Stream], None]]


def launch(
    name: str,
    kind: KernelKind,
    blocks: int,
    tensors: AddressSpace,
    prepare: Prepare,
    findings: Sequence[Finding] = (),
    *,
    stream: object = None,
    check: bool = False,
) -> Launch:
    """`findings` are those that are known before the cores start. With `check`, the checker is always on."""
    return submit(kind, blocks, partial(_run, name, kind, tensors, prepare, findings, check), stream)


def _run(
    name: str,
    kind: KernelKind,
    tensors: AddressSpace,
    prepare: Prepare,
    findings: Sequence[Finding],
    check: bool,
    blocks: int,
) -> Launch:
    settings, progress = session.current(), LaunchProgress(name, blocks)
    machine = Machine(settings, kind, blocks, tensors.buffers, progress)
    checker = Checker(machine) if settings.check or check else None
    for number, each in enumerate(findings):
        machine.shared.warn(each.kind, each.message, each.lines[0], str(number), each.lines[1:], each.severity)
    error = None
    try:
        with nullcontext() if kind == "vector" else _one_blas_thread():
            machine.run(prepare(machine, checker), checker)
    except KernelError as failure:
        error = failure
    finally:
        progress.close()
        if settings.warm_l2:
            settings.warm_l2.end_launch()
        if machine.shared.skipped:
            machine.shared.skipped.end_launch()
        for buffer in tensors.buffers:
            buffer.accesses = None
            if buffer.allocation and (settings.timing_only or not checker):
                buffer.allocation.written = None  # nothing has followed this launch's writes
    record = machine.record(name)
    record.shapes = tensors.shapes
    if error is None:
        return session.announce(record)
    record.findings += error.findings
    session.announce(record)
    raise error


def _one_blas_thread() -> AbstractContextManager[Any]:
    """Tiles are small: waking further threads costs more than the product does."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
