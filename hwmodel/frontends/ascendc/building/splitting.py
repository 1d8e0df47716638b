"""The changes to a source that is compiled for one side alone. hwmodel/sides.h has what they call."""

from collections.abc import Iterator
from typing import NamedTuple

from hwmodel.frontends.ascendc.building.outline import Declaration, Outline, parameter_names
from hwmodel.frontends.ascendc.building.sides import Side
from hwmodel.frontends.ascendc.building.tokens import Tokens

_CORE_TYPE = ["hw", "::", "coreType", "(", ")"]  # what g_coreType and ASCEND_IS_AIC have become


class Split(NamedTuple):
    unit: str  # hexadecimal digits, which all the compilations of a source share
    side: Side

    @property
    def arguments(self) -> str:
        return f"<0x{self.unit}, {self.side.value}>"


def core_type_uses(tokens: Tokens) -> Iterator[int]:
    for at, token in enumerate(tokens):
        if token.text == _CORE_TYPE[0] and [each.text for each in tokens[at : at + len(_CORE_TYPE)]] == _CORE_TYPE:
            yield at


def core_type_is_constant(tokens: Tokens) -> bool:
    """Whether it is used anywhere but in the condition of an ordinary `if`."""
    return not all(_is_in_an_if(tokens, at) for at in core_type_uses(tokens))


def _is_in_an_if(tokens: Tokens, place: int) -> bool:
    for at in range(place, 0, -1):
        if tokens.text(at) in (";", "{", "}"):
            break
        if tokens.text(at - 1) == "if" and tokens.text(at) == "(" and tokens.partner(at) > place:
            return True
    return False


def fix_core_type(tokens: Tokens, side: Side) -> None:
    for at in core_type_uses(tokens):
        tokens[at + 2].output = f"coreTypeOf<{side.value}>"
        is_whole_condition = tokens.partner(at - 1) == at + len(_CORE_TYPE) + 2 and tokens.text(at + 6).isdecimal()
        if tokens.text(at - 2) == "if" and is_whole_condition:
            tokens.put_after(at - 2, "constexpr")


def redirect_exported(tokens: Tokens, split: Split) -> None:
    """Another source knows each by one name, which leads to the first compilation whatever the core."""
    for function in Outline(tokens):
        if function.is_exported and function.parameters:
            body = function.parameters
            while tokens.text(body) != "{" or (":" in function.head and tokens.text(body - 1) not in ")}"):
                body = tokens.partner(body) + 1
            if call := _own_call(tokens, function):
                action = (
                    f"return hw::elsewhere{split.arguments}(__func__, [&]() -> decltype(auto) {{ return {call}; }})"
                )
            else:
                action = "hw::refuseOtherSide(__func__)"
            tokens.put_after(body, f"if (hw::onCore() && hw::coreType() != {split.side.value}) {action};")


def _own_call(tokens: Tokens, function: Declaration) -> str | None:
    assert function.parameters
    name, parameters = tokens.text(function.parameters - 1), parameter_names(tokens, function.parameters)
    is_constructor = name == function.name and tokens.text(function.parameters - 2) in ("::", "~")
    if is_constructor or {"template", "operator", "auto"}.intersection(function.head) or not all(parameters):
        return None
    return f"{name}({', '.join(f'static_cast<decltype({each})&&>({each})' for each in parameters)})"
