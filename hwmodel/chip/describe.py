"""The text of `hwmodel chips`."""

from collections.abc import Mapping, Sequence

from hwmodel.chip.figures import chip_figures
from hwmodel.chip.load import DEFAULT_CHIP, ChipSpec, chip_digest, load_chip, preset_names

_WIDEST_COLUMN = 38  # a longer cell shifts only its own row


def list_chips() -> str:
    rows = [("chip", "cube + vector cores", "clock", "GM bandwidth", "")]
    for chip in map(load_chip, preset_names()):
        cores = f"{chip.ai_cores} + {2 * chip.ai_cores}"
        note = "(default)" if chip.name == DEFAULT_CHIP else ""
        rows.append((chip.name, cores, f"{chip.clock:g} MHz", f"{chip.gm.bandwidth:g} GB/s", note))
    return _table(rows)


def describe_chip(spec: ChipSpec, overrides: Mapping[str, object] | None = None) -> str:
    """Every figure on a line of its own, under the key that `--set` takes."""
    chip = load_chip(spec, overrides)
    rows = [("key", "value", "basis")]
    for key, figure in chip_figures(chip).items():
        value = f"{_as_typed(figure.plain())} {figure.unit or ''}".strip()
        rows.append((key, value, figure.basis or f"set by {figure.where}"))
    return f"{chip.name} (digest {chip_digest(chip)})\n\n{_table(rows)}"


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_typed, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
