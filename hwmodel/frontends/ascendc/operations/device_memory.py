"""The host's allocations and copies."""

import numpy as np

from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import ON_HOST
from hwmodel.frontends.ascendc.running.host import Host
from hwmodel.frontends.ascendc.running.memory import Allocation
from hwmodel.isa.memory import Space


@ON_HOST
def window(host: Host, space: Space, address: int) -> None:
    host.memory.add_window(space, address)


@ON_HOST
def allocate(host: Host, size: int) -> int:
    allocation = host.memory.allocate(size)
    return allocation.address if allocation else 0


@ON_HOST
def free(host: Host, address: int) -> bool:
    return host.memory.free(address)


@ON_HOST
def copy_to_device(host: Host, address: int) -> None:
    _write(host, address, np.frombuffer(host.child.data, np.uint8))


@ON_HOST
def copy_to_host(host: Host, address: int, size: int) -> bytes:
    return _read(host, address, size).tobytes()


@ON_HOST
def copy_on_device(host: Host, target: int, source: int, size: int) -> None:
    _write(host, target, _read(host, source, size))


@ON_HOST
def fill_on_device(host: Host, address: int, byte: int, size: int) -> None:
    _span(host, address, size)
    _write(host, address, np.broadcast_to(np.uint8(byte), size))


def _read(host: Host, address: int, size: int) -> np.ndarray:
    allocation, start = _span(host, address, size)
    return allocation.tensor.storage[start : start + size]


def _write(host: Host, address: int, content: np.ndarray) -> None:
    allocation, start = _span(host, address, len(content))
    allocation.tensor.storage[start : start + len(content)] = content
    allocation.note_written(start, start + len(content))


def _span(host: Host, address: int, size: int) -> tuple[Allocation, int]:
    _, start, allocation = host.memory.target(address)
    room = allocation.tensor.storage.size if allocation else 0
    if allocation is None or size < 0 or not 0 <= start <= room - size:
        raise Fault(f"this reaches bytes {start} to {start + size} of an allocation of {room} B", "out-of-bounds")
    return allocation, start
