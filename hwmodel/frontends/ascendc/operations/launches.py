"""Launching a kernel."""

from hwmodel.base.findings import Fault, located
from hwmodel.frontends.ascendc.language import ASCEND_C
from hwmodel.frontends.ascendc.running.commands import ON_CORE, ON_HOST
from hwmodel.frontends.ascendc.running.core import Core
from hwmodel.frontends.ascendc.running.host import Host
from hwmodel.runtime import KernelKind, Stream, Tensors, launch

_KINDS: dict[tuple[int, int], KernelKind] = {(0, 1): "vector", (1, 0): "cube", (1, 1): "mixed", (1, 2): "mixed"}
MOST_BLOCKS = 65535
_INFERRED = "The kernel states no core type. From the memories that its code names, it is run as {}."
_UNFUSED = (
    "The program asks for fusion of vector functions (--cce-simd-vf-fusion=true), which is not modelled: each is timed"
    " by itself, so the chip may be faster."
)


@ON_HOST
def argument(host: Host, name: str, address: int) -> None:
    if (found := host.memory.find(address)) and found.allocation and found.allocation not in host.arguments:
        found.allocation.name = name
        host.arguments.append(found.allocation)


@ON_HOST
def launch_kernel(
    host: Host,
    name: str,
    entry: int,
    cubes: int,
    vectors: int,
    is_inferred: bool,
    blocks: int,
    dynamic_bytes: int,
    auto_sync: bool,
    fusion: bool,
    released_bytes: int,
) -> None:
    """A kernel can reach every allocation, since its data may hold pointers."""
    arguments, findings, host.arguments, host.findings = host.arguments, host.findings, [], []
    if (cubes, vectors) not in _KINDS:
        raise Fault(f"__mix__({cubes}, {vectors}) is no ratio of this chip: it has (1, 2), (1, 1), (1, 0) and (0, 1)")
    if not 1 <= blocks <= MOST_BLOCKS:
        raise Fault(f"the number of blocks is {blocks}, but must be from 1 to {MOST_BLOCKS}")
    tensors = Tensors()
    buffers = {
        each: tensors.place(each.name, each.tensor) for each in dict.fromkeys(arguments + host.memory.allocations)
    }
    del tensors.shapes[len(arguments) :]

    notes = [_INFERRED.format("__mix__(1, 2)" if vectors else "__cube__")] * bool(is_inferred and cubes)
    notes += [_UNFUSED] * bool(fusion and vectors)

    def body(stream: Stream) -> None:
        if host.child.has_ended:
            raise located(Fault(f"a graph that replays an Ascend C kernel ({name}) is not modelled"), host.line)
        for note in notes if stream.block == 0 else ():
            stream.note(note)
        Core(host.child, host.memory, buffers, stream, auto_sync).run()

    kind = _KINDS[cubes, vectors]
    host.launch = launch(
        name,
        kind,
        blocks,
        tensors,
        body,
        findings,
        language=ASCEND_C,
        stream=host.stream,
        code=(host.child.executable, entry),
        sub_blocks=vectors,
        released_ub=released_bytes,
    )


@ON_CORE
def end(core: Core) -> None:
    core.has_ended = True
