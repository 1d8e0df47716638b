"""Records written by hand, so that views are tested apart from the machine."""

import random

from hwmodel.report.launch import Launch
from hwmodel.trace.log import EventLog, pack_row
from hwmodel.trace.record import EVENT, NAMED_COLUMNS, BlockRun, ChipFacts, Record, TileUse

CHIP = ChipFacts("toy", "0123abcd", 1000.0, 32, 1024.0, {"fp16": 4096}, {"UB": 262144})
VEC0, VEC1, CUBE0 = "core0.veccore0", "core0.veccore1", "core0.cubecore0"
OVERHEAD = 1000


def row(pipe, op, start, end=None, **others):
    """The columns of one event. Without an end it is a flag, a lock or a barrier."""
    times = {"issue": 0, "start": start, "end": start if end is None else end}
    return {"core": VEC0, "pipe": pipe, "op": op, "line": "k.py:1", "signal": -1, "cause": -1, **times, **others}


def record(rows, blocks=None, **others):
    log = EventLog(limit=10**9)
    for columns in rows:
        values = [log.names[columns.get(c, "")] if c in NAMED_COLUMNS else columns.get(c, 0) for c in EVENT.names]
        detail, size = columns.get("detail", ""), columns.get("bytes", 0)  # there is no L2
        log.add(pack_row(*values[:-2], size * detail.startswith("GM->"), size * detail.endswith("->GM")))
    span = max([columns["end"] for columns in rows] + [run[3] for run in blocks or []], default=0)
    if blocks is None:
        blocks = [(core, block, 0, span) for block, core in enumerate(dict.fromkeys(c["core"] for c in rows))]
    fields = {
        "kernel": "add",
        "kind": "vector",
        "block_dim": len({run[1] for run in blocks}),
        "chip": CHIP,
        "timing_only": False,
        "span": span,
        "cycles": span + OVERHEAD,
        "events": log.events(),
        "names": list(log.names),
        "blocks": [BlockRun(*run) for run in blocks],
        "tiles": [TileUse("UB", 0, 4096, "k.py:2")],
    }
    return Record(**fields | others)


def small_add(**others):
    """Two overlapping loads, a flag to the vector unit, and a store that waits for the vector unit's mutex."""
    flag = "flag MTE2->VECTOR 0"
    rows = [
        row("SCALAR", "issue", 0, 20),
        row("MTE2", "load", 10, 510, issue=10, bytes=4096, detail="GM->UB", line="k.py:3", cause=0),
        row("MTE2", "load", 50, 610, issue=12, bytes=4096, detail="GM->UB", line="k.py:4", cause=1),
        row("MTE2", "set_flag", 610, issue=14, detail=flag, line="k.py:5", cause=2),
        row("VECTOR", "wait_flag", 610, issue=16, waited=594, detail=flag, waited_for=flag, signal=3, line="k.py:6")
        | {"cause": 3},
        row("VECTOR", "add", 610, 700, issue=18, ops=48, line="k.py:7", cause=4),
        row("MTE3", "store", 700, 1000, issue=20, bytes=4096, detail="UB->GM", line="k.py:8")
        | {"waited": 680, "waited_for": "mutex 3", "signal": 5, "cause": 5},
    ]
    return Launch(record(rows, **others))


def random_record(seed):
    """Overlapping work, stalls and flags on a few cores, close enough in time to tie often."""
    rng = random.Random(seed)
    rows, clock, sets = [], {}, []
    for _ in range(rng.randrange(1, 200)):
        core, pipe = rng.choice([VEC0, VEC1, "core10.veccore0"]), rng.choice(["MTE2", "VECTOR", "MTE3"])
        ready = clock.get((core, pipe), 0)
        start = ready + rng.choice([0, 0, 1, 7, 40])
        kind = rng.choice(["work", "work", "set", "wait"])
        if kind == "wait" and sets:
            signal = sets.pop(0)
            start = max(start, rows[signal]["start"])
            rows.append(row(pipe, "wait_flag", start, core=core, waited=start - ready, signal=signal, waited_for="f"))
        elif kind == "set":
            sets.append(len(rows))
            rows.append(row(pipe, "set_flag", start, core=core))
        else:
            waited = rng.choice([0, start - ready])
            end = start + rng.choice([1, 2, 30, 90])
            rows.append(row(pipe, "load", start, end, core=core, bytes=32, detail="GM->UB", waited=waited))
        clock[core, pipe] = start
    return record(rows)
