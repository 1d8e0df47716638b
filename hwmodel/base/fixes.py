"""What a finding asks the kernel's author to write, in the hardware's terms.

A message holds `str(fix)`, and the launch's `Language` puts its own spelling there. Pipes go by their names, and
`after`, `before` and `line` are a `path:line` as messages give it. A fix that reads alike in every language is text.
"""

from dataclasses import dataclass
from typing import ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True)
class Fix:
    """Every subclass is a frozen dataclass."""

    wording: ClassVar[str]  # with fields in braces

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)

    def __str__(self) -> str:
        return self.wording.format_map(vars(self))


# Within a core


class Flag(Fix):
    source: str
    target: str
    after: str
    before: str
    id: int | None = None  # one that the launch left free, if any is known

    def __str__(self) -> str:
        id = "ID" if self.id is None else self.id
        return f"set flag {self.source}->{self.target} {id} after {self.after} and wait for it before {self.before}"


class AnotherFlagId(Fix):
    wording = "another id for the second set"


class PipeBarrier(Fix):
    pipe: str
    before: str
    wording = "a barrier of {pipe} before {before}"


class Unlock(Fix):
    wording = "unlock it on the same pipe"


class FlipUnitFlag(Fix):
    """On one line, or else wherever the pipe finishes with a result."""

    pipe: str
    line: str = ""

    def __str__(self) -> str:
        where = f"at {self.line}" if self.line else "with its last instruction on each result"
        return f"let {self.pipe} flip the unit flag {where}"


class MissingFlip(Fix):
    pipe: str
    last_use: str = ""

    def __str__(self) -> str:
        last = f" (its last use of it is at {self.last_use})" * bool(self.last_use)
        return f"{self.pipe} does not flip it again on these blocks{last}"


# Between cores


class CrossCoreFlag(Fix):
    source: str
    target: str
    after: str
    before: str
    between_vectors: bool

    def __str__(self) -> str:
        flag = "vector-pair" if self.between_vectors else "cross-core"
        return (
            f"set {flag} flag N on {self.source} after {self.after}"
            f" and wait for it on {self.target} before {self.before}, with a free id N"
        )


class AwaitEachVectorCore(Fix):
    id_offset: int
    wording = (
        "on both sides use flags with one partner, where the cube awaits vector core 0 by the id and vector core 1"
        " by the id + {id_offset}"
    )


class SignalEachVectorCore(Fix):
    id_offset: int
    wording = "by a flag with one partner, the cube reaches vector core 1 by the id + {id_offset}"


class BarrierOfCores(Fix):
    after: str
    before: str
    wording = "a barrier of all cores between {after} and {before}"


class MeetOnlyLaunchedCores(Fix):
    wording = "keep the barrier to the kernel's kind of core, or launch both kinds"


class OwnBytes(Fix):
    blocks: tuple[int, int]
    copy: str = ""  # the operation's name, if one copy to GM races with itself and so could add atomically

    def __str__(self) -> str:
        otherwise = ", or accumulate with an atomic add" * bool(self.copy)
        return f"give blocks {self.blocks[0]} and {self.blocks[1]} bytes of their own{otherwise}"


class SplitBySubBlock(Fix):
    wording = "split the work by the index of the sub-block"


class KeepToOneSide(Fix):
    wording = "keep it to one kind of core"


# The scalar unit's cache


class FlushCache(Fix):
    tensor: str
    wording = "flush tensor {tensor} from the scalar cache"


class CopyInstead(Fix):
    wording = "write them with a copy from UB"


# Undefined data


class WriteFirst(Fix):
    on_cube: bool = False
    wording = "write those bytes first, or keep them out with a mask or a smaller extent"


class WidenStore(Fix):
    wording = "let that store write them too, or keep them out with a mask or a smaller extent"


# Inside a vector function


class MemoryBarrier(Fix):
    kind: str  # such as vst_vld
    before: str
    wording = "a {kind} memory barrier before {before}"


class PrimeAlignment(Fix):
    wording = "an unaligned load needs its alignment register primed first"


class PrimeAlignmentAgain(Fix):
    wording = "prime the register again"


class FlushAlignment(Fix):
    wording = "flush the register there"


class MissingAlignmentFlush(Fix):
    wording = "no flush of its alignment register follows this store"


class SqueezeFirst(Fix):
    wording = "a store by AR needs a squeeze that counts into AR before it"


class SqueezeWithoutCount(Fix):
    wording = "stores by AR, but none has followed the last one: leave the count out where it is not needed"
