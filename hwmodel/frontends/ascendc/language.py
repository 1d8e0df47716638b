"""How Ascend C spells the fixes and the types in findings, and where its comments are."""

import re
from collections.abc import Iterator

from hwmodel.base import fixes
from hwmodel.base.language import Language

_PIPES = {"SCALAR": "S", "VECTOR": "V", "CUBE": "M", "FIXP": "FIX"}
_WITH_UNIT_FLAG = {"CUBE": "Mmad", "FIXP": "Fixpipe"}
_KEEP_OUT = "keep them out with a mask or a smaller count"
_TEMPLATES: dict[type[fixes.Fix], str] = {
    fixes.AnotherFlagId: "another event id for the second SetFlag",
    fixes.Unlock: "Mutex::Unlock on the same pipe",
    fixes.AwaitEachVectorCore: (
        "on both sides use mode 4 of CrossCoreSetFlag and CrossCoreWaitFlag,"
        " where the cube awaits vector core 0 by flagId and vector core 1 by flagId + {id_offset}"
    ),
    fixes.SignalEachVectorCore: "in mode 4 of CrossCoreSetFlag, the cube reaches vector core 1 by flagId + {id_offset}",
    fixes.BarrierOfCores: "SyncAll() between {after} and {before}",
    fixes.MeetOnlyLaunchedCores: "use SyncAll<true>() in a __vector__ kernel, or make the kernel __mix__(1, 2)",
    fixes.SplitBySubBlock: "split the work by GetSubBlockIdx()",
    fixes.KeepToOneSide: "put it under `if ASCEND_IS_AIV` or `if ASCEND_IS_AIC`",
    fixes.FlushCache: "DataCacheCleanAndInvalid<T, CacheLine::ENTIRE_DATA_CACHE> on the GlobalTensor of {tensor}",
    fixes.CopyInstead: "write them with DataCopyPad from a LocalTensor",
    fixes.WriteFirst: f"write those bytes first (Duplicate, or the padding of DataCopyPad), or {_KEEP_OUT}",
    fixes.WidenStore: f"let that store write them too, or {_KEEP_OUT}",
    fixes.PrimeAlignment: "Reg::LoadUnAlign needs Reg::LoadUnAlignPre on its alignment register first",
    fixes.PrimeAlignmentAgain: "call Reg::LoadUnAlignPre again",
    fixes.FlushAlignment: "flush there with Reg::StoreUnAlignPost",
    fixes.MissingAlignmentFlush: "no Reg::StoreUnAlignPost follows this store",
    fixes.SqueezeFirst: "Reg::StoreUnAlign without a stride needs Reg::Squeeze<T, GatherMaskMode::STORE_REG> before it",
    fixes.SqueezeWithoutCount: (
        "Reg::StoreUnAlign, but none has followed the last one:"
        " use GatherMaskMode::NO_STORE_REG where the count is not needed"
    ),
}
_TYPES = {
    "DT_BOOL": "bool",
    "DT_INT4": "int4b_t",
    **{f"DT_{sign}INT{bits}": f"{sign.lower()}int{bits}_t" for sign in ("", "U") for bits in (8, 16, 32, 64)},
    "DT_FP32": "float",
    "DT_FP16": "half",
    "DT_BF16": "bfloat16_t",
    "DT_HF8": "hifloat8_t",
    **{f"DT_FP8{format}": f"fp8_{format.lower()}_t" for format in ("E4M3FN", "E5M2", "E8M0")},
    **{f"DT_FP4{format}": f"fp4x2_{format.lower()}_t" for format in ("E2M1", "E1M2")},
}
_ACCESSES = {"vst": "Reg::MemType::VEC_STORE", "vld": "Reg::MemType::VEC_LOAD"}
_TOKEN = re.compile(
    r"""(?P<comment>//.*|/\*(?s:.*?)\*/)|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'|\\\n|\n|\w+|\S""",
)
_BEFORE_A_BLOCK = {")", ";", "{", "}", ":", "else", "do", "try", "const", "ASCEND_IS_AIV", "ASCEND_IS_AIC"}


def _pipe(name: str) -> str:
    return _PIPES.get(name, name)


def _spell(fix: fixes.Fix) -> str | None:
    match fix:
        case fixes.Flag(source, target, after, before, id):
            event, number = f"HardEvent::{_pipe(source)}_{_pipe(target)}", "ID" if id is None else f"EVENT_ID{id}"
            return f"SetFlag<{event}>({number}) after {after} and WaitFlag<{event}>({number}) before {before}"
        case fixes.PipeBarrier(pipe, before):
            return f"PipeBarrier<PIPE_{_pipe(pipe)}>() before {before}"
        case fixes.FlipUnitFlag(pipe, line):
            return "unitFlag = 3 " + (f"at {line}" if line else f"on the last {_WITH_UNIT_FLAG[pipe]} of each result")
        case fixes.MissingFlip(pipe, last_use):
            last = f" (the last with a unitFlag is at {last_use})" * bool(last_use)
            return f"no further {_WITH_UNIT_FLAG[pipe]} on these blocks has unitFlag = 3{last}"
        case fixes.CrossCoreFlag(source, target, after, before, between_vectors):
            mode = 1 if between_vectors else 2
            return (
                f"CrossCoreSetFlag<{mode}, PIPE_{_pipe(source)}>(N) after {after} and"
                f" CrossCoreWaitFlag<{mode}, PIPE_{_pipe(target)}>(N) before {before}, with a free id N"
            )
        case fixes.OwnBytes(blocks, copy):
            return f"{fixes.OwnBytes(blocks)}" + ", or accumulate after SetAtomicAdd<T>()" * bool(copy)
        case fixes.WriteFirst(on_cube=True):
            return (
                "write those bytes first (DataCopy, Fill, LoadData or Mmad), or keep them out with a smaller m, n or k"
            )
        case fixes.MemoryBarrier(kind, before):
            first, second = kind.split("_")
            return f"Reg::LocalMemBar<{_ACCESSES[first]}, {_ACCESSES[second]}>() before {before}"
    template = _TEMPLATES.get(type(fix))
    return template and template.format_map(vars(fix))


def _comments(source: str) -> Iterator[tuple[str, range]]:
    """A comment on any line of a statement speaks for all its lines. The head of a block is a statement."""
    comments: list[tuple[str, int]] = []
    statements: list[range] = []
    line, first, depth, before, is_directive = 1, 0, 0, ";", False
    for token in _TOKEN.finditer(source):
        word = token[0]
        if token["comment"]:
            comments.append((" ".join(word.split()), line))
        elif not word.endswith("\n"):
            is_directive |= word == "#" and not first
            first = first or line
            opens = word in "([" or (word == "{" and (depth or _opens_a_list(source, token.start(), before)))
            is_inside, depth, before = depth or opens, max(depth + bool(opens) - (word in ")]}"), 0), word
            if word in ";{}" and not is_inside and not is_directive:
                statements.append(range(first, line + 1))
                first = 0
        elif is_directive and word == "\n":
            first, depth, before, is_directive = 0, 0, ";", False
        line += word.count("\n")
    for text, line in comments:
        if "hwmodel:" in text:
            yield from ((text, lines) for lines in [range(line, line + 1), *statements] if line in lines)


def _opens_a_list(source: str, at: int, before: str) -> bool:
    """Rather than a block: an initialiser closes before any semicolon."""
    closing, semicolon = source.find("}", at), source.find(";", at)
    return before not in _BEFORE_A_BLOCK and 0 <= closing < semicolon


ASCEND_C = Language(_spell, _comments, lambda name: _TYPES.get(name, name))
