"""Which struct GET_TILING_DATA reads, and the structs that host code declares."""

from hwmodel.frontends.ascendc.building.exports import definitions
from hwmodel.frontends.ascendc.building.operators.source import Source
from hwmodel.frontends.ascendc.building.refusals import missing_macro

_UNDECLARED = (
    "GET_TILING_DATA has no struct to read. Name one with REGISTER_TILING_DEFAULT, or copy the host code's "
    'BEGIN_TILING_DATA_DEF and REGISTER_TILING_DATA_CLASS into a header and pass options=["-include", "FILE.h"]'
)


def settle_tiling_structs(source: Source, key: int | None, of_instance: str | None) -> None:
    declared = _make_global(source)
    classes = {source.argument(use, 0): source.argument(use, 1) for use in source.taken("REGISTER_TILING_DATA_CLASS")}
    defaults, for_keys = source.taken("REGISTER_TILING_DEFAULT"), source.taken("REGISTER_TILING_FOR_TILINGKEY")
    kernels = list(definitions(source))
    for at in source.places("HW_TILING_STRUCT"):
        own = next((each for each in kernels if at in each.body), None)
        others = [each.body for each in kernels if own and each is not own]
        named = [use for use in defaults if not any(use.at in body for body in others)]
        names = [each.name for each in ([own] if own else kernels)]
        struct = source.code(named[-1].at + 2, named[-1].stop - 1) if named else _of_host(classes, declared, names, key)
        for use in for_keys if key is not None else ():
            if not any(use.at in body for body in others):
                holds = source.argument(use, 0).replace('"', "").replace("TILING_KEY_VAR", f"{key}UL")
                source.argument(use, 1)
                chosen = source.code(use.arguments[1].start, use.stop - 1)
                struct = struct and f"::std::conditional_t<bool({holds}), {chosen}, {struct}>"
        if for_keys and key is None:
            raise source.error(for_keys[0].at, missing_macro("TILING_KEY_VAR"))
        if not (struct := of_instance or struct):
            raise source.error(at, _UNDECLARED)
        source[at].output = struct


def _of_host(classes: dict[str, str], declared: list[str], kernels: list[str], key: int | None) -> str | None:
    """An operator AddCustom has the kernel add_custom, and AddCustom_7 registers the struct for its key 7."""
    by_type = {name: struct for name, struct in classes.items() if name != f"{struct}Op"}  # not the nested structs
    wanted = {name.rpartition("::")[2].replace("_", "").lower() for name in kernels}
    for_all_keys = [name for name in by_type if not name.rpartition("_")[2].isdecimal()]
    types = [name for name in for_all_keys if name.replace("_", "").lower() in wanted] or for_all_keys
    structs = {by_type.get(f"{name}_{key}", by_type[name]) for name in types} or set(declared)
    return structs.pop() if len(structs) == 1 else None


def _make_global(source: Source) -> list[str]:
    """Host code declares them in a namespace, but kernels get them in none. It gives their names."""
    scopes = []
    for at in source.places("namespace"):
        opening = next((each for each in source.outermost(at) if source.text(each) in ("{", ";")), at)
        if source.text(opening) == "{":
            scopes.append((source.code(at + 1, opening), range(opening, source.partner(opening))))
    names = []
    for use in source.taken("HW_HOST_STRUCT"):
        names.append(name := source.argument(use, 0))
        if around := [(scope, span) for scope, span in scopes if use.at in span and scope]:
            source.put_after(around[0][1].stop, f"using {'::'.join(scope for scope, _ in around)}::{name};")
    return names
