"""How far each stage of a loop trails, and which cross-core flags keep its buffers safe.

A task is one iteration of the loop, counted across the loops around it. Task n uses slot n % slots of a group.
"""

from itertools import count, product
from typing import NamedTuple

from hwmodel.frontends.pypto.pipeline.survey import Stage, refusal
from hwmodel.frontends.pypto.pipeline.values import Declaration
from hwmodel.isa.instruction import Pipe
from hwmodel.runtime import chip_in_force


class End(NamedTuple):
    stage: int
    pipe: Pipe


class Flag(NamedTuple):
    """Task n waits at `waiter` until task n - lag has passed `setter`. It uses ids[n % len(ids)]."""

    setter: End
    waiter: End
    lag: int
    ids: tuple[int, ...]


class Plan(NamedTuple):
    on_cube: list[bool]  # by stage
    delays: list[int]
    flags: list[Flag]


class _Use(NamedTuple):
    """The first stage that touches a group fills it, and the last one is done with it."""

    fills: list[End]
    empties: list[End]


def plan(stages: list[Stage], preload: int, declarations: list[Declaration]) -> Plan:
    # The two sides start one beat apart. Each further stage of a side follows `preload` beats after the one before.
    delays = [index % 2 + index // 2 * preload if preload else 0 for index in range(len(stages))]
    uses = {group: use for group in declarations if (use := _use(group, stages))}
    flags = []
    for group, (fills, empties) in uses.items():
        if group.fwd_ids:
            flags += [Flag(fills[-1], end, 0, group.fwd_ids) for end in empties]
        if group.bwd_ids:
            flags += [Flag(*ends, group.slots, group.bwd_ids) for ends in product(empties, fills)]
    for old, new in product(uses, uses):
        if old is not new and (old.crosses or new.crosses) and old.overlaps(new):
            flags += _reuse_flags(old, new, uses, stages, delays)
    return Plan([stage.side == "cube" for stage in stages], delays, _with_ids(flags, declarations, stages[0].line))


def _use(group: Declaration, stages: list[Stage]) -> _Use | None:
    touches = [
        (End(index, access.pipe), access.writes)
        for index, stage in enumerate(stages)
        for access in stage.accesses
        if access.tiles is group
    ]
    users = sorted({end.stage for end, _ in touches})
    if not users:
        return None
    if group.crosses and sorted(stages[user].side for user in users) != ["cube", "vector"]:
        names = ", ".join(stages[user].name for user in users)
        rule = "so one cube stage and one vector stage must use it"
        raise refusal(f"{group.name} has cross-core ids, {rule}, but it is used by {names}", group.line)
    fills = [end for end, writes in touches if writes and end.stage == users[0]]
    if group.crosses and not fills:
        raise refusal(f"{stages[users[0]].name} is the first stage to use {group.name}, so it must fill it", group.line)
    return _Use(list(dict.fromkeys(fills)), list(dict.fromkeys(end for end, _ in touches if end.stage == users[-1])))


def _reuse_flags(
    old: Declaration, new: Declaration, uses: dict[Declaration, _Use], stages: list[Stage], delays: list[int]
) -> list[Flag]:
    """Filling a slot of `new` waits for the readers of what `old` last put at that address."""
    sharing = f"{old.name} and {new.name} share addresses"
    if old.slots != new.slots or old.mutex_ids != new.mutex_ids:
        raise refusal(f"{sharing}, so they must have the same depth and the same mutex_ids", new.line)
    if not uses[old].fills:
        return []
    flags, filler = [], uses[old].fills[0].stage
    for reader, writer in product(uses[old].empties, uses[new].fills):
        if stages[reader.stage].side == stages[writer.stage].side:
            continue  # their mutexes order them
        beats_ahead = delays[filler] - delays[writer.stage] + (filler >= writer.stage)
        lag = -(-beats_ahead // old.slots) * old.slots
        if lag < 0 or (lag == 0 and reader.stage > writer.stage):
            clash = f"{stages[writer.stage].name} would overwrite data before {stages[reader.stage].name} has read it"
            raise refusal(f"{sharing}, and {clash}: lower preload, or give each its own addresses", new.line)
        if lag:  # within one task, the chain of stages orders them
            borrowed = new.bwd_ids if lag == new.slots and not old.crosses else ()
            flags.append(Flag(reader, writer, lag, borrowed or (-1,) * old.slots))
    return flags


def _with_ids(flags: list[Flag], declarations: list[Declaration], line: str) -> list[Flag]:
    """Flags that the user gave no ids get unused ones: one for each slot, or if those run short, one in all."""
    ids = range(chip_in_force().sync.cross_core_ids)
    free = [id for id in ids if all(id not in group.fwd_ids + group.bwd_ids for group in declarations)]
    wanted = [len(flag.ids) for flag in flags if flag.ids[0] < 0]
    if len(wanted) > len(free):
        raise refusal(f"shared addresses need {len(wanted)} more cross-core ids, but only {len(free)} are free", line)
    taken = count()
    return [
        flag._replace(ids=tuple(free[next(taken)] for _ in (flag.ids if sum(wanted) <= len(free) else [0])))
        if flag.ids[0] < 0
        else flag
        for flag in flags
    ]
