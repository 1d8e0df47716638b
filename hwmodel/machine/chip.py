"""The whole chip for one launch: it hands blocks to cores, runs them, and yields the record."""

from collections.abc import Callable, Generator, Iterator
from functools import partial

import numpy as np
import simpy

from hwmodel.base.findings import KernelError, source_files
from hwmodel.base.language import Language
from hwmodel.chip import chip_digest
from hwmodel.isa.memory import Space
from hwmodel.machine.assumptions import assumption_notes
from hwmodel.machine.core import Core
from hwmodel.machine.cross_core import CrossCoreFlags
from hwmodel.machine.deadlock import Deadlock
from hwmodel.machine.dispatch import Dispatcher
from hwmodel.machine.observer import Observer
from hwmodel.machine.polling import Polls
from hwmodel.machine.settings import MachineSettings
from hwmodel.machine.shared import Shared
from hwmodel.machine.skipped import SkippedWrites
from hwmodel.machine.spills import spill_notes
from hwmodel.machine.tape import Feed, KernelKind, Place
from hwmodel.machine.trust import trust
from hwmodel.timing.costs import HF32
from hwmodel.timing.l2 import L2Cache
from hwmodel.trace.record import CUBE_PIPES, VECTOR_PIPES, BlockRun, ChipFacts, Record
from hwmodel.trace.vector_functions import Deferred

Progress = Callable[[int, int, int], None]  # blocks done, instructions started, cycle
_Seat = tuple[int, list[tuple[bool, int]]]  # an AI core's number, and (is_cube, sub_core) for each sub-core of a block
_CUT_NOTE = (
    "The trace is cut after {:,} of {:,} events (--max-events). Cycles, busy times and bytes are exact. The"
    " timeline and the tables by line and by cause hold only up to the cut, and there is no critical path."
)


class Machine:
    def __init__(
        self,
        settings: MachineSettings,
        kind: KernelKind,
        block_dim: int,
        l2: L2Cache,
        skipped: SkippedWrites | None,
        language: Language,
        progress: Progress,
        sub_blocks: int = 2,
        has_code: bool = False,
    ) -> None:
        """`sub_blocks` are the vector cores of a mixed kernel's block. `has_code` says that L2 holds the kernel."""
        self.kind = kind
        self.block_dim = block_dim
        ai_cores = min(block_dim, settings.chip.ai_cores)
        self.shared = Shared(settings, l2, skipped, language, self._tick, ai_cores)
        self._sub_cores = range(sub_blocks if kind == "mixed" else 0)
        self.cross_core = CrossCoreFlags(kind, block_dim, sub_blocks, settings.chip.sync.cross_core_ids)
        self._progress = progress
        self._running: dict[Core, Dispatcher] = {}
        self._finished: list[BlockRun] = []
        self._blocks_waiting = self._blocks_started = self._blocks_done = 0
        self._next_dispatch = 0
        # All the cores ask for the same lines, which GM hands to one AI core after another.
        self._code_cycles = 0 if has_code else settings.chip.start.code_fetch * ai_cores
        self._observer = Observer()
        self._polls = Polls(self._running, self._block_is_starting)

    def run(self, feed: Feed, observer: Observer | None = None) -> None:
        self._observer = observer or self._observer
        env, blocks = self.shared.clock.env, iter(range(self.block_dim))
        for seat in self._seats():
            env.process(self._serve(seat, blocks, feed))
        try:
            with np.errstate(all="ignore"):
                env.run()
            if self._running:
                raise KernelError(Deadlock(self._running.values(), self.cross_core, self._blocks_started).finding())
            self._observer.finish()
        finally:
            for core in self._running:
                core.abandon()

    @property
    def pipe_count(self) -> int:
        """Of all sub-cores that the launch uses."""
        return sum(
            len(CUBE_PIPES if is_cube else VECTOR_PIPES) for _, members in self._seats() for is_cube, _ in members
        )

    def _block_is_starting(self) -> bool:
        if self._blocks_waiting:
            return True
        seats_in_use = len({core.block for core in self._running})
        return self._blocks_started < self.block_dim and seats_in_use < self._blocks_started - self._blocks_done

    def _seats(self) -> list[_Seat]:
        ai_cores = range(self.shared.chip.ai_cores)
        if self.kind == "vector":
            return [(number, [(False, sub_core)]) for number in ai_cores for sub_core in (0, 1)][: self.block_dim]
        members = [(True, 0), *((False, sub_core) for sub_core in self._sub_cores)]
        return [(number, members) for number in ai_cores][: self.block_dim]

    def _serve(self, seat: _Seat, blocks: Iterator[int], feed: Feed) -> Generator[simpy.Event, object, None]:
        """A seat that comes free takes the next block."""
        clock, (number, members), code_cycles = self.shared.clock, seat, self._code_cycles
        for block in blocks:
            turn = max(clock.now, self._next_dispatch)
            self._next_dispatch = turn + self.shared.chip.start.dispatch
            if turn > clock.now:
                self._blocks_waiting += 1
                clock.at(turn, (dispatched := clock.env.event()).succeed)  # type: ignore[arg-type]
                yield dispatched
                self._blocks_waiting -= 1
            self._blocks_started += 1
            cores = [Core(Place(block, number, *member), self.shared, code_cycles) for member in members]
            code_cycles = 0
            endings = [clock.env.event() for _ in cores]
            for core, ending in zip(cores, endings, strict=True):
                dispatcher = self._running[core] = Dispatcher(core, self.cross_core, self._polls, self._observer)
                for unit, observer in zip(core.pipes.values(), self._observer.pipes_of(core), strict=True):
                    unit.observer = observer
                run = partial(core.run, partial(dispatcher.run, feed), partial(self._finish, core, ending))
                clock.at(clock.now, run)
            yield clock.env.all_of(endings)
            self._blocks_done += 1

    def _finish(self, core: Core, ending: simpy.Event, cycle: int) -> None:
        del self._running[core]
        self._finished.append(BlockRun(core.name, core.block, core.start, cycle))
        self.shared.clock.at(cycle, ending.succeed)  # type: ignore[arg-type]

    def _tick(self) -> None:
        self._progress(self._blocks_done, self.shared.log.count, self.shared.clock.now)

    def _start_per_ai_core(self) -> int:
        chip, has_missed = self.shared.chip, bool(self.shared.costs.translated)
        cold = chip.start.code_fetch * bool(self._code_cycles) + chip.start.translation * has_missed
        return cold + chip.launch_per_core * (2 if self.kind == "vector" else 1)

    def record(self, kernel: str) -> Record:
        """Of everything that ran, also after an error."""
        shared, chip, events = self.shared, self.shared.chip, self.shared.log.events()
        span = max([int(events["end"].max(initial=0)), *(block.end for block in self._finished)])
        blocks = self._finished + [BlockRun(core.name, core.block, core.start, span) for core in self._running]
        if cut := max(shared.log.count - shared.log.limit, 0):
            shared.notes[_CUT_NOTE.format(shared.log.limit, shared.log.count)] = None
        facts = ChipFacts(
            name=chip.name,
            digest=chip_digest(chip),
            clock_mhz=chip.clock,
            ai_cores=chip.ai_cores,
            gm_bytes_per_cycle=shared.costs.memory.gm.rate,
            macs_per_cycle={**chip.cube.macs, HF32: chip.cube.hf32_macs},
            buffer_sizes={space.value: chip.buffers[space.key].size for space in Space if space is not Space.GM},
            gm_write_cost=chip.gm.write_cost,
        )
        tally = shared.costs.vector.tally
        record = Record(
            kernel=kernel,
            kind=self.kind,
            block_dim=self.block_dim,
            chip=facts,
            timing_only=shared.skipped is not None,
            span=span,
            cycles=span + chip.overhead(self.block_dim),
            events=events,
            names=list(shared.log.names),
            blocks=sorted(blocks, key=lambda run: (run.block, run.core)),
            tiles=[tile._replace(name=label.name) for tile, label in shared.tiles.items()],
            findings=[finding for finding in shared.findings.values() if not shared.is_silenced(finding)],
            advice=shared.advice,
            cut_events=cut,
            notes=list(shared.notes),
            start_per_ai_core=self._start_per_ai_core(),
            start_per_block=chip.start.dispatch,
            vector_functions=Deferred(tally.functions),
            sources=source_files([*map(list(shared.log.names).__getitem__, np.unique(events["line"])), *tally.lines]),
        )
        shared.culprits.settle(record.findings, shared.log)
        record.notes += [*spill_notes(record, chip), *assumption_notes(record, chip)]
        record.trust = trust(record)
        return record
