"""How far a launch's estimate can be trusted: as far as those of the published kernels that are like it."""

from functools import cache

from hwmodel.chip import chip_digest, load_chip
from hwmodel.timing.costs import SIMT
from hwmodel.trace.lanes import rows_where
from hwmodel.trace.record import Record, Trust
from hwmodel.trace.usage import busiest, pipe_usage

# As `benchmarks/accuracy.py calibrate --leave-out` prints them.
KNOWN = (Trust("bound by copies", 30, 0.25), Trust("bound by the cube", 13, 0.02), Trust("that are short", 15, 0.46))
_MEASURED_CHIPS = ("ascend950pr", "ascend950pr-28")
_SHORT = 30_000  # cycles, of which a cold start can take a quarter
_BOUND = 0.7  # of the span
_BOUND_BY = {"MTE2": "copies", "MTE3": "copies", "VECTOR": "the vector unit", "CUBE": "the cube"}
_MUCH_SIMT = 0.25  # of the cores' time


def trust(record: Record) -> Trust:
    like = likeness(record) if record.chip.digest in _measured_digests() else "on this chip"
    return next((each for each in KNOWN if each.like == like), Trust(like, 0, None))


def likeness(record: Record) -> str:
    """Words that follow "kernels"."""
    if _threads_work(record):
        return "whose SIMT threads do much of the work"
    limit = busiest(pipe_usage(record))
    if limit is None or record.cycles < _SHORT:
        return "that are short"
    if limit.busy_cycles < _BOUND * record.span:
        return "whose pipes take turns"
    return f"bound by {_BOUND_BY.get(limit.pipe, limit.pipe)}"


def _threads_work(record: Record) -> bool:
    events = record.events[rows_where(record, "detail", SIMT.__eq__)]
    return (events["end"] - events["start"]).sum() > _MUCH_SIMT * sum(run.end - run.start for run in record.blocks)


@cache
def _measured_digests() -> set[str]:
    return {chip_digest(load_chip(name)) for name in _MEASURED_CHIPS}
