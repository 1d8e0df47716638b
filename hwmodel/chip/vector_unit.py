"""The vector unit's part of a chip description. Times are in cycles; see docs/reference/vector-timing.md."""

from typing import Literal, NamedTuple, Self

from pydantic import NonNegativeInt, PositiveInt, model_validator

from hwmodel.chip.section import Section

Access = Literal["load", "store"]


class Call(Section):
    start: NonNegativeInt  # until the first dispatch
    drain: NonNegativeInt  # after the last instruction retires
    overlap: NonNegativeInt  # hidden behind the call before

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.overlap > self.start + self.drain:
            raise ValueError("overlap cannot exceed start + drain")
        return self


class FrontEnd(Section):
    width: PositiveInt  # instructions dispatched in a cycle
    scalar_width: PositiveInt = 1  # scalar ones, beside those
    to_access: NonNegativeInt  # from dispatch to the earliest issue of a load or store
    to_compute: NonNegativeInt
    loop_entry: NonNegativeInt  # idle before a loop's first pass
    loop_spacing: NonNegativeInt  # least time from the start of a loop of several passes to the start of the next


class Queues(Section):
    loads: PositiveInt  # entries
    shared: PositiveInt  # entries, for compute instructions and stores


class RegisterFile(Section):
    architectural: PositiveInt
    physical: PositiveInt

    @model_validator(mode="after")
    def _can_rename(self) -> Self:
        if self.physical <= self.architectural:
            raise ValueError("there must be more physical registers than architectural ones")
        return self


class Registers(Section):
    vector: RegisterFile
    mask: RegisterFile
    release: NonNegativeInt  # from the issue of a register's last reader until it is free
    stack: NonNegativeInt = 6144  # B of UB for spilled registers, past which the compiler refuses a function


class Delays(Section):
    """Least times from an issue to a dependent one."""

    least: PositiveInt
    load_to_store: PositiveInt


class SubUnit(NamedTuple):
    """A result reaches its reader min(the writer's `gives`, the reader's `takes`) cycles before the writer retires."""

    path: Literal["dual", "single", "load", "store"]  # every compute port, the first only, or UB
    gives: NonNegativeInt
    takes: NonNegativeInt


class Row(NamedTuple):
    sub_unit: str
    latency: PositiveInt  # from issue to retirement
    interval: PositiveInt  # for which the sub-unit is held


class Barrier(NamedTuple):
    waits_for: Access | Literal["both", "none"]
    holds: Access | Literal["both", "none"]
    latency: NonNegativeInt  # least time from its start to its end
    resume: NonNegativeInt  # from its end until held accesses issue
    gap: NonNegativeInt  # from its end until the next barrier starts


class Banks(Section):
    groups: PositiveInt
    per_group: PositiveInt
    accesses: PositiveInt  # that UB serves in a cycle, at most one of them a store


class Indexed(Section):
    """How gathers and scatters reach UB."""

    lane_groups: PositiveInt  # served one after another
    word: PositiveInt  # B
    columns: PositiveInt  # words side by side; each column serves one word in a cycle
    partial_write: PositiveInt  # to write part of a word


class VectorUnit(Section):
    call: Call
    front_end: FrontEnd
    queues: Queues
    registers: Registers
    ports: PositiveInt
    forwarding: Delays
    wide_steps: PositiveInt  # 32-bit instructions that stand for one on 64-bit integers
    banks: Banks
    indexed: Indexed
    barriers: dict[str, Barrier]
    sub_units: dict[str, SubUnit]
    instructions: dict[str, Row]  # a key lists forms, such as "vadd vsub/int vsts/onept/b16"

    @model_validator(mode="after")
    def _sub_units_exist(self) -> Self:
        for forms, row in self.instructions.items():
            if row.sub_unit not in self.sub_units:
                raise ValueError(f"'{forms}' runs on '{row.sub_unit}', which is not one of {', '.join(self.sub_units)}")
        return self
