"""Launching a kernel."""

from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.language import ASCEND_C
from hwmodel.frontends.ascendc.running.commands import ON_CORE, ON_HOST
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.host import Host
from hwmodel.runtime import KernelKind, Stream, Tensors, launch

_KINDS: dict[tuple[int, int], KernelKind] = {(0, 1): "vector", (1, 0): "cube", (1, 2): "mixed"}
_MOST_BLOCKS = 65535


@ON_HOST
def argument(host: Host, name: str, address: int) -> None:
    if (found := host.memory.find(address)) and found.allocation and found.allocation not in host.arguments:
        found.allocation.name = name
        host.arguments.append(found.allocation)


@ON_HOST
def launch_kernel(host: Host, name: str, cubes: int, vectors: int, blocks: int, dynamic_bytes: int) -> None:
    """A kernel can reach every allocation, since its data may hold pointers."""
    arguments, host.arguments = host.arguments, []
    if (cubes, vectors) not in _KINDS:
        raise Fault(f"__mix__({cubes}, {vectors}) is not modelled")
    if not 1 <= blocks <= _MOST_BLOCKS:
        raise Fault(f"the number of blocks is {blocks}, but must be from 1 to {_MOST_BLOCKS}")
    tensors = Tensors()
    buffers = {
        each: tensors.place(each.name, each.tensor) for each in dict.fromkeys(arguments + host.memory.allocations)
    }
    del tensors.shapes[len(arguments) :]

    def body(stream: Stream) -> None:
        Core(host.child, host.memory, buffers, stream).run()

    launch(name, _KINDS[cubes, vectors], blocks, tensors, body, language=ASCEND_C)


@ON_CORE
def end(core: Core) -> None:
    core.has_ended = True
