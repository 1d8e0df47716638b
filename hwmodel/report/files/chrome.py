"""trace.json: Chrome trace events as `msprof op simulator` writes them, for Perfetto and MindStudio Insight.

Events are formatted by hand around JSON-quoted names, which is several times quicker than a dict and a dump for each.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from hwmodel.trace.intervals import spread, stack
from hwmodel.trace.lanes import core_id, groups, handovers, lanes, rows_where
from hwmodel.trace.record import Record

MAX_EVENTS = 1_500_000  # at up to 600 bytes each; Insight opens at most 1 GB
_COLOURS = {  # in the vendor's order of tracks
    "SCALAR": "startup",
    "MTE1": "thread_state_running",
    "CUBE": "background_memory_dump",
    "FIXP": "thread_state_unknown",
    "MTE2": "thread_state_iowait",
    "VECTOR": "cq_build_failed",
    "MTE3": "rail_response",
}
_SYNC = {  # the name and colour of each synchronising op
    "set_flag": ("SET_FLAG", "black"),
    "wait_flag": ("WAIT_FLAG", "yellow"),
    "set_cross_core": ("SET_INTRA_BLOCK", "black"),
    "wait_cross_core": ("WAIT_INTRA_BLOCK", "yellow"),
    "lock": ("LOCK", "yellow"),
    "unlock": ("UNLOCK", "black"),
    "barrier": ("BARRIER", "yellow"),
    "dcci": ("DCCI", "yellow"),
}
_STALL = ("WAIT", "yellow")  # work that was held up by a mutex or a queue
_THROUGHPUT = {  # the start and the end of a copy's path
    "GM_TO_UB": ("GM->", "UB"),
    "GM_TO_L1": ("GM->", "L1"),
    "GM_TO_TOTAL": ("GM->", ""),
    "UB_TO_GM": ("UB->", "GM"),
    "L1_TO_GM": ("L1->", "GM"),
    "TOTAL_TO_GM": ("", "->GM"),
}
_THROUGHPUT_SAMPLES = 200


def write_chrome_trace(record: Record, path: Path) -> None:
    about = {"kernel": record.kernel, "chip": record.chip.name, "clock_mhz": record.chip.clock_mhz}
    about["events_left_out"] = max(0, len(record.events) - MAX_EVENTS)
    events = _Trace(replace(record, events=record.events[:MAX_EVENTS])).events()
    with path.open("w", newline="\n") as file:
        # Insight takes the file for an operator's trace only if profilingType comes before the first "[".
        file.write('{"displayTimeUnit":"ns","profilingType":"op","schemaVersion":2,"traceEvents":[')
        separator = "\n"
        while batch := list(islice(events, 10_000)):
            file.write(separator + ",\n".join(batch))
            separator = ",\n"
        file.write(f'\n],"otherData":{json.dumps(about)}}}\n')


class _Trace:
    """Viewers drop slices that partly overlap on a track, so each pipe has as many tracks as it needs.

    They also round times to nanoseconds. Rounding here first keeps that from making neighbours overlap.
    """

    def __init__(self, record: Record) -> None:
        self.record = record
        self.rows = rows = record.events
        self.quoted = [json.dumps(name) for name in record.names]
        self.is_sync = rows_where(record, "op", _SYNC.__contains__)
        self.stall_ns = self._ns(rows["start"] - rows["waited"])
        self.start_ns = self._ns(rows["start"])
        self.end_ns = np.maximum(self._ns(rows["end"]), self.start_ns + 1)
        self.places: list[str] = []  # the pid and tid of each track
        self.track = np.zeros(len(rows), int)  # of each row's own slice

    def _ns(self, cycles: np.ndarray) -> np.ndarray:
        return np.rint(cycles * 1000 / self.record.chip.clock_mhz).astype(np.int64)

    def events(self) -> Iterator[str]:
        for core, pipes in lanes(self.record).items():
            ai_core, kind, sub_core = core_id(core)
            order = 3 * ai_core + (1 if kind == "cube" else 2 + sub_core)
            yield _metadata("process_name", core, name=core)
            yield _metadata("process_sort_index", core, sort_index=order)
            for pipe in sorted(pipes, key=list(_COLOURS).index):
                yield from self._pipe(core, pipe, pipes[pipe])
        yield from self._flows()
        yield from self._throughput()

    def _pipe(self, core: str, pipe: str, rows: np.ndarray) -> Iterator[str]:
        is_sync = self.is_sync[rows]
        work = rows[~is_sync]
        for name, chosen in _tracks(pipe, work, self.start_ns[work], self.end_ns[work]):
            yield from self._open_track(core, name, chosen)
            yield from self._work(chosen, _COLOURS[pipe])
        waits = rows[is_sync | (self.stall_ns[rows] < self.start_ns[rows])]
        for name, chosen in _tracks(f"{pipe} sync", waits, self.stall_ns[waits], self._wait_end_ns(waits)):
            yield from self._open_track(core, name, chosen[self.is_sync[chosen]])
            yield from self._waits(chosen)

    def _wait_end_ns(self, rows: np.ndarray) -> np.ndarray:
        return np.where(self.is_sync[rows], self.end_ns[rows], self.start_ns[rows])

    def _open_track(self, core: str, name: str, rows: np.ndarray) -> Iterator[str]:
        self.track[rows] = len(self.places)
        self.places.append(f'"pid":"{core}","tid":"{name}"')
        yield _metadata("thread_name", core, name, name=name)
        yield _metadata("thread_sort_index", core, name, sort_index=len(self.places))

    def _work(self, rows: np.ndarray, colour: str) -> Iterator[str]:
        quoted, place, events = self.quoted, self.places[-1], self.rows[rows]
        columns = (events[column] for column in ("op", "line", "detail", "start", "end", "bytes"))
        for begins, ends, op, line, detail, start, end, size in _zip(self.start_ns[rows], self.end_ns[rows], *columns):
            yield (
                f'{{"ph":"X","name":{quoted[op]},"cname":"{colour}",{place},"ts":{begins / 1000},'
                f'"dur":{(ends - begins) / 1000},"args":{{"code":{quoted[line]},"detail":{quoted[detail]},'
                f'"start":{start},"cycles":{end - start},"bytes":{size}}}}}'
            )

    def _waits(self, rows: np.ndarray) -> Iterator[str]:
        quoted, place, events = self.quoted, self.places[-1], self.rows[rows]
        details = np.where(self.is_sync[rows], events["detail"], events["waited_for"])
        times = self.stall_ns[rows], self._wait_end_ns(rows)
        for begins, ends, op, line, detail in _zip(*times, events["op"], events["line"], details):
            name, colour = _SYNC.get(self.record.names[op], _STALL)
            yield (
                f'{{"ph":"B","name":"{name}","cname":"{colour}",{place},"ts":{begins / 1000},'
                f'"args":{{"code":{quoted[line]},"detail":{quoted[detail]}}}}},\n'
                f'{{"ph":"E","name":"{name}",{place},"ts":{ends / 1000}}}'
            )

    def _flows(self) -> Iterator[str]:
        """An arrow from every set to its wait, and from a mutex's holder to whatever it held up.

        Perfetto points an arrow at whichever of its slices begins later, so a stall gets a short one at its end.
        """
        rows, names, places = self.rows, self.record.names, self.places
        heads, tails = handovers(self.record)
        # Each end of an arrow must lie inside its slice.
        leaves, arrives = np.minimum(self.end_ns[tails] - 1, self.start_ns[heads]), self.start_ns[heads]
        columns = rows["pipe"][tails], rows["pipe"][heads], self.track[tails], self.track[heads], leaves, arrives
        stalls = self.is_sync[heads] & (self.stall_ns[heads] < arrives)
        for row, stalled, source, target, source_track, target_track, begins, ends in _zip(heads, stalls, *columns):
            if stalled:
                yield f'{{"ph":"X","name":"RELEASED",{places[target_track]},"ts":{ends / 1000},"dur":0.001}}'
            flow = f'"name":"flow","cat":"{names[source]}To{names[target]}","id":{row}'
            yield (
                f'{{"ph":"s",{flow},{places[source_track]},"ts":{begins / 1000}}},\n'
                f'{{"ph":"t",{flow},{places[target_track]},"ts":{ends / 1000}}}'
            )

    def _throughput(self) -> Iterator[str]:
        edges = np.unique(np.linspace(0, self.rows["end"].max(initial=0), _THROUGHPUT_SAMPLES + 1).astype(int))
        seconds = np.diff(edges) / (self.record.chip.clock_mhz * 1e6)
        for counter, (source, target) in _THROUGHPUT.items():
            on_path = np.array([name.startswith(source) and name.endswith(target) for name in self.record.names])
            copies = self.rows[on_path[self.rows["detail"]]]
            if len(copies):
                rates = spread(copies["start"], copies["end"], copies["bytes"], edges) / seconds / 2**20
                for time, rate in _zip(self._ns(edges), np.append(rates, 0)):
                    yield (
                        f'{{"ph":"C","name":"{counter}","pid":"MTE Throughput","ts":{time / 1000},'
                        f'"args":{{"throughput(MB/s)":{rate:.1f}}}}}'
                    )


def _tracks(name: str, rows: np.ndarray, begins: np.ndarray, ends: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Share rows out among tracks, so that those of one track do not overlap."""
    order = np.argsort(begins, kind="stable")
    for level, positions in groups(stack(begins[order], ends[order])):
        yield f"{name} #{level + 1}" if level else name, rows[order[positions]]


def _zip(*columns: np.ndarray) -> Iterator[tuple]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _metadata(kind: str, pid: str, tid: str | None = None, **args: object) -> str:
    return json.dumps({"ph": "M", "name": kind, "pid": pid, **({"tid": tid} if tid else {}), "args": args})
