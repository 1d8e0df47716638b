"""An operator's tiling data, as GET_TILING_DATA reads it."""

from hwmodel.base.dtypes import UINT8
from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.operations.copies import load_bursts
from hwmodel.frontends.ascendc.operations.sync import barrier_all, order_pipes
from hwmodel.frontends.ascendc.running.commands import ON_CORE
from hwmodel.frontends.ascendc.running.core import Core, Pointer
from hwmodel.isa.instruction import Pipe
from hwmodel.isa.matrices import bursts, check_space
from hwmodel.isa.memory import Space
from hwmodel.isa.scalar import read_element

_OP = "GET_TILING_DATA"
_WORD_BYTES = 8
_STAGED_BYTES = 8 << 10  # at once, at the end of UB


@ON_CORE
def check_tiling(core: Core, address: int, struct: str, size: int) -> None:
    if not address:
        raise Fault(f"the tiling data is null, but must hold a {struct} of {size} B")
    buffer, start = Pointer.from_wire(core, address)
    check_space("the tiling data", bursts(buffer, start, UINT8, 1, 1, 1), Space.GM)
    if not 0 <= start <= buffer.size - size:
        held = f"{buffer.name} holds {max(buffer.size - start, 0)} B" + f" from byte {start} on" * bool(start)
        advice = "give it every field, with the padding that np.dtype(fields, align=True) makes"
        raise Fault(f"the tiling data is too short: {struct} needs {size} B, but {held}; {advice}", "out-of-bounds")


@ON_CORE
def read_tiling(core: Core, source: Pointer, size: int, is_staged: bool) -> bytes:
    """Word by word. A vector core first copies it to UB, if `is_staged`."""
    if not is_staged or core.stream.is_cube:
        content = _words(core, source, size)
    else:
        stage = Pointer(core.stream.buffer(Space.UB), core.stream.figures(Space.UB).size - _STAGED_BYTES)
        content = b""
        for done in range(0, size, _STAGED_BYTES):
            length = min(size - done, _STAGED_BYTES)
            load_bursts(core, _OP, stage, Pointer(source.buffer, source.address + done), UINT8, 1, length, 0, 0)
            order_pipes(core, Pipe.MTE2, Pipe.SCALAR, _OP)
            content += _words(core, stage, length)
    if is_staged:
        barrier_all(core)
    return content


def _words(core: Core, source: Pointer, size: int) -> bytes:
    for done in range(0, size, _WORD_BYTES):
        length = min(size - done, _WORD_BYTES)
        core.issue(read_element(_OP, bursts(source.buffer, source.address + done, UINT8, 1, length, length)))
    return core.stream.read(bursts(*source, UINT8, 1, size, size), core.line)[0].tobytes()
