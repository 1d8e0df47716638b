"""What the checker has learnt of an instruction that a loop issues again and again."""

from hwmodel.check.accesses import USUAL_SEARCH, Access, Use
from hwmodel.check.order import Order
from hwmodel.check.vector.calls import Verdict
from hwmodel.isa.memory import Extent
from hwmodel.machine.tasks import Job


class Habit:
    """It touches the same bytes on the chip each time, so what it can conflict with there is looked up only once."""

    __slots__ = ("on_chip", "in_gm", "settled_waits", "defined_at", "verdict")

    def __init__(self) -> None:
        self.on_chip: list[Access] = []
        self.in_gm: list[tuple[Extent, Use]] = []
        self.settled_waits: set[str] = set()  # which are known to be needed, or are not judged
        self.defined_at = -1  # the count of `UndefinedData.incidents` when all its bytes were last seen to be defined
        self.verdict: Verdict | None = None  # of a vector function

    def add(self, extent: Extent, use: Use, access: Access | None) -> None:
        if not extent.buffer.on_chip:
            self.in_gm.append((extent, use))
        elif access:
            self.on_chip.append(access)

    def is_kept(self, job: Job, order: Order, overtaken_from: int) -> bool:
        """Whether flags and locks alone order all its conflicts on the chip, so that there is nothing to report."""
        for _, name in job.waits:
            if name not in self.settled_waits:
                return False
        done, agents, own = order.clock.item, order.agents, order.agent
        for access in self.on_chip:
            if not 0 < len(access.conflicts) <= USUAL_SEARCH:  # it has been archived or dropped, or may have to be
                return False
            for earlier in access.conflicts:
                if done(agents + earlier.agent) <= earlier.row and (
                    earlier.agent != own or earlier.row >= overtaken_from
                ):
                    return False
        return True
