"""Whether the rest of a program could launch a kernel, had an assertion not stopped it.

One point with values cannot tell: its loop may have a single pass, or its parameters may skip a later kernel. So this
looks at every name that the remaining code mentions. When in doubt it says yes, which costs only time.
"""

import dis
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType

from hwmodel.commands.sweep.program.sources import is_installed
from hwmodel.report.launch import Launch

_LAUNCH_NOTHING = sys.stdlib_module_names | {"numpy", "torch", "ml_dtypes", "scipy", "pytest", "_pytest"}
_ANY_NAME = {"eval", "exec", "globals", "locals", "vars"}
_MOST_OBJECTS = 10_000


def may_launch_after(error: BaseException) -> bool:
    place, reach = error.__traceback__, _Reach()
    while place:
        frame = place.tb_frame
        if not is_installed(frame.f_code.co_filename):
            remaining = _remaining(frame.f_code, place.tb_lasti)
            if reach.by_code(remaining, {**frame.f_globals, **frame.f_locals}):
                return True
        place = place.tb_next
    return False


def _remaining(code: CodeType, offset: int) -> list[dis.Instruction]:
    """What comes after `offset`, and the whole of any loop around it."""
    instructions = list(dis.get_instructions(code))
    for instruction in instructions:
        if "BACKWARD" in instruction.opname and instruction.argval <= offset < instruction.offset:
            offset = instruction.argval - 1
    return [instruction for instruction in instructions if instruction.offset > offset]


def _mentioned(instructions: Iterable[dis.Instruction]) -> Iterator[str]:
    for instruction in instructions:
        operation, operand = instruction.opname, instruction.argval
        if isinstance(operand, CodeType):
            yield from _mentioned(dis.get_instructions(operand))
        elif operation == "IMPORT_NAME" and operand.partition(".")[0] not in _LAUNCH_NOTHING:
            yield "exec"
        elif any(f"LOAD_{scope}" in operation for scope in ("FAST", "DEREF", "GLOBAL", "NAME")):
            yield from operand if isinstance(operand, tuple) else [operand]


class _Reach:
    """Whether a kernel may be reached. A name that has no value yet can only get one from the other names."""

    def __init__(self) -> None:
        self._seen: dict[int, object] = {}

    def by_code(self, instructions: Iterable[dis.Instruction], names: Mapping[str, object]) -> bool:
        return any(name in _ANY_NAME or self._by_value(names.get(name)) for name in _mentioned(instructions))

    def _by_value(self, value: object) -> bool:
        if value is None or isinstance(value, int | float | str | Launch) or id(value) in self._seen:
            return False
        self._seen[id(value)] = value
        if len(self._seen) > _MOST_OBJECTS:
            return True
        if isinstance(value, list | tuple | set | dict):
            return any(map(self._by_value, value.values() if isinstance(value, dict) else value))
        if isinstance(value, FunctionType) and not is_installed(value.__code__.co_filename):
            return self._by_function(value)
        if isinstance(value, ModuleType):
            return value.__name__.partition(".")[0] not in _LAUNCH_NOTHING
        origin = str((value if inspect.isroutine(value) or isinstance(value, type) else type(value)).__module__)
        if origin.partition(".")[0] not in _LAUNCH_NOTHING or origin in ("functools", "types"):
            return True  # the last two hold whatever the user put in them
        return inspect.isgenerator(value)

    def _by_function(self, function: FunctionType) -> bool:
        try:
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:  # one is still empty
            return True
        held = [cells, function.__defaults__, function.__kwdefaults__]
        return self._by_value(held) or self.by_code(dis.get_instructions(function), function.__globals__)
