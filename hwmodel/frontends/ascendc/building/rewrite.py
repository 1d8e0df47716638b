"""The changes to a preprocessed source after which it is plain C++. Lines stay as they are."""

from collections import defaultdict
from collections.abc import Mapping

from hwmodel.frontends.ascendc.building.outline import OF_FUNCTIONS, RATIOS, WITH_ARGUMENTS, parameter_names
from hwmodel.frontends.ascendc.building.sides import Side
from hwmodel.frontends.ascendc.building.splitting import Split, fix_core_type, redirect_exported
from hwmodel.frontends.ascendc.building.tokens import Tokens

_SPACES = {
    "__ubuf__": "UB",
    "__local_mem__": "UB",
    "__cbuf__": "L1",
    "__ca__": "L0A",
    "__cb__": "L0B",
    "__cc__": "L0C",
    "__biasbuf__": "BIAS_TABLE",
    "__fbuf__": "FIXPIPE",
    "__ssbuf__": "SSBUF",
}
_ON_THE_DEVICE = {"printf": "hw::print", "clock": "hw::clock"}


def rewritten(source: str, our_headers: str, inferred: Mapping[str, str] = {}, split: Split | None = None) -> str:
    """`inferred` has the ratios of the kernels that state none."""
    tokens = Tokens(source, our_headers)
    functions: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)  # qualifiers, by parameters and body
    for at, token in enumerate(tokens):
        if token.text in OF_FUNCTIONS:
            last = tokens.partner(at + 1) if token.text in WITH_ARGUMENTS else at
            tokens.erase(at, last + 1)
            if definition := _definition(tokens, last + 1):
                functions[definition][token.text] = at
        elif token.text in _SPACES or token.text in ("__gm__", "__host__"):
            tokens.erase(at, at + 1)
    for at, token in enumerate(tokens):
        if token.text in _SPACES:
            _rewrite_on_chip(tokens, at, f"hw::Space::{_SPACES[token.text]}")
    if split:
        fix_core_type(tokens, split.side)
        redirect_exported(tokens, split)
    done = 0
    for (parameters, body), qualifiers in functions.items():
        if body > done and not _is_constexpr(tokens, parameters):  # a lambda is rewritten with its function
            _mark_loops(tokens, body, done := tokens.partner(body))
            _redirect_c_library(tokens, body, done)
        if "__global__" in qualifiers:
            _rewrite_kernel(tokens, parameters, body, qualifiers, inferred, split)
        elif "__simd_vf__" in qualifiers:
            tokens.put_after(body, "hw::VectorFunction hw_function(__func__);")
    for at, token in enumerate(tokens):
        if token.text == "<<<" and tokens.text(at - 1) != "operator":
            _rewrite_launch(tokens, at)
    return str(tokens)


def _definition(tokens: Tokens, start: int) -> tuple[int, int] | None:
    """Where the parameters and the body of a function open. None if it is only declared."""
    parameters, initialises = None, False
    for at in tokens.outermost(start):
        text, before = tokens.text(at), tokens.text(at - 1)
        if text == ";":
            break
        if text == "(" and not initialises and before not in ("__attribute__", "noexcept", "decltype", *WITH_ARGUMENTS):
            parameters = at
        initialises |= text == ":"
        if text == "{" and not (initialises and before not in (")", "}")):
            return None if parameters is None else (parameters, at)
    return None


def _is_constexpr(tokens: Tokens, parameters: int) -> bool:
    at = parameters
    while at > 0 and tokens.text(at) not in (";", "{", "}", "constexpr"):
        at -= 1
    return tokens.text(at) == "constexpr"


def _rewrite_kernel(
    tokens: Tokens,
    parameters: int,
    body: int,
    qualifiers: dict[str, int],
    inferred: Mapping[str, str],
    split: Split | None,
) -> None:
    """Its call only hands over the body."""
    stated = next((RATIOS[each] for each in qualifiers if each in RATIOS), None)
    if (mix := qualifiers.get("__mix__")) is not None:
        stated = " ".join(token.text for token in tokens[mix + 2 : tokens.partner(mix + 1)])
    ratio = stated or inferred.get(_function_name(tokens, parameters), RATIOS["__vector__"])
    names = list(filter(None, parameter_names(tokens, parameters)))
    named = "".join(f'hw::argument("{name}", {name}); ' for name in names if name.isidentifier())
    opening, closing = "[=]() mutable {", "}"
    if split:
        opening, closing = f"hw::bySide{split.arguments}(__func__, {opening} hw::capture({', '.join(names)});", "})"
    if split and split.side is Side.HOST:
        tokens.erase(body + 1, tokens.partner(body))
    tokens.put_after(body, f"{named}hw::kernel(__func__, {ratio}, {int(not stated)}, hw::options, {opening}")
    tokens.put_before(tokens.partner(body), f"{closing});")


def _function_name(tokens: Tokens, parameters: int) -> str:
    at, depth = parameters - 1, 0
    while at > 0 and (depth or tokens.text(at) == ">"):  # the arguments of a specialisation
        depth += (tokens.text(at) == ">") - (tokens.text(at) == "<")
        at -= 1
    return tokens.text(at)


def _rewrite_launch(tokens: Tokens, opening: int) -> None:
    """`k<<<configuration>>>(arguments)` becomes `k(arguments), hw::go(configuration)`."""
    for at in tokens.outermost(opening + 1):
        if [tokens.text(at + step) for step in range(4)] == [">", ">", ">", "("]:
            configuration = "".join(" " * bool(token.space) + token.output for token in tokens[opening + 1 : at])
            tokens.erase(opening, at + 3)
            tokens.put_after(tokens.partner(at + 3), f", hw::go({configuration})")
            return


def _mark_loops(tokens: Tokens, start: int, stop: int) -> None:
    """Each pass then tells the model of itself, so its time does not depend on what the compiler made of the loop."""
    for at in range(start, stop):
        if tokens.text(at) not in ("for", "while") or tokens.text(at + 1) != "(":
            continue
        opening, closing = at + 1, tokens.partner(at + 1)
        bounds = [each for each in tokens.outermost(opening + 1) if tokens.text(each) == ";"]
        bounds = [opening, closing] if tokens.text(at) == "while" else bounds
        if len(bounds) != 2:
            continue  # a loop over a range
        before, after = bounds
        words = [tokens.text(each) for each in tokens.outermost(before + 1, after)]
        if "=" in words and words.index("=") > 1 and words[words.index("=") - 1] != ">":
            continue  # its condition declares a variable
        tokens.put_after(before, "hw::again(bool((" + "true" * (not words))
        tokens.put_before(after, ")))")
        if tokens.text(at) == "for" or tokens.text(closing + 1) != ";":  # or else it may end a `do`
            tokens.put_before(at, "for (hw::Loop hw_loop; hw_loop.once();)")


def _redirect_c_library(tokens: Tokens, start: int, stop: int) -> None:
    """The device's printf waits for its core and takes narrow floats, and its clock is the core's."""
    for at in range(start, stop):
        name = tokens.text(at)
        if name in _ON_THE_DEVICE and tokens.text(at + 1) == "(" and tokens.text(at - 1) not in (".", "->"):
            scope = 0 if tokens.text(at - 1) != "::" else 2 if tokens.text(at - 2) in ("AscendC", "std") else 1
            if scope != 1 or not tokens.text(at - 2).isidentifier():
                tokens.erase(at - scope, at)
                tokens[at].output = _ON_THE_DEVICE[name]


def _rewrite_on_chip(tokens: Tokens, qualifier: int, space: str) -> None:
    """A cast gives an integer its memory's window, and a local array becomes a reference into that memory."""
    first = qualifier
    while tokens.text(first - 1) in ("const", "volatile"):
        first -= 1
    if tokens.text(first - 1) == "(":
        closing = tokens.partner(first - 1)
        if tokens.text(closing - 1) == "*" and _starts_an_operand(tokens.text(closing + 1), tokens.text(first - 2)):
            tokens.put_after(closing, f"(hw::In<{space}>)")
    elif tokens.text(first - 1) == "<" and tokens.text(first - 2) == "reinterpret_cast":
        operand = next(at for at in tokens.outermost(first) if tokens.text(at) == "(" and tokens.text(at - 1) == ">")
        if tokens.text(operand - 2) == "*":
            tokens[first - 2].output = "static_cast"
            tokens.put_after(operand, f"hw::In<{space}>((")
            tokens.put_before(tokens.partner(operand), "))")
    elif tokens.text(first - 1) in (";", "{", "}", ")", "static", "extern"):
        _rewrite_arrays(tokens, first, space)


def _starts_an_operand(following: str, preceding: str) -> bool:
    """Whether brackets around a pointer's type are a cast, and not a function's only parameter."""
    is_declared = preceding.isidentifier() and preceding not in ("return", "else", "case")
    return not is_declared and (following[:1].isalnum() or following[:1] in "_(&*-" or following == "::")


def _rewrite_arrays(tokens: Tokens, start: int, space: str) -> None:
    for at in tokens.outermost(start):
        if tokens.text(at) in (";", "=", "*", "&", "{"):
            return
        if tokens.text(at) == "[" and (name := tokens.text(at - 1)).isidentifier():
            last = tokens.partner(at)
            while tokens.text(last + 1) == "[":
                last = tokens.partner(last + 1)
            tokens[at - 1].output = f"(&{name})"
            place = f"Dynamic{{{space}}}" if last == at + 1 else f'OnChip({space}, "{name}", [] {{}})'
            tokens.put_after(last, f"= hw::{place}")
            if tokens.text(start - 1) in ("static", "extern"):
                tokens.erase(start - 1, start)
