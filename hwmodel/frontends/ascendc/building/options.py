"""The options of the vendor's compiler, as those of the host's."""

import re
from collections.abc import Sequence

from hwmodel.base.mistakes import ConfigError

ARCHITECTURE = "dav-3510"
PREFIXES = ("--cce-", "--npu-")  # of the options that only the vendor's compiler has

_TARGETS = {"--npu-arch": ARCHITECTURE, "--npu-soc": r"(?i)ascend(950|910_95)\w*", "--cce-aicore-arch": "dav-c310.*"}
# hwmodel/device.h reads these macros.
_SWITCHES = {"--cce-auto-sync": "HW_AUTO_SYNC", "--cce-simd-vf-fusion": "HW_FUSION"}
_MACROS = {
    "--cce-disable-asc-reserved-ubuf": "-D__ASC_DISABLE_RESERVED_UBUF__",
    "--cce-disable-vf-stack-reserved-ubuf": "-D__ASC_DISABLE_VF_STACK_RESERVED__",
}
_SETTINGS = {"on": 1, "true": 1, "off": 0, "false": 0}
# The first group says how to make code for the chip. The second would keep the model from following the host's code.
_IGNORED = re.compile(
    r"-dc|--sanitizer|--enable-simt|--asc-aicore-lang|--run-mode=\w+|-X(aicore|host)-(start|end)|-x(asc|cce)"
    r"|--cce-(res-usage|auto-sync-log=.*|no-dcache-flush|aicore-lang)"
    r"|-O\w*|-g(\d|gdb\d?|dwarf.*|line-tables-only)?|-f(lto|sanitize).*|-fomit-frame-pointer|-fno-rtti|-std=(c|gnu)\+\+1[14]"
)
_IGNORED_WITH_A_VALUE = ("-x", "-mllvm")


def for_the_host(options: Sequence[str]) -> list[str]:
    """Of an option that is given twice, the last counts."""
    kept: list[str] = []
    chosen: dict[str, str] = {}
    words = iter(options)
    for word in words:
        name, has_value, value = word.partition("=")
        if name in _TARGETS:
            chosen[name] = value if has_value else next(words, "")
        elif name in _SWITCHES:
            chosen[name] = value if has_value else "on"
        elif word in _IGNORED_WITH_A_VALUE:
            next(words, None)
        elif not _IGNORED.fullmatch(word):
            kept.append(_MACROS.get(word, word))
    if unknown := [word for word in kept if word.startswith(PREFIXES)]:
        raise ConfigError(f"the compiler's option {unknown[0]} is not modelled, or is misspelt")
    if target := next((name for name in _TARGETS if name in chosen), None):
        _check_target(target, chosen[target])
    return kept + [_macro(name, value) for name, value in chosen.items() if name in _SWITCHES]


def _check_target(name: str, value: str) -> None:
    if not re.fullmatch(_TARGETS[name], value):
        raise ConfigError(f"{name}={value} is not modelled: hwmodel is the Ascend 950, --npu-arch={ARCHITECTURE}")


def _macro(name: str, value: str) -> str:
    if value not in _SETTINGS:
        raise ConfigError(f"{name} is {value!r}, but must be one of {', '.join(_SETTINGS)}")
    return f"-D{_SWITCHES[name]}={_SETTINGS[value]}"
