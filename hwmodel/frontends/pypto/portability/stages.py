"""What the vendor's automatic pipeline needs of a kernel's text, which it scans for a few fixed spellings."""

import ast
from collections.abc import Iterator

from hwmodel.frontends.pypto.portability.syntax import parts

Breach = tuple[ast.AST, str, str]  # where, what is refused, and the fix
SPELL_OUT = "write `name = pl.make_tile_group(type=pl.TileType(..., target_memory=...), ...)` in the kernel"


def is_spelt_out(call: ast.Call, kernel: ast.FunctionDef) -> bool:
    """Whether the kernel itself names the group that `call` makes, and the call shows its buffer."""
    kind = next((keyword.value for keyword in call.keywords if keyword.arg == "type"), None)
    memories = [keyword.value for keyword in getattr(kind, "keywords", ()) if keyword.arg == "target_memory"]
    is_named = any(isinstance(part, ast.Assign) and part.value is call for part in parts(kernel))
    return is_named and any(isinstance(memory, ast.Attribute) for memory in memories)


def in_group(call: ast.Call, spelt_out: bool) -> Iterator[Breach]:
    """`call` makes a group with cross-core ids."""
    options = {keyword.arg: keyword.value for keyword in call.keywords}
    if not spelt_out:
        yield call, "a cross-core group whose buffer it cannot read from the kernel's text", SPELL_OUT
    for name in ("fwd_ids", "bwd_ids"):
        if name in options and not isinstance(options[name], ast.Name | ast.List | ast.Tuple):
            yield call, f"an expression for {name}", "write out the list, or name it outside the kernel"


def in_stage(stage: ast.FunctionDef, crossing: set[str]) -> Iterator[Breach]:
    """`crossing` are the parameters that are given a cross-core group."""
    nodes = parts(stage)
    named = [node.value for node in nodes if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)]
    for node in nodes:
        if isinstance(node, ast.Return) and node.value:
            yield node, "a stage that returns a value", "write the result into a tile"
        if _group_of(node) in crossing and node not in named:
            yield node, "a slot of a cross-core group that is not assigned to a name", "write `slot = group.next()`"


def _group_of(node: ast.AST) -> str | None:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=group), attr="next" | "current" | "previous")):
            return group
        case ast.Subscript(value=ast.Name(id=group)):
            return group
    return None
