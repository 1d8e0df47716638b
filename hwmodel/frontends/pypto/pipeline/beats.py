"""One core's progress through a skewed loop. In beat n, a stage with delay d works on task n - d."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

from hwmodel.frontends.pypto.compiling.loops import loop
from hwmodel.frontends.pypto.operations.system.cross_core import set_cross_core, wait_cross_core
from hwmodel.frontends.pypto.operations.system.local import PipeType
from hwmodel.frontends.pypto.pipeline.plan import End, Plan
from hwmodel.frontends.pypto.running.context import current
from hwmodel.frontends.pypto.types.structs import Struct


class Beats:
    def __init__(self, plan: Plan) -> None:
        """The first tasks find their slots empty, so the flags that would say so are set now."""
        self._plan = plan
        self._on_cube = current().stream.is_cube
        self._beat = -1
        self._tasks = 0
        self._saved: dict[tuple[int, int], list[Any]] = {}  # by task and stage
        self._structs: dict[int, tuple[Struct, Struct]] = {}
        for flag in plan.flags:
            for task in range(flag.lag):
                self._signal(set_cross_core, flag.setter, flag.ids, task)

    def begin_task(self) -> None:
        self._beat += 1
        self._tasks += 1
        self._structs = {}

    def save(self, stage: int, *values: Any) -> None:
        self._saved[self._beat, stage] = [self._copy(each) if isinstance(each, Struct) else each for each in values]

    def _copy(self, struct: Struct) -> Struct:
        """The stages of one task share one copy. The original is kept so that its id stays its own."""
        return self._structs.setdefault(id(struct), (struct, copy.copy(struct)))[1]

    def saved(self, stage: int, position: int) -> Any:
        return self._saved[self._task_of(stage), stage][position]

    def enter(self, stage: int) -> bool:
        """Whether the stage has a task in this beat. If so, its pipes wait for their slots."""
        if not 0 <= self._task_of(stage) < self._tasks:
            return False
        for flag in self._plan.flags:
            if flag.waiter.stage == stage:
                self._signal(wait_cross_core, flag.waiter, flag.ids, self._task_of(stage))
        return True

    def leave(self, stage: int) -> None:
        self._saved.pop((self._task_of(stage), stage), None)
        for flag in self._plan.flags:
            if flag.setter.stage == stage:
                self._signal(set_cross_core, flag.setter, flag.ids, self._task_of(stage))

    def drain(self) -> Iterator[None]:
        """The beats in which the trailing stages catch up. After them, the flags that are still set are taken."""
        for _ in loop(max(self._plan.delays)):
            self._beat += 1
            yield
        for flag in self._plan.flags:
            for task in range(flag.lag):
                self._signal(wait_cross_core, flag.waiter, flag.ids, task)

    def _task_of(self, stage: int) -> int:
        return self._beat - self._plan.delays[stage]

    def _signal(self, operation: Callable[[PipeType, int], None], end: End, ids: tuple[int, ...], task: int) -> None:
        if self._plan.on_cube[end.stage] == self._on_cube:
            operation(PipeType(end.pipe), ids[task % len(ids)])
