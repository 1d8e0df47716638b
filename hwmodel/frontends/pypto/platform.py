"""What a host program can ask about the chip."""

from typing import NamedTuple

from hwmodel.runtime import chip_in_force


class PlatformInfo(NamedTuple):
    soc_version: str
    arch: str
    core_num: int
    cube_core_num: int
    vector_core_num: int


def get_platform_info(force_refresh: bool = False) -> PlatformInfo:
    """Of the chip that launches run on now. Nothing is cached, so the answer is always fresh."""
    cores = chip_in_force().ai_cores
    return PlatformInfo("DAV_3510", "a5", cores, cores, 2 * cores)
