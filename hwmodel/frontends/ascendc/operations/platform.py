"""What the host can ask about the chip, and how it hears of a call that failed."""

import struct
import sys

from hwmodel.base.findings import Fault
from hwmodel.frontends.ascendc.running.commands import ON_HOST
from hwmodel.frontends.ascendc.running.host import Host
from hwmodel.runtime import CLOCK, chip_in_force

_GM_BYTES = 128 << 30  # pypto's 950PR_958x.ini; the model itself has no such limit


@ON_HOST
def cube_cores(host: Host) -> int:
    return chip_in_force().ai_cores


@ON_HOST
def soc_name(host: Host) -> bytes:
    name = chip_in_force().name
    return (name.upper().replace("ASCEND", "Ascend") if name.startswith("ascend950") else f"Ascend950_{name}").encode()


@ON_HOST
def memory_size(host: Host, name: str) -> int:
    """The bytes that a kernel may use."""
    chip = chip_in_force()
    sizes = {key.upper(): buffer.size - buffer.reserved for key, buffer in chip.buffers.items()}
    sizes |= {"L2": chip.l2.size, "GM": _GM_BYTES}
    if name not in sizes:
        raise Fault(f"GetCoreMemSize knows no memory {name}")
    return sizes[name]


@ON_HOST
def memory_rate(host: Host, name: str) -> int:
    """One AI core's share, in bytes a cycle."""
    chip = chip_in_force()
    if name not in ("GM", "L2"):
        raise Fault(f"GetCoreMemBw takes only L2 and HBM, but is given {name}")
    return round((chip.gm if name == "GM" else chip.l2).bandwidth * 1000 / chip.clock / chip.ai_cores)


@ON_HOST
def free_memory(host: Host) -> int:
    return max(_GM_BYTES - sum(each.tensor.storage.size for each in host.memory.allocations), 0)


@ON_HOST
def device_time_us(host: Host) -> bytes:
    return struct.pack("d", CLOCK.now_us)


@ON_HOST
def call_failed(host: Host, function: str, code: int, reason: str) -> None:
    """Few programs look at what these calls return, so the user is told as well."""
    print(f"{host.line}: {function} returns the error {code}: {reason}", file=sys.stderr, flush=True)
