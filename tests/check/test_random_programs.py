"""The checker against the oracle, on random programs for two blocks of a cube and two vector cores each."""

import random
from collections import Counter

import oracle
import pytest
from oracle import Op
from twins import launch, program

from hwmodel.check import accesses

NAMES = {"SCALAR": "S", "MTE2": "MTE2", "VECTOR": "V", "MTE3": "MTE3", "FIXP": "FIX"}
CUBE = 2  # in place of a sub-core's number


def window(row, col, rows, cols, pitch):
    return oracle.bits((4 * (line * pitch + col), 4 * (line * pitch + col + cols)) for line in range(row, row + rows))


class Writer:
    """Writes each operation twice: as a statement, and for the oracle."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.statements, self.ops = [], []
        self.cores = [(block, sub) for block in (0, 1) for sub in (0, 1, CUBE)]
        busy = self.random.sample(self.cores, self.random.randint(1, 3))
        steps = [self.work] * 6 + [self.flag] * 4 + [self.locked_work] * 4 + [self.barrier] * 2 + [self.meeting] * 2
        for _ in range(self.random.randint(6, 24)):
            self.random.choice(steps)(self.random.choice(busy))

    def add(self, statement, *op, late=False, **details):
        """A `late` one goes anywhere, which may leave it in a wait cycle."""
        index = self.random.randint(0, len(self.ops)) if late else len(self.ops)
        self.statements.insert(index, statement)
        self.ops.insert(index, Op(*op, **details))

    def pipes(self, core):
        return ["SCALAR", "MTE2", "FIXP"] if core[1] == CUBE else ["SCALAR", "MTE2", "VECTOR", "MTE3"]

    def work(self, core, pipe=None):
        number = self.random.randrange
        pipe = pipe or self.random.choice(self.pipes(core)[core[1] == CUBE :])
        gm_row, gm_col = number(20), number(48)
        if core[1] == CUBE:
            gm = {"y": window(gm_row, gm_col, 16, 16, 64)}
            if pipe == "FIXP":
                self.add(f"pl.store(y, total, [{gm_row}, {gm_col}])", core, pipe, "work", writes=gm)
            else:
                self.add(f"pl.load(staged, y, [{gm_row}, {gm_col}])", core, pipe, "work", reads=gm, writes={core: 1})
            return
        row, rows, col, cols = number(3), number(1, 7), 8 * number(3), 8 * number(1, 3)
        view, place = f"ub[{row}:{row + rows}, {col}:{col + cols}]", f"[{gm_row}, {gm_col}]"
        ub, gm = {core: window(row, col, rows, cols, 32)}, {"y": window(gm_row, gm_col, rows, cols, 64)}
        statement, reads, writes = {
            "MTE2": (f"pl.load({view}, y, {place})", gm, ub),
            "MTE3": (f"pl.store(y, {view}, {place})", ub, gm),
            "VECTOR": (f"pl.expands({view}, 1.0)", {}, ub),
            "SCALAR": (f"ub[{row}, {col}] = 1.0", {}, {core: window(row, col, 1, 1, 32)}),
        }[pipe]
        self.add(statement, core, pipe, "work", reads=reads, writes=writes, holds_pipe=pipe == "VECTOR")

    def flag(self, core):
        (source, target), id = self.random.sample(self.pipes(core), 2), self.random.randrange(2)
        arguments, keys = f"({NAMES[source]}, {NAMES[target]}, {id})", ((core, source, target, id),)
        if self.random.random() > 0.01:
            self.add(f"system.sync_src{arguments}", core, source, "set", keys, late=self.random.random() < 0.1)
        self.add(f"system.sync_dst{arguments}", core, target, "wait", keys, late=self.random.random() < 0.1)

    def locked_work(self, core):
        pipe, id = self.random.choice(self.pipes(core)[1:]), self.random.randrange(2)
        self.add(f"system.mutex_lock({NAMES[pipe]}, {id})", core, pipe, "lock", (id,))
        self.work(core, pipe)
        self.add(f"system.mutex_unlock({NAMES[pipe]}, {id})", core, pipe, "unlock", (id,))

    def barrier(self, core):
        pipe = self.random.choice([pipe for pipe in self.pipes(core) if pipe != "VECTOR"])
        self.add(f"system.bar_{'all' if pipe == 'SCALAR' else NAMES[pipe].lower()}()", core, pipe, "barrier")

    def meeting(self, core):
        cubes, vectors = ([each for each in self.cores if (each[1] == CUBE) == side] for side in (True, False))
        cube, pair = [(core[0], CUBE)], [(core[0], 0), (core[0], 1)]
        mode, senders, receivers = self.random.choice(
            [
                ("INTER_BLOCK", cubes, cubes),
                ("INTER_BLOCK", vectors, vectors),
                ("INTER_SUBBLOCK", pair, pair),
                ("INTRA_BLOCK", cube, pair),
                ("INTRA_BLOCK", pair, cube),
            ]
        )
        id = len(mode)  # so that the modes do not share one
        for kind, members in (("set", senders), ("wait", receivers)):
            for member in members:
                keys = (
                    [(member, each, id) for each in receivers]
                    if kind == "set"
                    else [(each, member, id) for each in senders]
                )
                pipe = self.random.choice(self.pipes(member))
                self.add(f"system.{kind}_cross_core({NAMES[pipe]}, {id % 15}, Mode.{mode})", member, pipe, kind, keys)

    def text(self):
        lines = [
            "ub = tile(0, (8, 32))",
            "staged, total = tile(0, (16, 16), memory=Memory.Mat), tile(0, (16, 16), memory=Memory.Acc)",
        ]
        for block, sub in self.cores:
            lines.append(f"with pl.section_{'cube' if sub == CUBE else 'vector'}():")
            lines.append(f"    if pl.get_block_idx() == {block if sub == CUBE else 2 * block + sub}:")
            lines += [
                f"        {self.statements[i]}  # {i}" for i, op in enumerate(self.ops) if op.core == (block, sub)
            ]
            lines.append("        pass")
        return "\n".join([*lines, ""])


def stands_for(ops, later, earlier):
    """Of one pipe's accesses to the very same bytes, the checker may keep only the latest."""
    one, other = ops[later], ops[earlier]
    same_bytes = one.reads.items() & other.reads.items() or one.writes.items() & other.writes.items()
    return later >= earlier and one[:2] == other[:2] and same_bytes


@pytest.mark.parametrize("archived", [False, True])
def test_the_checker_agrees_with_the_oracle(archived, monkeypatch):
    if archived:  # as in a long launch
        monkeypatch.setattr(accesses, "_ARCHIVING", -60)
    seen = Counter()
    for seed in range(75 * archived, 75 * archived + 100):
        writer = Writer(seed)
        ops, source = writer.ops, program(writer.text(), side=None)
        found, expected = launch(source, blocks=2).findings, oracle.races(ops)
        errors = [finding.kind for finding in found if finding.severity == "error"]
        assert errors == ["deadlock"] * (expected is None), f"seed {seed}"
        if expected is None:
            seen["deadlocks"] += 1
            continue
        lines = source.splitlines()
        reported = [
            [int(lines[int(line.rpartition(":")[2]) - 1].rpartition("#")[2]) for line in finding.lines]
            for finding in found
            if finding.kind == "race"
        ]
        assert {tuple(sorted(pair)) for pair in reported} <= expected, f"seed {seed}"
        for i, j in expected:
            pairs = reported + [pair[::-1] for pair in reported]
            assert any(stands_for(ops, a, i) and stands_for(ops, b, j) for a, b in pairs), f"seed {seed}: {i}, {j}"
        for i, j in oracle.conflicts(ops):
            seen["racing" if (i, j) in expected else "ordered", ops[i].core == ops[j].core] += 1
    assert len(seen) == 5 and min(seen.values()) >= 3, seen
