"""Writes reference/operations.md from the definitions of the operations and the default chip."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hwmodel import asc
from hwmodel.base import dtypes
from hwmodel.chip import DEFAULT_CHIP, load_chip
from hwmodel.chip.figures import chip_figures
from hwmodel.frontends.pypto.operations.simt import SIMT
from hwmodel.frontends.pypto.pipeline import PIPELINE
from hwmodel.frontends.pypto.running.registry import PL, SYSTEM, VF, Description
from hwmodel.isa.arithmetic import INTEGERS
from hwmodel.isa.copies import BIAS_DTYPES

PAGE = Path(__file__).parents[1] / "reference/operations.md"

_INTRODUCTION = f"""\
# Operations

`python docs/generators/make_operations.py` writes this page from the definitions of the operations. Do not edit it.

- **Pipe**: where the instruction runs. Among several, the operands' buffers decide. A lower-case word is the argument
  that names the pipe, and `all` is every pipe.
- **Types**: the `pl.DT_*` types of the main operand. Where the cell is empty, there is no such single list.
- **Timed as**: machine instructions of the vector unit ([their timing](vector-timing.md)), or a key of the
  [chip description](chips.md).
- **Basis**: whether those figures of `{DEFAULT_CHIP}` are documented, fitted or assumed. `hwmodel chips {DEFAULT_CHIP}`
  gives each one's source. The basis is that of the figures, not of our choice of instructions for an operation.
"""
_BASES = ("documented", "fitted", "assumed")
_DTYPES = [dtype for dtype in vars(dtypes).values() if isinstance(dtype, dtypes.DType)]
_PATHS = {"MTE2": ("gm_to",), "MTE3": ("ub_to",), "MTE1": ("l1_to",), "FIXP": ("l0c_to", "l1_to_fixpipe")}
_FIGURES = chip_figures(load_chip())

# The Ascend C intrinsics are plain functions, outside the registry.
_ASC = dict.fromkeys(("copy_l12bt", "copy_l12bt_sync"), Description("MTE1", BIAS_DTYPES, "paths.l1_to_bias_table"))
_ASC_REG = {
    "Adds": VF.instructions["adds"],
    "And": VF.instructions["and_"]._replace(dtypes=(dtypes.BOOL, *INTEGERS)),
    "CreateMask": VF.instructions["create_mask"],
    "Gather": VF.instructions["gather"]._replace(timing="vgather2, vselr"),
    "GatherB": VF.instructions["gather"]._replace(timing="vgatherb"),
    "LoadAlign": Description("VECTOR", (), "vlds, plds"),
    "StoreAlign": Description("VECTOR", (), "vsts, psts"),
    "UpdateMask": VF.instructions["update_mask"],
}


def page() -> str:
    sections = [_section(each.name, each.instructions, each.members) for each in (PL, SYSTEM, VF, SIMT, PIPELINE)]
    sections += [_section("asc", _ASC, asc.__all__), _section("asc.Reg", _ASC_REG, asc.Reg.__all__)]
    return "\n".join([_INTRODUCTION, *sections])


def _section(title: str, instructions: dict[str, Description], names: Iterable[str]) -> str:
    lines = [f"## {title}", ""]
    if instructions:
        lines += ["| Operation | Pipe | Types | Timed as | Basis |", "|---|---|---|---|---|"]
        lines += [*(_row(name, instructions[name]) for name in sorted(instructions)), ""]
    if others := sorted(set(names) - set(instructions), key=lambda name: (name.lower(), name)):
        lines += [f"Names that issue no instruction: {', '.join(f'`{name}`' for name in others)}.", ""]
    return "\n".join(lines)


def _row(name: str, description: Description) -> str:
    types = ", ".join(repr(dtype).removeprefix("DT_") for dtype in _DTYPES if dtype in description.dtypes)
    timings, bases = [], set()
    for part in description.timing.split(", "):
        keys = {word: list(_keys(word, description.pipes)) for word in part.split()}
        if all(keys.values()):
            timings += [f"`{word}`" for word in keys]
            bases |= {str(_FIGURES[key].basis).partition(":")[0] for found in keys.values() for key in found}
        elif len(keys) == 1 or any(keys.values()):
            raise LookupError(f"{name} is timed as {part}, for which the chip has no figure")
        else:
            timings.append(part)  # a remark
    timed_as, basis = ", ".join(dict.fromkeys(timings)), ", ".join(sorted(bases, key=_BASES.index))
    return f"| `{name}` | {description.pipes} | {types} | {timed_as} | {basis} |"


def _keys(timing: str, pipes: str) -> Iterator[str]:
    """The figures behind a section of the chip, or behind all forms of a machine instruction."""
    prefix: str | tuple[str, ...] = "vector.barriers." if timing == "mem_bar" else f"{timing}."
    if timing == "paths":
        prefix = tuple(f"paths.{start}" for pipe, starts in _PATHS.items() if pipe in pipes for start in starts)
    for key in _FIGURES:
        forms = key.partition("vector.instructions.")[2].split()
        if f"{key}.".startswith(prefix) or timing in (form.partition("/")[0] for form in forms):
            yield key


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
