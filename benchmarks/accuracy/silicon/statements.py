"""The notation of a silicon case's computation: `RESULT = NAME(OPERAND, ...)`, with ` merging` to keep masked lanes.

An operand is a name, a number, `lowest`, or the address `BUFFER + BYTES * i` in pass i of a loop. NAME is an operation
of `pl` on whole buffers, or of `vf` on registers under the latest mask. A vector function also has those in FORMS.
"""

import re
from typing import NamedTuple

FORMS = {
    "update_mask": "MASK = update_mask()",  # the lanes that are left in this pass
    "first_lanes": "MASK = first_lanes(COUNT)",
    "dup": "REGISTER = dup(VALUE)",
    "load": "REGISTER = load(BUFFER)",
    "load_broadcast": "REGISTER = load_broadcast(BUFFER)",
    "store": "store(BUFFER, REGISTER)",
    "store_unaligned": "store_unaligned(BUFFER, REGISTER)",  # one element
    "store_blocks": "store_blocks(BUFFER, REGISTER, STRIDE)",  # in blocks of 32 B
    "membar": "membar(EARLIER, LATER)",  # store and load, load and store, or all and all
}
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
ADDRESS = re.compile(r"(\w+) \+ (\d+) \* i")
_NAME = r"[a-z][a-z0-9_]*"
_OPERAND = rf"(?:{_NAME}(?: \+ \d+ \* i)?|{NUMBER.pattern})"
_STATEMENT = re.compile(rf"(?:({_NAME}) = )?({_NAME})\(({_OPERAND}(?:, {_OPERAND})*)?\)( merging)?")


class Statement(NamedTuple):
    result: str | None
    name: str
    operands: list[str]
    merging: bool

    @property
    def reaches_memory(self) -> bool:
        return self.name in FORMS and "BUFFER" in FORMS[self.name]


def parse(text: object) -> Statement:
    if not isinstance(text, str) or not (match := _STATEMENT.fullmatch(text)):
        raise ValueError(f"cannot read the statement {text!r}; write it like 'y = mul(x, x)'")
    statement = Statement(match[1], match[2], match[3].split(", ") if match[3] else [], bool(match[4]))
    if form := FORMS.get(statement.name):
        count = 0 if form.endswith("()") else form.count(",") + 1
        if (bool(statement.result), len(statement.operands), statement.merging) != ("=" in form, count, False):
            raise ValueError(f"{text!r} should have the form {form}")
    elif not statement.result or not statement.operands:
        raise ValueError(f"{text!r} needs a result and an operand")
    return statement
