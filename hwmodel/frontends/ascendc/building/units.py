"""One source, and the fewest compilations of it that do what the vendor's three would."""

import hashlib
import os
from collections.abc import Mapping
from typing import NamedTuple

from hwmodel.frontends.ascendc.building.core_types import inferred_ratio, stated_ratio
from hwmodel.frontends.ascendc.building.includes import INCLUDE
from hwmodel.frontends.ascendc.building.operators.settling import settled
from hwmodel.frontends.ascendc.building.outline import RATIOS, Outline
from hwmodel.frontends.ascendc.building.rewrite import rewritten
from hwmodel.frontends.ascendc.building.sides import Side, Texts
from hwmodel.frontends.ascendc.building.splitting import Split, core_type_is_constant, core_type_uses
from hwmodel.frontends.ascendc.building.tokens import Tokens

_OURS = f"{INCLUDE}{os.sep}"
_SIDES = {RATIOS["__vector__"]: {Side.VECTOR}, RATIOS["__cube__"]: {Side.CUBE}}


class Variant(NamedTuple):
    text: str  # plain C++
    split: Split | None  # None if it serves every side


class Unit:
    """`key` is an operator's tiling key, and `ending` is C++ to follow the source."""

    def __init__(self, preprocessed: Texts, key: int | None = None, ending: str = "") -> None:
        texts = {side: settled(text, key) for side, text in preprocessed.items()}
        self._texts = {Side.CUBE: texts[Side.VECTOR], **texts}
        outlines = {text: Outline(Tokens(text, _OURS)) for text in set(texts.values())}
        self._outlines = {side: outlines[text] for side, text in self._texts.items()}
        self._ending = ending
        kernels = [each for outline in outlines.values() for each in outline if each.is_kernel]
        cube, vector = self._outlines[Side.CUBE], self._outlines[Side.VECTOR]
        stated = {
            each.name: stated_ratio(each) for each in vector if each.is_kernel
        }  # the host may not see a task type
        self._inferred = {
            each.name: stated.get(each.name) or inferred_ratio(each.name, cube, vector)
            for each in kernels
            if not stated_ratio(each)
        }
        self._sides = self._sides_in_use({stated_ratio(each) or self._inferred[each.name] for each in kernels})

    @property
    def may_be_split(self) -> bool:
        """Whether it asks for its core type, and is first compiled so that the answer comes at run time."""
        return not self._must_be_split() and any(core_type_uses(self._outlines[self._sides[0]].tokens))

    def variants(self, is_split: bool = False) -> list[Variant]:
        """The first is the one whose host code runs."""
        digest = hashlib.sha256(os.fsencode("".join(self._texts.values()))).hexdigest()[:15]
        sides = self._sides if is_split or self._must_be_split() else []
        splits: Mapping[Side, Split | None] = {side: Split(digest, side) for side in sides} or {self._sides[0]: None}
        return [
            Variant(rewritten(self._texts[side], _OURS, self._inferred, split) + self._ending, split)
            for side, split in splits.items()
        ]

    def instantiated_names(self) -> set[str]:
        """Of the templates that it instantiates for other sources."""
        heads = ((each.name, each.head) for each in self._outlines[self._sides[0]])
        return {name for name, head in heads if head[0] == "template" and head[1:2] != ["<"]}

    def _must_be_split(self) -> bool:
        cube, vector = self._outlines[Side.CUBE], self._outlines[Side.VECTOR]
        differs = [each.words for each in cube] != [each.words for each in vector]
        return differs or Side.HOST in self._sides or core_type_is_constant(vector.tokens)

    def _sides_in_use(self, ratios: set[str]) -> list[Side]:
        both = {Side.VECTOR, Side.CUBE}
        sides = {side for ratio in ratios for side in _SIDES.get(ratio, both)}
        for outline in (self._outlines[side] for side in both):
            reached = {each.name for each in outline.reached_from(each for each in outline if each.is_kernel)}
            if any(each.is_exported and each.name not in reached for each in outline):
                sides = both  # it is there for the kernels of another source
        on_the_device = [side for side in (Side.VECTOR, Side.CUBE) if side in sides] or [Side.VECTOR]
        return [Side.HOST] * self._host_differs(on_the_device[0]) + on_the_device

    def _host_differs(self, side: Side) -> bool:
        if (host := self._outlines.get(Side.HOST)) is None:
            return False
        known = {each.words for each in self._outlines[side]}
        functions = (each for each in host if each.is_for_the_host and each.parameters and "constexpr" not in each.head)
        return any(each.words not in known for each in host.reached_from(functions, on_the_host=True))
