"""Counts the passes of a `while` loop, and stops it as soon as there is a proof that it never ends."""

import ast
import re
import sys
from collections.abc import Callable, Hashable
from types import FrameType
from typing import Any

from hwmodel.base.findings import Fault, endless
from hwmodel.frontends.pypto.compiling.folding.plan import HOST, STORE, Operation, Plan, WhileFacts
from hwmodel.frontends.pypto.compiling.operators import THREADS_LAUNCH
from hwmodel.frontends.pypto.compiling.ways_out import Bound, ways_out
from hwmodel.frontends.pypto.running.context import CURRENT, kernel_line
from hwmodel.frontends.pypto.running.undefined import plain
from hwmodel.frontends.pypto.types.elements import ElementReads
from hwmodel.frontends.pypto.types.structs import Struct, contents
from hwmodel.frontends.pypto.types.tiles import Tile, TileGroup
from hwmodel.runtime import SUSPECT_SHARE

_FIRST_PROBE = 32  # passes; each further probe comes after twice as many, and lasts for a quarter of them
_PERIODS_A_ROUND = 16  # between two looks at whether a poll is in vain
_CLOCKED = {HOST, "pl.get_cycle", "pl.get_spr", "pl.get_ctrl_spr", "pl.ssbuf_store"}
_ONLY_LOOK = ("pl.get", "pl.load", "pl.ssbuf_load", "pl.make_", "pl.TileType", "pl.range", "pl.const", "pl.struct")
_ONLY_WAIT = ("pl.system.bar_", "pl.system.sync_src", "pl.system.sync_dst", "pl.system.dcci", "pl.print", "print")
_REACH_OUT = re.compile(rf"{STORE}|pl\.(store|setval|move|insert|init_output|dump|simt|system\.(\w*cross|sync_all))")


class Watch:
    """One run of one loop on one core."""

    def __init__(self, loop: ast.While, facts: WhileFacts, plan: Plan) -> None:
        self._loop, self._facts, self._plan = loop, facts, plan
        self._context = context = CURRENT.get(None)
        limits = context.stream.grid if context else THREADS_LAUNCH.get(None)
        self._max_steps = limits.max_steps if limits else sys.maxsize
        self._limit = self._max_steps // SUSPECT_SHARE
        self._passes = self._saved_at = self._period = 0
        self._reads, self._line = ElementReads(), kernel_line()
        self._next_look = min(_FIRST_PROBE, self._limit + 1)
        self._saved: Hashable = None

    def __enter__(self) -> Callable[[], None]:
        return self._begin_pass

    def __exit__(self, *_: object) -> None:
        if self._period:
            self._stop_polling()

    def _begin_pass(self) -> None:
        """It costs the scalar unit what a pass of a counted loop does."""
        self._passes += 1
        if self._passes >= self._next_look:
            self._look(sys._getframe(1))
        if context := self._context:
            if context.recording is None:
                context.stream.loop_pass(self._line)
            else:
                context.recording.recorder.check_length()

    def _look(self, frame: FrameType) -> None:
        if self._passes > self._limit:
            raise endless(f"this `while` loop has made {self._limit:,} passes on one core")
        names = frame.f_locals
        state = self._state(frame.f_globals, names)
        if self._period:
            self._poll(state)
        elif self._passes >= 2 * self._saved_at:
            self._check_counters(frame.f_globals, names)
            self._saved, self._saved_at, self._reads = state, self._passes, self._count_reads()
        elif state is not None and state == self._saved:
            self._on_repeat(names)
        is_probing = self._saved is not None and self._passes < self._saved_at * 5 // 4
        pause = self._period * _PERIODS_A_ROUND or (1 if is_probing else max(2 * self._saved_at - self._passes, 1))
        self._next_look = min(self._passes + pause, self._limit + 1)

    def _count_reads(self) -> ElementReads:
        return ElementReads(self._context.parts.of(ElementReads) if self._context else {True: self._passes})

    def _state(self, outer: dict[str, Any], names: dict[str, Any]) -> Hashable:
        """All that decides the loop's end, apart from memory. None if there may be more."""
        ways = ways_out(self._loop)
        values = [names[name] for name in ways.steering if name in names]
        if any(name in self._facts.shared or not isinstance(outer.get(name), Hashable) for name in ways.steering):
            return None
        is_closed = ways.is_plain and all(isinstance(value, int | float) for value in values)
        is_closed = is_closed and all(
            name in names or isinstance(outer.get(name), int | float) for name in ways.steering
        )
        return _snapshot(values) if is_closed or not self._facts.effects & _CLOCKED else None

    def _on_repeat(self, names: dict[str, Any]) -> None:
        ways, period = ways_out(self._loop), self._passes - self._saved_at
        if ways.is_plain or self._count_reads() == self._reads:
            numbers = {name: plain(names[name]) for name in ways.steering if isinstance(names.get(name), int | float)}
            stay = " or ".join(f"{name} (which is {value})" for name, value in numbers.items())
            if period == 1:
                raise _never_ends(f"nothing in it changes {stay or 'the condition'}")
            raise _never_ends(
                f"it is back where it was {period} passes before" + f", with the same {stay}" * bool(stay)
            )
        if self._context and self._only_polls():
            self._period = period
            self._context.stream.set_polling(True)

    def _only_polls(self) -> bool:
        """Whether nothing that the loop does can change what it, or another core, reads."""
        effects = self._facts.effects
        if self._count_reads()[False] == self._reads[False]:
            return not any(map(_REACH_OUT.match, effects))
        return all(effect.startswith(_ONLY_LOOK + _ONLY_WAIT) for effect in effects)

    def _poll(self, state: Hashable) -> None:
        assert self._context
        if state != self._saved:
            self._stop_polling()
        elif self._context.stream.polls_in_vain():
            raise _never_ends("it waits for a value in memory to change, but no core is left that could write it")

    def _stop_polling(self) -> None:
        assert self._context
        self._period = 0
        self._context.stream.set_polling(False)

    def _check_counters(self, outer: dict[str, Any], names: dict[str, Any]) -> None:
        ways, reasons = ways_out(self._loop), []
        for guards in ways.exits:
            choices = (
                [self._holds(bound, outer, names) for bound in each] for guard in guards for each in ways.bounds(guard)
            )
            proof = next((choice for choice in choices if all(choice)), None)
            if proof is None:
                return
            reasons += proof
        if reasons:
            raise _never_ends(", and ".join(dict.fromkeys(reasons)))

    def _holds(self, bound: Bound, outer: dict[str, Any], names: dict[str, Any]) -> str:
        """Why the bound holds for good, or at least until long after the limit on passes. Nothing if it may not."""
        limits = {name: (low, high) for name, low, high in self._facts.counters}
        decision = self._plan.decisions.get((bound.test, ""))
        used = {getattr(node, "id", "") for part in (bound.test, *bound.steps) for node in ast.walk(part)}
        is_cast = isinstance(decision, Operation) and (any(decision.casts) or decision.c_type.lowest == 0)
        if bound.counter not in limits or used & self._facts.shared or not bound.steps:
            return ""
        try:
            limit, *steps = (
                eval(compile(ast.Expression(each), "", "eval"), outer, names) for each in (bound.limit, *bound.steps)
            )
        except NameError:  # in a branch that has not been taken
            return ""
        value, (low, high) = names.get(bound.counter, 0.0), limits[bound.counter]
        if not all(type(each) is int for each in (value, limit, *steps)):
            return ""
        reach = sum(map(abs, steps)) * self._max_steps
        if not low <= value - reach <= value + reach <= high or (is_cast and min(value, limit, *steps) < 0):
            return ""
        rises, falls = min(steps) >= 0, max(steps) <= 0
        is_past = {
            ast.NotEq: (rises and value > limit) or (falls and value < limit),
            ast.Lt: falls and value < limit,
            ast.LtE: falls and value <= limit,
            ast.Gt: rises and value > limit,
            ast.GtE: rises and value >= limit,
        }.get(bound.relation)
        moves = f"only {'grows' if rises else 'shrinks'}" if any(steps) else "stays so"
        return f"{bound.counter} is {value} and {moves}, so it never comes to {limit}" if is_past else ""


class _Identity:
    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self._value is other._value


def _never_ends(reason: str) -> Fault:
    return Fault(f"this loop never ends: {reason}", "deadlock")


def _snapshot(value: object) -> Hashable:
    if isinstance(value, int | float):
        return repr(plain(value))
    if isinstance(value, Struct):
        return _snapshot(contents(value))
    if isinstance(value, tuple | list):
        return tuple(map(_snapshot, value))
    if isinstance(value, TileGroup):
        return _snapshot(value.current())
    return (value.buffer, value.address, value.valid_shape) if isinstance(value, Tile) else _Identity(value)
