"""Chooses a kernel and its parameters from the `workload` of a silicon case, whatever the case is called."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Any

from silicon_compute import NoKernel, compile_compute
from silicon_kernels import SCALE_GROUP, Loads, Matmul, Place, Streaming, VectorSide, Work

from hwmodel import pl
from hwmodel.dtypes import DType

Workload = Mapping[str, Any]
Kernel = Loads | Streaming | Matmul

_DTYPES = {
    **{"float16": pl.DT_FP16, "16-bit": pl.DT_FP16, "bfloat16": pl.DT_BF16, "float32": pl.DT_FP32},
    **{"fp4": pl.DT_FP4E2M1, "fp4_e1m2": pl.DT_FP4E1M2, "fp8_e5m2": pl.DT_FP8E5M2},
}
_NUMBERS = {"two": 2, "three": 3, "four": 4, "eight": 8}
_L0_BYTES, _L1_BANK = 65536, 262144


def kernel_for(workload: Workload) -> Kernel:
    """Raises NoKernel, with the reason."""
    try:
        if "mkn" in workload:
            return _matmul(workload)
        if workload.get("schedule") == "back_to_back":
            return _loads(workload)
        if workload.get("schedule") in ("ring", "split_flags"):
            return _streaming(workload)
    except KeyError as missing:
        raise NoKernel(f"{missing} is missing or unknown") from None
    raise NoKernel("it is neither a run of loads, nor a loop over tiles in UB, nor one matrix product")


def _numbers(pattern: str, text: str) -> list[int] | None:
    match = re.search(pattern, text)
    return [_NUMBERS.get(word) or int(word) for word in match.groups()] if match else None


def _tiles(area: Place, tile: tuple[int, int]) -> list[Place]:
    """Rows outer, columns inner. Those on the edges may be smaller."""
    bottom, right = area.row + area.rows, area.col + area.cols
    rows = [(row, min(tile[0], bottom - row)) for row in range(area.row, bottom, tile[0])]
    cols = [(col, min(tile[1], right - col)) for col in range(area.col, right, tile[1])]
    return [Place(row, col, height, width) for row, height in rows for col, width in cols]


def _areas(workload: Workload, shape: tuple[int, int], tile: tuple[int, int], cores: int) -> list[Place]:
    """The part of the tensor that each core takes."""
    split, (rows, cols), each = workload.get("split", ""), shape, range(cores)
    if "every core reads the whole tensor" in split or (cores == 1 and not split):
        return [Place(0, 0, rows, cols)] * cores
    if found := _numbers(r"(\d+) consecutive rows", split):
        return [Place(core * found[0], 0, found[0], cols) for core in each]
    if found := _numbers(r"(\d+) consecutive elements", split):
        return [Place(0, core * found[0], 1, found[0]) for core in each]
    if found := _numbers(r"takes (\d+) rows from row .*c mod (\d+)\) and (\d+) columns", split):
        height, down, width = found
        return [Place(core % down * height, core // down * width, height, width) for core in each]
    if found := _numbers(r"(\d+) x (\d+) grid; row group c div", split):
        (down, across), width = found, cols // found[1]
        share, extra = divmod(-(-rows // tile[0]), down)
        edges = [min(rows, (group * share + min(group, extra)) * tile[0]) for group in range(down + 1)]
        bands = product(zip(edges, edges[1:], strict=False), range(across))
        return [Place(top, group * width, bottom - top, width) for (top, bottom), group in bands]
    raise NoKernel(f"the split '{split}' is unknown")


def _bypasses(workload: Workload) -> tuple[bool, bool]:
    """Whether the loads, and whether the stores, keep out of L2."""
    text = workload.get("l2", "default")
    if re.search("warm|launched", text):
        raise NoKernel("its L2 is warm from launches that it does not describe")
    loads, stores = (
        bool(re.search(f"disabled for the {kind}|{kind}s do not allocate", text)) for kind in ("load", "store")
    )
    return loads, stores


def _loads(workload: Workload) -> Loads:
    shape, tile, order = tuple(workload["tensor"]), tuple(workload["tile"]), workload.get("order", "")
    ((kind, cores),) = workload["cores"].items()
    if "apart" in workload.get("copy", ""):
        raise NoKernel("its bursts do not follow the tensor's rows")
    (parts,) = _numbers(r"(\w+) column quarters", order) or [1]
    (passes,) = _numbers(r"(\w+) passes", order) or _numbers(r"read (\w+) times", order) or [1]
    work = []
    for core, area in enumerate(_areas(workload, shape, tile, cores)):
        width = area.cols // parts
        places = [_tiles(area._replace(col=part * width, cols=width), tile) * passes for part in range(parts)]
        mine = [place for part in places for place in part]
        first = core * -(-area.cols // tile[1]) % len(mine) if "(s + c) mod" in order else 0
        work.append(mine[first:] + mine[:first])
    between_barriers = len(work[0]) // parts if "barrier follows each" in order else None
    return Loads(work, shape, _DTYPES[workload["dtype"]], tile, kind == "aic", _bypasses(workload)[0], between_barriers)


def _packed(text: str, slots: int, size: int) -> dict[str, list[int]]:
    """The addresses of buffers that lie end to end, one slot after another."""
    match = re.search(r": ([\w, ]+) of slot 0, then of slot 1", text)
    if not match:
        raise NoKernel("it gives no addresses in UB")
    names = match[1].split(", ")
    return {name: [(slot * len(names) + place) * size for slot in range(slots)] for place, name in enumerate(names)}


def _streaming(workload: Workload) -> Streaming:
    dtype, ub, shape = _DTYPES[workload["dtype"]], workload["ub"], (1, *workload["tensor"])[-2:]
    if "tile_elements" in workload:
        shape, tile = (1, shape[0] * shape[1]), (1, workload["tile_elements"])
    else:
        tile = tuple(workload["tile"])
    if not isinstance(ub, dict):
        ub = _packed(ub, workload["slots"], tile[0] * tile[1] * dtype.size)
    ub = dict(sorted(ub.items(), key=lambda buffer: buffer[1]))  # the inputs, the output, then any scratch
    pitch = _numbers(r"UB pitch (\d+) B", workload["store"]) if "ND to NZ" in workload["op"] else None
    return Streaming(
        [_tiles(area, tile) for area in _areas(workload, shape, tile, workload["cores"]["aiv"])],
        shape,
        dtype,
        tile,
        list(ub.values()),
        2 if " then " in workload["loads"] else 1,
        compile_compute(workload["compute"], list(ub), tile, dtype),
        workload["schedule"] == "ring",
        "tile t + 1 is issued before" in workload.get("schedule_change", ""),
        *_bypasses(workload),
        pitch[0] // dtype.size if pitch else None,
    )


def _output_tiles(workload: Workload, m: int, n: int, tile: tuple[int, int]) -> Work:
    split, cores, whole = workload["split"], workload["cores"]["aic"], Place(0, 0, m, n)

    def in_order(area: Place, order: str) -> list[Place]:
        return sorted(_tiles(area, tile), key=lambda place: place.col if re.search("N outer|M fastest", order) else 0)

    if re.search("output tiles", split):
        return [in_order(whole, split)[core::cores] for core in range(cores)]
    size = (m, n) if split == "whole problem" else _numbers(r"(\d+) x (\d+)(?: block| per core|, block)", split)
    if not size:
        raise NoKernel(f"the split '{split}' is unknown")
    down, across = -(-m // size[0]), -(-n // size[1])
    corners = [(block % down, block // down) for block in range(down * across)]
    if found := _numbers(r"c mod (\d+) \+ \d+ r", split):
        rounds = range(0, down, found[0])
        corners = [(core % found[0] + first, core // found[0]) for first in rounds for core in range(cores)]
    order = workload.get("tile_order", "N outer")
    blocks = [in_order(Place(row * size[0], col * size[1], *size), order) for row, col in corners]
    return [[place for block in blocks[core::cores] for place in block] for core in range(cores)]


def _matmul(workload: Workload) -> Matmul:
    (m, k, n), base, l1 = workload["mkn"], tuple(workload["base_mkn"]), workload["l1"]
    dtype, tile, change = _DTYPES[workload["dtypes"]["a"]], (base[0], base[2]), workload.get("schedule_change", "")
    chunk = workload.get("l1_chunk_k") or (_numbers(r"along K \((\d+)\)", str(l1)) or [base[1]])[0]
    scale_chunk = workload.get("l1_scale_chunk_k", chunk) if "scale" in workload["op"] else None
    layout = workload.get("layout", "B [N,K]")
    ragged = m % base[0] or n % base[2]
    if k % chunk or k % (scale_chunk or 1) or (ragged and (scale_chunk or "vector_side" in workload)):
        raise NoKernel("its tiles do not divide the matrices")
    if "stays" in str(l1) or "across output tiles" in change or any(_bypasses(workload)):
        raise NoKernel("it keeps an operand in L1, loads across tiles or bypasses L2")

    def slots(first: int, size: int, number: int) -> list[int]:
        return [first + slot * size for slot in range(number)]

    if not isinstance(l1, dict):
        number, l1 = 1 if "single-buffered" in l1 else 2, {}
        for name, first, side in (("a", 0, base[0]), ("b", _L1_BANK, base[2])):
            size = side * chunk * dtype.bits // 8
            l1[name] = slots(first, size, number)
            l1[f"{name}_scales"] = slots(first + number * size, side * (scale_chunk or 0) // SCALE_GROUP, number)
    l0 = workload.get("l0")
    if not isinstance(l0, dict):
        sizes = {"a": base[0] * base[1] * dtype.bits // 8, "b": base[1] * base[2] * dtype.bits // 8}
        l0 = {name: slots(0, size, min(2, _L0_BYTES // size)) for name, size in sizes.items()}
    return Matmul(
        _output_tiles(workload, m, n, tile),
        (m, k, n),
        dtype,
        _DTYPES[workload["dtypes"]["c"]],
        "B [N,K]" in layout,
        pl.NZ if "B [K,N] already NZ" in layout else pl.ND,
        base,
        chunk,
        scale_chunk,
        l1,
        l0,
        workload.get("unit_flag", False),
        workload["schedule"] == "cube_prefetch",
        _vector_side(workload, pl.DT_FP32) if "vector_side" in workload else None,
    )


def _vector_side(workload: Workload, dtype: DType) -> VectorSide:
    side = workload["vector_side"]
    if "never waits" not in workload["handover"]:
        raise NoKernel("its cube core waits for the vector cores")
    return VectorSide(
        [addresses[0] for addresses in side["ub"].values()],
        compile_compute(side["compute"], list(side["ub"]), side["tile"], dtype),
        "to GM" in workload["handover"],
        "one mutex" in side["sync"],
    )
