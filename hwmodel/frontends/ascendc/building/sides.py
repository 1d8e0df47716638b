"""The vendor compiles a source for the host, the cube and the vector cores, each time with other macros."""

import re
from enum import Enum

from hwmodel.frontends.ascendc.building.includes import files_of


class Side(Enum):
    """The values are those of `g_coreType`."""

    HOST = 0
    CUBE = 1
    VECTOR = 2


_DEVICE = ["__NPU_ARCH__=3510", "__CCE_AICORE__=310", "__DAV_C310__", "__NPU_DEVICE__"]
MACROS = {
    Side.HOST: ["__NPU_HOST__", "__ASC_NPU_HOST__"],
    Side.CUBE: [*_DEVICE, "__DAV_CUBE__", "__DAV_C310_CUBE__", "SPLIT_CORE_CUBE"],
    Side.VECTOR: [*_DEVICE, "__DAV_VEC__", "__DAV_C310_VEC__", "SPLIT_CORE_VEC"],
}


class Texts(dict[Side, str]):
    """A source, preprocessed. A side that has no text has the vector cores'."""

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(path for text in self.values() for path in files_of(text)))


def may_differ(text: str, one: Side, other: Side) -> bool:
    """Whether a file mentions a macro that only one of the two has."""
    names = (macro.partition("=")[0] for macro in set(MACROS[one]) ^ set(MACROS[other]))
    return bool(re.search(rf"\b({'|'.join(names)})\b", text))
