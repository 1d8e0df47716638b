"""What the model says about a faulty kernel."""

import linecache
import os
import sys
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from hwmodel.base.fixes import Fix

Kind = Literal[
    "race",
    "deadlock",
    "unpaired-flag",
    "out-of-bounds",
    "misaligned",
    "capacity",
    "uninitialized",
    "invalid-argument",
    "not-portable",
]
Severity = Literal["error", "warning", "advice"]  # advice is about code that is often right, and fails no gate
WRITE = "write"  # the rule of an out-of-bounds finding whose access is a write
STEP_LIMIT = "--max-steps or simulate(max_steps=...)"  # a sweep puts its own key in its place
_TEXT_WIDTH = 100


class _Facts:
    """What a message says, as data. These are no fields of a Finding, since only the words are saved."""

    fixes: tuple[Fix, ...] = ()  # those that its message words
    rule = ""  # tells apart findings of one kind on one line
    needs_values = False  # whether it takes values, which a timing-only launch lacks, to tell how grave it is

    def with_fixes(self, *fixes: Fix | str) -> Self:
        """Those that are mere text are left out."""
        self.fixes = tuple(fix for fix in fixes if isinstance(fix, Fix))
        return self


@dataclass
class Finding(_Facts):
    """One fault of a kernel. `lines` holds `path:line` strings, and `count` says how often it happened.

    `events` has the rows of `launch.events` that are at fault in its first 1,000 occurrences. It is empty for a
    fault outside any instruction, such as a tile that is too large, and for an error.
    """

    kind: Kind
    severity: Severity
    message: str
    lines: list[str] = field(default_factory=list)
    count: int = 1
    events: list[int] = field(default_factory=list, repr=False, compare=False)

    def __str__(self) -> str:
        return self._text(lambda line: wrapped(line, hanging=4))

    def _text(self, split: Callable[[str], list[str]]) -> str:
        repeats = f" ({self.count} times)" if self.count > 1 else ""
        message = f"{self.severity} [{self.kind}]{repeats}: {self.message}"
        parts = (part for line in message.split("\n") for part in split(line))
        return "\n".join([*parts, *map(_quote, dict.fromkeys(self.lines))])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def file_name(path: str) -> str:
    """What the user calls the file that code came from: a notebook's cell is `In[3]`, not a temporary file."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = shell and hasattr(shell.compile, "format_code_name") and shell.compile.format_code_name(path)  # IPython 8
    if not cell or path not in linecache.cache:
        return path
    linecache.cache[cell[1]] = linecache.cache[path]  # so that its lines can be quoted
    return cell[1]


def source_text(line: str) -> str:
    """The text at `path:line`, or nothing if it cannot be read."""
    path, _, number = line.rpartition(":")
    return linecache.getline(path, int(number)).strip() if number.isdecimal() else ""


def source_files(lines: Iterable[str]) -> dict[str, list[str]]:
    """The text of each file that one of the `path:line` names, if it can be read."""
    paths = sorted({line.rpartition(":")[0] for line in lines})
    return {path: text for path in paths if (text := linecache.getlines(path))}


def short(line: str) -> str:
    """A `path:line` as a message gives it."""
    return os.path.basename(line)


def wrapped(sentence: str, hanging: int = 2) -> list[str]:
    indent = " " * hanging
    return textwrap.wrap(
        sentence, _TEXT_WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _quote(line: str) -> str:
    source = source_text(line)
    return f"  {line}: {source}" if source else f"  {line}"


class KernelError(Exception):
    """A kernel did something that faults or hangs on the chip, or that the model does not cover."""

    def __init__(self, *findings: Finding) -> None:
        # SimPy and pickle both rebuild an exception from its args.
        super().__init__(*findings)
        self.findings = list(findings)

    def __str__(self) -> str:
        """Not wrapped, since tests match patterns against it."""
        return "\n".join(finding._text(str.splitlines) for finding in self.findings)


class Fault(_Facts, ValueError):
    """A broken rule, raised where the kernel's line is not known. The machine turns it into a KernelError."""

    def __init__(self, message: str, kind: Kind = "invalid-argument") -> None:
        super().__init__(message, kind)
        self.message = message
        self.kind = kind

    def __str__(self) -> str:
        return self.message


def endless(evidence: str) -> Fault:
    advice = f"If it is only long, raise the limit with {STEP_LIMIT}"
    return Fault(f"{evidence}, and is stopped here as endless. {advice}", "deadlock")


class UnknownName(Fault, AttributeError):
    """A name that a front end lacks. It is an AttributeError too, so that `hasattr` and imports work."""


class ArgumentError(Fault):
    """A launch's argument does not fit the kernel's annotation."""


class SyntaxFault(Fault):
    """A rule for which the vendor's parser raises ParserSyntaxError."""


class TypeFault(Fault):
    """A rule for which the vendor's parser raises ParserTypeError."""


class KernelValueError(KernelError, ValueError):
    """The vendor's launcher raises ValueError for most mistakes, and programs rely on that."""


class KernelTypeError(KernelValueError, TypeError):
    """For a wrong argument, it raises TypeError or ValueError."""


class ParserError(KernelValueError):
    """What the vendor's parser rejects. Programs catch it and its subclasses by these names."""


class ParserSyntaxError(ParserError):
    pass


class ParserTypeError(ParserError):
    pass


_ERRORS = {ArgumentError: KernelTypeError, SyntaxFault: ParserSyntaxError, TypeFault: ParserTypeError}


def located(fault: Fault, line: str) -> KernelError:
    error = next((error for kind, error in _ERRORS.items() if isinstance(fault, kind)), KernelValueError)
    return error(Finding(fault.kind, "error", fault.message, [line]).with_fixes(*fault.fixes))
