"""The compiler's messages, each at the user's line. The compiler saw rewritten text, so we quote the user's own."""

import os
import re
from dataclasses import dataclass, field
from typing import Self

from hwmodel.base.findings import source_text
from hwmodel.frontends.ascendc.building.includes import is_the_users
from hwmodel.frontends.ascendc.building.refusals import refusal

_MOST_ERRORS, _MOST_NOTES, _WIDEST_NOTE = 5, 4, 240
_DIAGNOSTIC = re.compile(
    r"(?P<path>[/<].*?):(?P<number>\d+)(?::\d+)?: +(?:(?:fatal )?(?P<kind>error|note): )?(?P<text>.*)"
)
_ASSERTION = re.compile(r"static[ _]assert(ion)? failed")
_NO_MAIN = re.compile(r"undefined (reference to `main'|symbol: main\b)")
_FLOAT = re.compile(r"hw::Float<[\w ]+, (\d, \d+)(?:, \w+)?>")
_FLOAT_NAMES = {"5, 10": "half", "8, 7": "bfloat16_t", "5, 2": "fp8_e5m2_t", "4, 3": "fp8_e4m3fn_t"}
_BUILT_FILE = re.compile(r"\S*[0-9a-f]{32}\.hwmodel:? ?")


class CompileError(Exception):
    """An Ascend C source does not compile or link. Its text is the compiler's message."""

    failed_assertion = False  # whether the first error is a static_assert

    @classmethod
    def of(cls, output: str) -> Self:
        if refused := refusal(output):
            return cls(refused)
        if _NO_MAIN.search(output):
            return cls("no source defines `main`. To launch a kernel without one, use hwmodel.compile in Python")
        errors = _errors(_FLOAT.sub(lambda found: _FLOAT_NAMES.get(found[1], found[0]), output))
        if not errors:  # the linker's, or one about an option
            return cls(_BUILT_FILE.sub("", output).strip())
        texts = list(dict.fromkeys(map(str, errors)))
        texts[_MOST_ERRORS:] = [f"... and {len(texts) - _MOST_ERRORS} more"] * (len(texts) > _MOST_ERRORS)
        error = cls("\n".join(texts))
        error.failed_assertion = bool(_ASSERTION.match(errors[0].text))
        return error


@dataclass
class _Error:
    text: str
    places: list[str]  # its own, then those that led to it, innermost first
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        place, *outer = list(dict.fromkeys(filter(is_the_users, self.places))) or self.places[:1]
        if place.startswith("<"):  # such as the line that names a template's instance
            return f"error: {self.text}"
        lines = [f"{place}: error: {self.text}", f"    {source_text(place)}".rstrip()]
        lines += [f"  required from {each}: {source_text(each)}" for each in outer[-1:]]
        lines += [f"  note: {note[:_WIDEST_NOTE]}" for note in list(dict.fromkeys(self.notes))[:_MOST_NOTES]]
        if not is_the_users(place):
            lines.append("  note: that header is not yours, so a macro of yours may have the name of something in it")
        return "\n".join(filter(None, lines))


def _errors(output: str) -> list[_Error]:
    """g++ says what led to an error before it, once for all the errors of a function. clang says so in notes after."""
    errors: list[_Error] = []
    leading: list[str] = []
    for line in output.splitlines():
        if not (found := _DIAGNOSTIC.fullmatch(line)):
            leading = leading if " In lambda function" in line else []
            continue
        place, text = f"{found['path']}:{found['number']}", found["text"]
        if found["kind"] == "error":
            errors.append(_Error(text, [place, *leading]))
        elif not found["kind"]:
            leading.append(place)
        elif errors and text.endswith("requested here"):
            errors[-1].places.append(place)
        elif errors and (is_the_users(place) or text.startswith("candidate")):
            is_elsewhere = is_the_users(place) and place != errors[-1].places[0]
            errors[-1].notes.append(f"{os.path.basename(place)}: " * is_elsewhere + text.strip())
    return errors
