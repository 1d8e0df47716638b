"""Says which vector functions of a launch spill registers."""

from hwmodel.base.findings import short
from hwmodel.chip import Chip
from hwmodel.timing.costs import SPILLS
from hwmodel.trace.lanes import rows_where
from hwmodel.trace.record import Record


def spill_notes(record: Record, chip: Chip) -> list[str]:
    calls = record.events[rows_where(record, "detail", lambda detail: detail.startswith(SPILLS))]
    names, registers = record.names, chip.vector.registers
    return [
        f"{names[op]} at {short(names[line])} {names[detail]} to UB, which costs loads, stores and barriers. Keep"
        f" at most {registers.vector.architectural} vector and {registers.mask.architectural} mask registers live."
        for op, line, detail in dict.fromkeys(calls[["op", "line", "detail"]].tolist())
    ]
