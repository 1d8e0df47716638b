"""How Ascend C spells the fixes of findings."""

from hwmodel.base import fixes
from hwmodel.base.fixes import Fix
from hwmodel.base.language import Language

_PIPES = {"SCALAR": "S", "VECTOR": "V", "CUBE": "M", "FIXP": "FIX"}


def _pipe(name: str) -> str:
    return _PIPES.get(name, name)


def _spell(fix: Fix) -> str | None:
    match fix:
        case fixes.Flag(source, target, after, before, id):
            event, number = f"HardEvent::{_pipe(source)}_{_pipe(target)}", "ID" if id is None else f"EVENT_ID{id}"
            return f"SetFlag<{event}>({number}) after {after} and WaitFlag<{event}>({number}) before {before}"
        case fixes.PipeBarrier(pipe, before):
            return f"PipeBarrier<PIPE_{_pipe(pipe)}>() before {before}"
    return None


ASCEND_C = Language(_spell)
