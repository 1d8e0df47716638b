"""Takes the hand-synchronised examples apart. The oracle says which mutants are still ordered."""

import re
from collections import defaultdict
from itertools import tee

import oracle
import pytest
from oracle import Op
from reference_traces import ROOT
from twins import define, last_launch

from hwmodel.isa.instruction import CubeWork
from hwmodel.machine.dispatch import Dispatcher
from hwmodel.runtime import reuse

SIZES = {
    "masked_and": {"n": 700, "tile": 128, "cores": 1},
    "flagged_matmul": {"m": 32, "n": 64, "k": 96, "tile_m": 32, "tile_n": 32, "tile_k": 32, "cores": 1},
    "attention": {"queries": 128, "keys": 512, "cores": 1},
}
# Statements with the same match make one flag pair, lock or barrier.
PARTS = re.compile(r"pl\.system\.(?:sync_...\((.*), event_id|mutex_\w+\((.*)\)|\w+_cross_core\(.*, (.*)\)|(bar_\w+))")


def mutants(name):
    """The lines to remove, for each part."""
    parts = defaultdict(list)
    for number, line in enumerate(source(name).splitlines()):
        if part := PARTS.search(line):
            parts[part[part.lastindex]].append(number)
    return parts


def source(name):
    return (ROOT / "examples" / f"{name}.py").read_text()


def run_without(name, removed, **changes):
    lines = source(name).splitlines(keepends=True)
    for number in removed:
        lines[number] = re.sub(r"pl\.system.*", "pass", lines[number])
    run = define("".join(lines))["run"]
    return last_launch(lambda: run(**SIZES[name] | changes), timing_only=True).findings


@pytest.fixture
def issued(monkeypatch):
    """What the kernel issues, as the oracle's operations."""
    ops = []

    def listen(command, translate):
        original = getattr(Dispatcher, command)

        def listening(self, line, *arguments):
            told = arguments
            if command == "copy_again":
                self._addresses, ahead = tee(self._addresses)
                copy, in_gm = arguments[0].movable()
                in_gm.move_to(next(ahead))
                told = copy, arguments[1]
            ops.extend(translate(self.core.name, *told))
            original(self, line, *arguments)

        monkeypatch.setattr(Dispatcher, command, listening)

    def work(core, instruction, ids):
        pipe, size = instruction.pipe, instruction.work
        touched = [defaultdict(int), defaultdict(int)]
        for memories, extents in zip(touched, (instruction.bytes_read(), instruction.bytes_written()), strict=True):
            for buffer, address, spans in ((each.buffer, each.address, each.spans) for each in extents):
                memories[buffer] |= oracle.bits((address + spans).tolist())
        holds = pipe == "VECTOR" or (isinstance(size, CubeWork) and size.m * size.n >= 10 * 16 * 16)
        locks, unlocks = ([Op(core, pipe, kind, (id,)) for id in ids] for kind in ("lock", "unlock"))
        return [*locks, Op(core, pipe, "work", (), *touched, holds), *unlocks]

    def others(core):
        return ["core0.veccore0", "core0.veccore1"] if "cube" in core else ["core0.cubecore0"]

    monkeypatch.setattr(reuse, "_history", {})
    listen("work", work)
    listen("copy_again", work)
    listen("set_flag", lambda core, a, b, id, _: [Op(core, a, "set", [(core, a, b, id)])])
    listen("wait_flag", lambda core, a, b, id: [Op(core, b, "wait", [(core, a, b, id)])])
    listen("lock", lambda core, pipe, id, _: [Op(core, pipe, "lock", (id,))])
    listen("unlock", lambda core, pipe, id, _: [Op(core, pipe, "unlock", (id,))])
    listen("barrier", lambda core, pipe: [Op(core, pipe, "barrier")])
    listen("set_cross_core", lambda core, pipe, id, _: [Op(core, pipe, "set", [(core, o, id) for o in others(core)])])
    listen("wait_cross_core", lambda core, pipe, id, _: [Op(core, pipe, "wait", [(o, core, id) for o in others(core)])])
    return ops


@pytest.mark.parametrize("name", SIZES)
def test_the_examples_themselves_are_ordered(name, issued):
    assert run_without(name, []) == []
    assert oracle.conflicts(issued) and oracle.races(issued) == set()


@pytest.mark.parametrize(("name", "part"), [(name, part) for name in SIZES for part in mutants(name)])
def test_a_mutant_is_reported_unless_it_is_still_ordered(name, part, issued):
    kinds = {finding.kind for finding in run_without(name, mutants(name)[part])}
    assert ("race" in kinds) == bool(oracle.races(issued))


@pytest.mark.parametrize("changes", [{"buffers": 1}, {"tile_m": 64, "tile_n": 64, "m": 64}])
def test_the_barrier_is_needless_with_one_buffer_or_large_tiles(changes, issued):
    assert run_without("flagged_matmul", mutants("flagged_matmul")["bar_m"], **changes) == []
    assert oracle.races(issued) == set()


@pytest.mark.parametrize("name", ["masked_and", "flagged_matmul"])
def test_removing_any_single_statement_is_reported(name):
    numbers = [number for lines in mutants(name).values() for number in lines]
    assert len(numbers) == source(name).count("pl.system.")
    assert [number for number in numbers if not run_without(name, [number])] == []
