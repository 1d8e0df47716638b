"""Element types, and conversion between them."""

from hwmodel.dtypes.element import (
    BF16,
    BOOL,
    FP16,
    FP32,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    DType,
    unsigned,
)

__all__ = [
    "BF16",
    "BOOL",
    "FP16",
    "FP32",
    "INT8",
    "INT16",
    "INT32",
    "INT64",
    "UINT8",
    "UINT16",
    "UINT32",
    "UINT64",
    "DType",
    "unsigned",
]
