"""One source, and the fewest compilations of it that do what the vendor's three would."""

import copy
import hashlib
import os
from collections.abc import Mapping
from typing import NamedTuple, Self

from hwmodel.frontends.ascendc.building.core_types import inferred_ratio, stated_ratio
from hwmodel.frontends.ascendc.building.includes import INCLUDE, files_of
from hwmodel.frontends.ascendc.building.outline import RATIOS, Outline
from hwmodel.frontends.ascendc.building.rewrite import rewritten
from hwmodel.frontends.ascendc.building.sides import Side
from hwmodel.frontends.ascendc.building.splitting import Split, core_type_is_constant, core_type_uses
from hwmodel.frontends.ascendc.building.tokens import Tokens

_OURS = f"{INCLUDE}{os.sep}"
_SIDES = {RATIOS["__vector__"]: {Side.VECTOR}, RATIOS["__cube__"]: {Side.CUBE}}


class Variant(NamedTuple):
    text: str  # plain C++
    split: Split | None  # None if it serves every side


class Unit:
    """`texts` are preprocessed. A side that has none has the vector cores'."""

    def __init__(self, texts: Mapping[Side, str]) -> None:
        self.text = texts[Side.VECTOR]
        self.files = list(dict.fromkeys(path for text in texts.values() for path in files_of(text)))
        self._texts = {Side.CUBE: self.text, **texts}
        outlines = {text: Outline(Tokens(text, _OURS)) for text in set(texts.values())}
        self._outlines = {side: outlines[text] for side, text in self._texts.items()}
        self._ending = ""
        self._rewritten: dict[bool, list[Variant]] = {}
        kernels = [each for outline in outlines.values() for each in outline if each.is_kernel]
        cube, vector = self._outlines[Side.CUBE], self._outlines[Side.VECTOR]
        self._inferred = {
            each.name: inferred_ratio(each.name, cube, vector) for each in kernels if not stated_ratio(each)
        }
        self._sides = self._sides_in_use({stated_ratio(each) or self._inferred[each.name] for each in kernels})

    def followed_by(self, ending: str) -> Self:
        longer = copy.copy(self)
        longer._ending += ending
        return longer

    @property
    def may_be_split(self) -> bool:
        """Whether it asks for its core type, and is first compiled so that the answer comes at run time."""
        return not self._must_be_split() and any(core_type_uses(self._outlines[self._sides[0]].tokens))

    def variants(self, is_split: bool = False) -> list[Variant]:
        """The first is the one whose host code runs."""
        if is_split not in self._rewritten:
            digest = hashlib.sha256(os.fsencode("".join(self._texts.values()))).hexdigest()[:15]
            splits: list[Split | None] = [None]
            if is_split or self._must_be_split():
                splits = [Split(digest, side) for side in self._sides]
            texts = [self._texts[split.side if split else self._sides[0]] for split in splits]
            self._rewritten[is_split] = [
                Variant(rewritten(text, _OURS, self._inferred, split), split)
                for text, split in zip(texts, splits, strict=True)
            ]
        return [each._replace(text=each.text + self._ending) for each in self._rewritten[is_split]]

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
