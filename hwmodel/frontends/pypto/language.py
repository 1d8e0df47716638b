"""How PyPTO spells the fixes of findings, and where its comments are."""

import tokenize
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO

from hwmodel.base import fixes
from hwmodel.frontends.pypto.operations.system.local import PipeType
from hwmodel.isa.instruction import Pipe
from hwmodel.runtime import Language

_PIPES = {str(each.value): each.name for each in PipeType}
_PHASES: dict[str, tuple[str, str]] = {Pipe.CUBE: ("matmul", "AccPhase"), Pipe.FIXP: ("store", "STPhase")}
_KEEP_OUT = "keep them out with a mask or pl.set_validshape"
_TEMPLATES: dict[type[fixes.Fix], str] = {
    fixes.AnotherFlagId: "another event_id for the second set",
    fixes.Unlock: "mutex_unlock on the same pipe",
    fixes.AwaitEachVectorCore: (
        "on both sides use sync_mode=pl.CrossCoreSyncMode.UNICAST_BLOCK,"
        " where the cube awaits vector core 0 by event_id and vector core 1 by event_id + {id_offset}"
    ),
    fixes.SignalEachVectorCore: "with UNICAST_BLOCK, the cube reaches vector core 1 by event_id + {id_offset}",
    fixes.BarrierOfCores: "pl.system.sync_all between {after} and {before}",
    fixes.MeetOnlyLaunchedCores: "give sync_all the kernel's core_type, or give the kernel both sections",
    fixes.SplitBySubBlock: "split the work by pl.get_subblock_idx()",
    fixes.KeepToOneSide: "put it in a section",
    fixes.FlushCache: "pl.system.dcci({tensor})",
    fixes.CopyInstead: "write them with pl.store from a tile",
    fixes.WriteFirst: f"write those bytes first (pl.fillpad, pl.expands), or {_KEEP_OUT}",
    fixes.WidenStore: f"let that store write them too, or {_KEEP_OUT}",
    fixes.PrimeAlignment: "load_unalign needs load_unalign_pre on its alignment register first",
    fixes.PrimeAlignmentAgain: "call load_unalign_pre again",
    fixes.FlushAlignment: "flush there with store_unalign_post",
    fixes.MissingAlignmentFlush: "no store_unalign_post follows this store",
    fixes.SqueezeFirst: "store_unalign without a stride needs a squeeze with STORE_REG before it",
    fixes.SqueezeWithoutCount: (
        "store_unalign, but none has followed the last one:"
        " pass gather_mode=pl.SqueezeMode.NO_STORE_REG where the count is not needed"
    ),
}


def _spell(fix: fixes.Fix) -> str | None:
    match fix:
        case fixes.Flag(source, target, after, before, id):
            return (
                f"pl.system.sync_src(set_pipe=pl.PipeType.{_PIPES[source]}, wait_pipe=pl.PipeType.{_PIPES[target]},"
                f" event_id={'ID' if id is None else id}) after {after} and the matching sync_dst before {before}"
            )
        case fixes.PipeBarrier(pipe, before):
            return f"pl.system.bar_{_PIPES[pipe].lower()}() before {before}"
        case fixes.FlipUnitFlag(pipe, line):
            op, phase = _PHASES[pipe]
            return f"phase=pl.{phase}.Final " + (f"at {line}" if line else f"on the last {op} of each result")
        case fixes.MissingFlip(pipe, last_use):
            last = f" (the last with a phase is at {last_use})" * bool(last_use)
            return f"no further {_PHASES[pipe][0]} on these blocks is Final{last}"
        case fixes.CrossCoreFlag(source, target, after, before, between_vectors):
            rest = "event_id=N" + ", sync_mode=pl.CrossCoreSyncMode.INTER_SUBBLOCK" * between_vectors
            return (
                f"pl.system.set_cross_core(pipe=pl.PipeType.{_PIPES[source]}, {rest}) after {after} and"
                f" wait_cross_core(pipe=pl.PipeType.{_PIPES[target]}, {rest}) before {before}, with a free id N"
            )
        case fixes.OwnBytes(blocks, copy):
            otherwise = ", or accumulate with atomic=pl.AtomicType.AtomicAdd" * (copy == "store")
            return f"{fixes.OwnBytes(blocks)}{otherwise}"
        case fixes.MemoryBarrier(kind, before):
            return f"vf.mem_bar(mode=pl.MemBarMode.{kind.upper()}) before {before}"
    template = _TEMPLATES.get(type(fix))
    return template and template.format_map(vars(fix))


def _comments(source: str) -> Iterator[tuple[str, range]]:
    """A comment on any line of a statement speaks for all its lines."""
    comments: list[str] = []
    first_line = 0
    with suppress(tokenize.TokenError, SyntaxError):  # the file has been edited since it was run
        for token in tokenize.generate_tokens(StringIO(source).readline):
            if token.type == tokenize.NEWLINE:
                yield from ((comment, range(first_line, token.end[0] + 1)) for comment in comments)
                first_line, comments = 0, []
            elif token.type not in (tokenize.COMMENT, tokenize.NL):
                first_line = first_line or token.start[0]
            elif first_line:
                comments.append(token.string)


PYPTO = Language(_spell, _comments)
