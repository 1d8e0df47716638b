"""Template keys: the ASCENDC_TPL_ declarations, which pack a kernel's template arguments into its tiling key."""

from collections.abc import Sequence
from typing import NamedTuple

from hwmodel.frontends.ascendc.building.operators.macros import CONSTANTS, TYPES
from hwmodel.frontends.ascendc.building.operators.source import Source, Use, type_numbers

_LIST, _MIXED = 1, 2  # ASCENDC_TPL_UI_LIST and ASCENDC_TPL_UI_MIX
_FIRST_TENSOR = 100_000_000  # ASCENDC_TPL_INPUT(0). From here on, a value names a tensor and is no choice
_MOST_LISTED = 12


class Instance(NamedTuple):
    key: int
    arguments: str  # as C++
    tiling_struct: str | None
    task_type: int | None


class _Parameter(NamedTuple):
    name: str
    kind: str  # as in the macro's name
    bits: int
    values: list[int]

    @property
    def codes(self) -> dict[int, int]:
        """The key holds a UINT's place in its list, and any other value itself."""
        return {value: at if self.kind == "UINT" else value for at, value in enumerate(self.values)}

    def spelled(self, value: int) -> str:
        types = {type_numbers()[constant]: spelling for constant, spelling in TYPES.items()}
        return types.get(value, "void") if self.kind == "DATATYPE" else str(value)

    def __str__(self) -> str:
        listed = list(map(self.spelled, self.values))
        listed[_MOST_LISTED:] = ["..."] * (len(listed) > _MOST_LISTED)
        return f"{self.name} in {{{', '.join(listed)}}}"


class _Selection(NamedTuple):
    allowed: dict[str, list[int]]
    tiling_struct: str | None
    task_type: int | None


class Templates:
    """It takes the declarations out of the source."""

    def __init__(self, source: Source) -> None:
        self._source = source
        declarations, lists = source.taken("ASCENDC_TPL_ARGS_DECL"), source.taken("ASCENDC_TPL_SEL")
        self._at = declarations[0].at if declarations else 0
        self._parameters = [self._parameter(use) for each in declarations[:1] for use in source.uses_within(each)]
        self._selections = [self._selection(use) for each in lists for use in source.uses_within(each)]

    def __bool__(self) -> bool:
        return bool(self._parameters)

    def __str__(self) -> str:
        return ", ".join(map(str, self._parameters))

    def of_key(self, key: int) -> Instance:
        values, rest = [], key
        for parameter in self._parameters:
            rest, code = divmod(rest, 1 << parameter.bits)
            values += [value for value, each in parameter.codes.items() if each == code]
        if rest or len(values) != len(self._parameters):
            raise self._error(f"the tiling key {key} stands for no instance")
        return self._instance(values, f"the tiling key {key} stands for <{self._spelled(values)}>, which")

    def named(self, arguments: str) -> Instance:
        words = [word.strip().removeprefix("AscendC::") for word in arguments.split(",")]
        values = [_value(word) for word in words]
        declared = [each for each, wanted in zip(values, self._parameters, strict=False) if each in wanted.values]
        if len(words) != len(self._parameters) or declared != values:
            raise self._error(f"<{arguments}> is no instance")
        return self._instance(values, f"<{arguments}>")

    def _instance(self, values: Sequence[int], what: str) -> Instance:
        pairs = list(zip(self._parameters, values, strict=True))
        key = 0
        for parameter, value in reversed(pairs):
            key = key << parameter.bits | parameter.codes[value]
        shared = next((value for parameter, value in pairs if parameter.kind == "KERNEL_TYPE"), None)
        for allowed, tiling_struct, task_type in self._selections:
            if all(value in allowed.get(parameter.name, ()) for parameter, value in pairs):
                return Instance(key, self._spelled(values), tiling_struct, shared if task_type is None else task_type)
        raise self._source.error(self._at, f"{what} is in no ASCENDC_TPL_ARGS_SEL")

    def _spelled(self, values: Sequence[int]) -> str:
        return ", ".join(map(_Parameter.spelled, self._parameters, values))

    def _error(self, problem: str) -> Exception:
        return self._source.error(self._at, f"{problem}: the arguments are {self}")

    def _parameter(self, use: Use) -> _Parameter:
        kind, numbers = self._kind(use), self._numbers(use, 1)
        bits = numbers.pop(0) if kind == "UINT" else 1 if kind == "BOOL" else 8
        return _Parameter(self._source.argument(use, 0), kind, bits, _values(kind, numbers))

    def _selection(self, selection: Use) -> _Selection:
        allowed, tiling_struct, task_type = {}, None, None
        for use in self._source.uses_within(selection):
            if (kind := self._kind(use)) == "TILING_STRUCT":
                tiling_struct = self._source.argument(use, 0)
            elif kind == "KERNEL_TYPE":
                task_type = self._numbers(use, 0)[0]
            elif kind != "DETERMINISTIC":  # which only tells the framework when to choose this selection
                allowed[self._source.argument(use, 0)] = _values(kind, self._numbers(use, 1))
        return _Selection(allowed, tiling_struct, task_type)

    def _kind(self, use: Use) -> str:
        return self._source.text(use.at).removeprefix("ASCENDC_TPL_").rpartition("_")[0]

    def _numbers(self, use: Use, first: int) -> list[int]:
        self._source.argument(use, first + 2 * (self._source.text(use.at) == "ASCENDC_TPL_UINT_DECL"))
        numbers = []
        for at, span in enumerate(use.arguments[first:], first):
            if (number := self._source.integer(span)) is None:
                raise self._source.error(span.start, f"{self._source.argument(use, at)} must be a number, or its macro")
            numbers.append(number)
        return numbers


def _values(kind: str, numbers: list[int]) -> list[int]:
    """A UINT's numbers are a list, or a count of ranges, their ends and perhaps a list."""
    if kind != "UINT":
        return [number for number in numbers if number < _FIRST_TENSOR]
    form, *rest = numbers
    if form == _LIST or not rest:
        return rest
    ends, singles = rest[1 : 1 + 2 * rest[0]], rest[1 + 2 * rest[0] :]
    ranges = zip(ends[::2], ends[1::2], strict=False)
    return [value for first, last in ranges for value in range(first, last + 1)] + singles * (form == _MIXED)


def _value(word: str) -> int:
    """-1 for what is no argument's value."""
    constant = CONSTANTS.get(word, word)
    return int(word) if word.isdecimal() else ({"false": 0, "true": 1} | type_numbers()).get(constant, -1)
