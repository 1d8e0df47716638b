"""The macros that name the type and the format of each of an operator's tensors."""

import re
from collections.abc import Sequence

from hwmodel.frontends.ascendc.building.includes import INCLUDE, with_headers

TYPES = {
    "DT_FLOAT": "float",
    "DT_FLOAT16": "half",
    "DT_BF16": "bfloat16_t",
    "DT_DOUBLE": "double",
    "DT_BOOL": "bool",
    **{f"DT_{sign}INT{bits}": f"{sign.lower()}int{bits}_t" for sign in ("", "U") for bits in (8, 16, 32, 64)},
    "DT_INT4": "int4b_t",
    "DT_COMPLEX32": "complex32",
    "DT_COMPLEX64": "complex64",
    "DT_HIFLOAT8": "hifloat8_t",
    "DT_FLOAT8_E5M2": "fp8_e5m2_t",
    "DT_FLOAT8_E4M3FN": "fp8_e4m3fn_t",
    "DT_FLOAT8_E8M0": "fp8_e8m0_t",
    "DT_FLOAT4_E2M1": "fp4x2_e2m1_t",
    "DT_FLOAT4_E1M2": "fp4x2_e1m2_t",
}
CONSTANTS = {spelling: constant for constant, spelling in TYPES.items()} | {"int": "DT_INT32"}
KEY_MARK = "hw_key"  # it is 0 both in C++ and in #if, and shows where a source has used the key
_OF_OPERATORS = re.compile(
    r"\b(GET_TILING_DATA\w*|REGISTER_TILING_\w+|TILING_KEY_(IS|LIST)|ASCENDC_TPL_ARGS_DECL)\s*\("
    r"|\b(TILING_KEY_VAR|ORIG_DTYPE_\w+)\b|#\s*(el)?if\b.*\bFORMAT_\w+\s*[=!]=\s*FORMAT_"
)
_OWN_DEFINITION = re.compile(r"#\s*define\s+(GET_TILING_DATA|TILING_KEY_IS)\b")
_OF_A_TENSOR = re.compile(r"-D((?:ORIG_)?DTYPE|FORMAT)_(\w+)=(.*)")


def is_an_operator(sources: Sequence[str], options: Sequence[str]) -> bool:
    """Whether the sources use what only a library's build supplies, and do not supply it themselves."""
    texts = with_headers(sources, [option[2:] for option in options if option.startswith("-I")]).values()
    return any(map(_OF_OPERATORS.search, texts)) and not _OWN_DEFINITION.search("".join(list(texts)[: len(sources)]))


def operator_options(options: Sequence[str], key: int | None) -> list[str]:
    """To come before `options`. One of a tensor's DTYPE_ and ORIG_DTYPE_ gives the other. Its format is ND."""
    given = {(found[1], found[2]): found[3].strip() for found in map(_OF_A_TENSOR.fullmatch, options) if found}
    derived = {}
    for (kind, tensor), value in given.items():
        if kind == "DTYPE" and value in CONSTANTS:
            derived["ORIG_DTYPE", tensor] = CONSTANTS[value]
        elif kind == "ORIG_DTYPE" and value in TYPES:
            derived["DTYPE", tensor] = TYPES[value]
        derived["FORMAT", tensor] = "FORMAT_ND"
    macros = [f"-D{kind}_{tensor}={value}" for (kind, tensor), value in derived.items() if (kind, tensor) not in given]
    macros += [f"-DTILING_KEY_VAR=({KEY_MARK} + {key}UL)"] * (key is not None)
    return ["-include", str(INCLUDE / "hwmodel" / "operator.h"), *macros]
