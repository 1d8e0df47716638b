"""KERNEL_TASK_TYPE, which names a kernel's cores from anywhere in its source. It becomes the kernel's qualifier."""

from hwmodel.frontends.ascendc.building.exports import Definition, definitions
from hwmodel.frontends.ascendc.building.operators.source import Source, Use

Cores = tuple[int, int]  # the cubes and the vector cores of a block
# With the number that ASCENDC_TPL_ has for each.
_TASK_TYPES = {
    "KERNEL_TYPE_AIV_ONLY": (0, (0, 1)),
    "KERNEL_TYPE_AIC_ONLY": (1, (1, 0)),
    "KERNEL_TYPE_MIX_AIV_1_0": (4, (0, 1)),
    "KERNEL_TYPE_MIX_AIC_1_0": (5, (1, 0)),
    "KERNEL_TYPE_MIX_AIC_1_1": (6, (1, 1)),
    "KERNEL_TYPE_MIX_AIC_1_2": (7, (1, 2)),
}
_QUALIFIERS = {"__vector__": (0, 1), "__cube__": (1, 0)}


def settle_task_types(source: Source, key: int | None, of_instance: int | None) -> None:
    """One that is in no kernel counts for them all. As in the vendor's build, the last of several holds."""
    defaults, for_keys = source.taken("KERNEL_TASK_TYPE_DEFAULT"), source.taken("KERNEL_TASK_TYPE")
    kernels = list(definitions(source))

    def for_kernel(kernel: Definition, uses: list[Use]) -> list[Use]:
        shared = [use for use in uses if not any(use.at in each.body for each in kernels)]
        return shared + [use for use in uses if use.at in kernel.body]

    for kernel in kernels:
        keyed = for_kernel(kernel, for_keys)
        uses = for_kernel(kernel, defaults) + [use for use in keyed if _key(source, use) == key]
        if of_instance is not None and kernel.is_template:
            if not (cores := dict(_TASK_TYPES.values()).get(of_instance)):
                raise source.error(kernel.head.start, f"the 950 has no ASCENDC_TPL_ kernel type {of_instance}")
            _qualify(source, kernel, cores, kernel.head.start)
        elif uses:
            _qualify(source, kernel, _cores(source, uses[-1]), uses[-1].at)
        elif keyed and key is None and len({_cores(source, use) for use in keyed}) == 1:
            _qualify(source, kernel, _cores(source, keyed[0]), keyed[0].at)
        elif keyed:
            which = "without a tiling key" if key is None else f"for the tiling key {key}"
            raise source.error(keyed[0].at, f"{kernel.name} has no type {which}: add a KERNEL_TASK_TYPE_DEFAULT")


def _key(source: Source, use: Use) -> int:
    written = source.argument(use, 0)
    if (key := source.integer(use.arguments[0])) is None:
        raise source.error(use.at, f"the key {written} of KERNEL_TASK_TYPE must be a number, or its macro")
    return key


def _cores(source: Source, use: Use) -> Cores:
    name = source.argument(use, source.text(use.at) == "KERNEL_TASK_TYPE").rpartition("::")[2]
    if name not in _TASK_TYPES:
        raise source.error(use.at, f"{name} is no kernel type of the 950, which has {', '.join(_TASK_TYPES)}")
    return _TASK_TYPES[name][1]


def _qualify(source: Source, kernel: Definition, cores: Cores, blamed: int) -> None:
    for at in kernel.head:
        stated: object = _QUALIFIERS.get(source.text(at))
        if source.text(at) == "__mix__":
            stated = tuple(map(source.integer, source.use(at).arguments))
        if stated and stated != cores:
            raise source.error(blamed, f"this kernel type contradicts the qualifier {source.text(at)} of {kernel.name}")
        if stated:
            return
    source.put_after(next(at for at in kernel.head if source.text(at) == "__global__"), f"__mix__{cores}")
