"""The `torch_npu` module."""

from typing import NoReturn

from hwmodel.findings import UnknownName
from hwmodel.host import npu

__all__ = ["npu"]


def __getattr__(name: str) -> NoReturn:
    raise UnknownName(f"torch_npu.{name} is not modelled")
