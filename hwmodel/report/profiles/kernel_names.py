"""Which of a program's kernels a name in a profiler's file stands for."""

import re
from collections.abc import Collection

# What compilers and launchers add: a tiling key, a hash, the kind of core. Any other word makes it another kernel.
_BEFORE = r"(?i:pypto_|auto_gen_)?"
_WORDS = r"\d+|[0-9a-f]{8,}|mix|ai[cv]|kernel\d*|impl|custom|simt|entry|tilingkey|high|performance|precision"
_TYPES = r"(?:b?f|fp|b?float|u?int)\d+|half|float|nd|nz"
_AFTER = rf"(?i:_+(?:{_WORDS}|{_TYPES}))*"


def kernels_named(names: Collection[str], kernels: Collection[str]) -> dict[str, str]:
    """A kernel for each of the names that has one.

    A kernel takes only the names that are spelt most like its own: beside `add`, `Add` is the library's operator.
    """
    found: dict[str, tuple[int, str]] = {}
    for name in names:
        fits = [(likeness, kernel) for kernel in kernels if (likeness := _likeness(name, kernel))]
        if fits:
            found[name] = max(fits, key=lambda fit: (fit[0], len(fit[1])))
    best = {kernel: likeness for likeness, kernel in sorted(found.values())}
    return {name: kernel for name, (likeness, kernel) in found.items() if likeness == best[kernel]}


def _likeness(name: str, kernel: str) -> int:
    plain = _plain(name)
    if name == kernel or re.fullmatch(_BEFORE + re.escape(kernel) + _AFTER, plain):
        return 2
    loosely = "_?".join(map(re.escape, kernel.replace("_", "")))  # AddCustom for add_custom
    return int(bool(re.fullmatch(f"{_BEFORE}_?{loosely}{_AFTER}", plain, re.I)))


def _plain(name: str) -> str:
    """A C++ function's name without its namespaces and parameters, whether it is mangled or not."""
    if mangled := re.match(r"_Z(N?)L?(?=\d)", name):
        rest = name[mangled.end() :]
        while length := re.match(r"\d{1,4}", rest):
            end = length.end() + int(length[0])
            name, rest = rest[length.end() : end], rest[end:] if mangled[1] else ""
        return name
    return re.split("[<(]", name)[0].removeprefix("void ").rpartition("::")[2].strip()
