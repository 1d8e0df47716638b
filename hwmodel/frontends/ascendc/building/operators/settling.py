"""Answers the macros that a preprocessed source has left for its build. Lines stay as they are."""

import re

from hwmodel.frontends.ascendc.building.operators.keys import settle_key
from hwmodel.frontends.ascendc.building.operators.source import Source
from hwmodel.frontends.ascendc.building.operators.task_types import settle_task_types
from hwmodel.frontends.ascendc.building.operators.templates import Templates
from hwmodel.frontends.ascendc.building.operators.tiling_structs import settle_tiling_structs

_LEFT = ("KERNEL_TASK_TYPE", "TILING_KEY_VAR", "REGISTER_TILING_", "HW_TILING_", "HW_HOST_", "ASCENDC_TPL_")
_HAS_TEMPLATES = re.compile(r"\bASCENDC_TPL_ARGS_DECL\s*\(")


def settled(preprocessed: str, key: int | None = None) -> str:
    if key is None and not any(name in preprocessed for name in _LEFT):
        return preprocessed
    source = Source(preprocessed)
    templates = Templates(source)
    instance = templates.of_key(key) if templates and key is not None else None
    settle_key(source, key)
    settle_tiling_structs(source, key, instance and instance.tiling_struct)
    settle_task_types(source, key, instance and instance.task_type)
    return str(source)


def templates_of(preprocessed: str) -> Templates | None:
    return Templates(Source(preprocessed)) if _HAS_TEMPLATES.search(preprocessed) else None
