"""The three kernels that cover the silicon cases. Each core gets its tiles as a list that the host has worked out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from hwmodel import Launch, asc, pl
from hwmodel.base.dtypes import DType

Pipe, Memory = pl.PipeType, pl.MemorySpace
BYPASS = asc.CacheMode.CACHE_MODE_DISABLE
FRACTAL = 16  # 16-bit elements in the row of a fractal
SCALE_GROUP = 32  # elements that share an MX scale
_HOST_TYPES = {pl.DT_FP16: np.float16, pl.DT_BF16: ml_dtypes.bfloat16, pl.DT_FP32: np.float32}


class Place(NamedTuple):
    row: int
    col: int
    rows: int
    cols: int


Work = Sequence[Sequence[Place]]  # each core's tiles, in order


def matrix(dtype: DType, layout: Any = pl.ND) -> Any:
    return pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], dtype, layout]


def blank(shape: Sequence[int], dtype: DType) -> np.ndarray:
    """Its pages are never touched in a timing-only run."""
    if dtype.bits < 8:
        return np.zeros((*shape[:-1], shape[-1] // 2), np.uint8)
    return np.zeros(shape, _HOST_TYPES.get(dtype, np.uint8))


@dataclass(frozen=True)
class Loads:
    """Loads one after another into one buffer, in UB or in L1."""

    work: Work
    shape: tuple[int, int]
    dtype: DType
    tile: tuple[int, int]
    to_l1: bool
    bypass: bool
    between_barriers: int | None  # loads

    def launch(self) -> Launch:
        work, tile, dtype, bypass, between_barriers = (
            self.work,
            self.tile,
            self.dtype,
            self.bypass,
            self.between_barriers,
        )
        to_l1 = self.to_l1

        def load_all(x, memory):
            if bypass:
                asc.SetL2CacheHint(x, BYPASS)
            buffer = pl.make_tile(pl.TileType(tile, dtype, memory, valid_shape=[-1, -1]), addr=0)
            places, valid = work[pl.get_block_idx()], tile
            for index in pl.range(len(places)):
                row, col, rows, cols = places[index]
                if (rows, cols) != valid:
                    valid = (rows, cols)
                    pl.set_validshape(buffer, valid)
                pl.load(buffer, x, [row, col])
                if between_barriers and (index + 1) % between_barriers == 0:
                    pl.system.bar_all()
            pl.system.bar_all()

        @pl.jit(auto_mutex=False)
        def loads(x: matrix(dtype)):
            if to_l1:
                with pl.section_cube():
                    load_all(x, Memory.Mat)
            else:
                with pl.section_vector():
                    load_all(x, Memory.Vec)

        return loads[len(work)](blank(self.shape, dtype))


def signal(source, target, slot):
    pl.system.sync_src(set_pipe=source, wait_pipe=target, event_id=slot)


def wait(source, target, slot):
    pl.system.sync_dst(set_pipe=source, wait_pipe=target, event_id=slot)


@dataclass(frozen=True)
class Streaming:
    """Loads one or two inputs, computes, and stores one output, under explicit flags."""

    work: Work
    shape: tuple[int, int]
    dtype: DType
    tile: tuple[int, int]
    addresses: Sequence[Sequence[int]]  # of each slot of the inputs, then the output, then any scratch buffers
    inputs: int
    compute: Callable[..., None]  # of those buffers and the number of elements
    ring: bool  # a slot is loaded again once it has been stored, rather than once it has been read
    prefetch: bool
    bypass_loads: bool
    bypass_stores: bool
    fractal_pitch: int | None  # if the output is NZ, the elements between its columns of fractals in UB

    def launch(self, *arrays: np.ndarray) -> Launch:
        work, tile, dtype, addresses, inputs = self.work, self.tile, self.dtype, self.addresses, self.inputs
        compute, ring, prefetch, pitch = self.compute, self.ring, self.prefetch, self.fractal_pitch
        bypassed = [self.bypass_loads, self.bypass_loads, self.bypass_stores]
        slots, last_reader = len(addresses[0]), Pipe.MTE3 if ring else Pipe.V
        shapes = [tile] * inputs + [(tile[1] // FRACTAL, pitch) if pitch else tile]
        shapes += [(tile[0], 32 // dtype.size)] * (len(addresses) - inputs - 1)

        def load(buffers, tensors, place, slot):
            wait(last_reader, Pipe.MTE2, slot)
            for buffer, tensor in zip(buffers[slot][:inputs], tensors, strict=False):
                pl.set_validshape(buffer, [place.rows, place.cols])
                pl.load(buffer, tensor, [place.row, place.col])
            signal(Pipe.MTE2, Pipe.V, slot)

        def store(buffer, z, place, slot):
            wait(Pipe.V, Pipe.MTE3, slot)
            if pitch:
                pl.set_validshape(buffer, [place.cols // FRACTAL, place.rows * FRACTAL])
                pl.store(z, buffer, [place.col // FRACTAL, place.row * FRACTAL])
            else:
                pl.store(z, buffer, [place.row, place.col])
            signal(Pipe.MTE3, Pipe.MTE2 if ring else Pipe.V, slot)

        @pl.jit(auto_mutex=False)
        def streaming(x: matrix(dtype), y: matrix(dtype), z: matrix(dtype)):
            with pl.section_vector():
                for tensor, bypass in zip((x, y, z), bypassed, strict=True):
                    if bypass:
                        asc.SetL2CacheHint(tensor, BYPASS)
                kinds = [pl.TileType(shape, dtype, valid_shape=[-1, -1]) for shape in shapes]
                buffers = [
                    [pl.make_tile(kind, addr=at[slot % len(at)]) for kind, at in zip(kinds, addresses, strict=True)]
                    for slot in range(slots)
                ]
                for slot in range(slots):
                    signal(last_reader, Pipe.MTE2, slot)
                    if not ring:
                        signal(Pipe.MTE3, Pipe.V, slot)
                places = work[pl.get_block_idx()]
                for index in pl.range(len(places)):
                    place, slot = places[index], index % slots
                    if index == 0 or not prefetch:
                        load(buffers, (x, y), place, slot)
                    if prefetch and index + 1 < len(places):
                        load(buffers, (x, y), places[index + 1], (index + 1) % slots)
                    wait(Pipe.MTE2, Pipe.V, slot)
                    if not ring:
                        wait(Pipe.MTE3, Pipe.V, slot)
                    if not pitch:
                        pl.set_validshape(buffers[slot][inputs], [place.rows, place.cols])
                    compute(*buffers[slot], place.rows * place.cols)
                    if not ring:
                        signal(Pipe.V, Pipe.MTE2, slot)
                    signal(Pipe.V, Pipe.MTE3, slot)
                    store(buffers[slot][inputs], z, place, slot)
                for slot in range(slots):
                    wait(last_reader, Pipe.MTE2, slot)
                    if not ring:
                        wait(Pipe.MTE3, Pipe.V, slot)

        rows, cols = self.shape
        result = (cols // FRACTAL, rows * FRACTAL) if pitch else self.shape
        arrays = arrays or tuple(blank(shape, dtype) for shape in (self.shape, self.shape, result))
        return streaming[len(work)](*arrays)


class VectorSide(NamedTuple):
    """What the two vector cores do to their halves of each tile of a product."""

    addresses: Sequence[int]  # of the input and the output
    compute: Callable[..., None]
    through_gm: bool
    one_mutex: bool


def tile_type(shape, dtype, memory, layout=None):
    compact = int(memory in (Memory.Left, Memory.Right, Memory.Acc))  # as the tiles on an edge need
    return pl.TileType(shape, dtype, memory, layout=layout, valid_shape=[-1, -1], compact=compact)


def group(shape, dtype, memory, addresses, first_id, layout=None):
    kind = tile_type(shape, dtype, memory, layout)
    return pl.make_tile_group(type=kind, addrs=addresses, mutex_ids=list(range(first_id, first_id + len(addresses))))


@dataclass(frozen=True)
class Matmul:
    """C = A B, with or without MX scales and a vector side. Tile groups order the pipes."""

    work: Work
    mkn: tuple[int, int, int]
    dtype: DType
    result_dtype: DType
    b_transposed: bool  # B lies in GM as [N, K]
    b_layout: Any  # in GM
    base: tuple[int, int, int]  # of one instruction
    chunk: int  # of K, in L1
    scale_chunk: int | None
    l1: Mapping[str, Sequence[int]]  # the slots of a, b, a_scales and b_scales
    l0: Mapping[str, Sequence[int]]
    unit_flag: bool
    prefetch: bool
    vector_side: VectorSide | None

    def launch(self, *arrays: np.ndarray) -> Launch:
        (m, depth, n), (base_m, base_k, base_n), chunk, scale_chunk = self.mkn, self.base, self.chunk, self.scale_chunk
        work, dtype, result_dtype, l1, l0 = self.work, self.dtype, self.result_dtype, self.l1, self.l0
        b_transposed, unit_flag, side = self.b_transposed, self.unit_flag, self.vector_side
        chunks, steps, per_byte = depth // chunk, chunk // base_k, max(1, 8 // dtype.bits)
        ahead = 2 if self.prefetch else 0
        half, b_layout, ragged = [base_m // 2, base_n], self.b_layout, bool(m % base_m or n % base_n)

        def cut(tile, rows, cols):
            if ragged:
                pl.set_validshape(tile, [rows, cols])
            return tile

        def request(tensors, groups, place, number):
            """Load one chunk, and with it any chunk of scales that starts there."""
            a, b, a_scales, b_scales = tensors
            k = number * chunk
            b_first = ahead and number and not scale_chunk
            if not b_first:
                pl.load(cut(groups[0].next(), place.rows, chunk), a, [place.row, k // per_byte])
            b_tile = cut(groups[1].next(), chunk, place.cols)
            if b_transposed:
                pl.load(b_tile, b, [place.col, k // per_byte], order=[1, 0])
            else:
                pl.load(b_tile, b, [k, place.col // per_byte])
            if b_first:
                pl.load(cut(groups[0].next(), place.rows, chunk), a, [place.row, k // per_byte])
            if scale_chunk and k % scale_chunk == 0:
                pl.load(groups[2].next(), a_scales, [place.row, k // (2 * SCALE_GROUP), 0])
                pl.load(groups[3].next(), b_scales, [place.col, k // (2 * SCALE_GROUP), 0], order=[1, 0])

        def cube_side(tensors, c):
            if per_byte > 1:  # such a tensor's shape counts bytes, but its strides elements
                pl.set_stride(tensors[0], [depth, 1])
                pl.set_stride(tensors[1], [1, depth] if b_transposed else [n, 1])
            in_l1 = [
                group([base_m, chunk], dtype, Memory.Mat, l1["a"], 0),
                group([chunk, base_n], dtype, Memory.Mat, l1["b"], 2, pl.ZN if b_transposed else pl.NZ),
            ]
            lefts = group([base_m, base_k], dtype, Memory.Left, l0["a"], 4)
            rights = group([base_k, base_n], dtype, Memory.Right, l0["b"], 6)
            if scale_chunk:
                e8m0, held, used = pl.DT_FP8E8M0, scale_chunk // SCALE_GROUP, base_k // SCALE_GROUP
                in_l1.append(group([base_m, held], e8m0, Memory.Mat, l1["a_scales"], 8, pl.ZZ))
                in_l1.append(group([held, base_n], e8m0, Memory.Mat, l1["b_scales"], 10, pl.NN))
                of_lefts = group([base_m, used], e8m0, Memory.ScaleLeft, [at // 16 for at in l0["a"]], 12)
                of_rights = group([used, base_n], e8m0, Memory.ScaleRight, [at // 16 for at in l0["b"]], 14)
            if unit_flag:
                total = pl.make_tile(tile_type([base_m, base_n], pl.DT_FP32, Memory.Acc), addr=0)
            else:
                total = group([base_m, base_n], pl.DT_FP32, Memory.Acc, [0], 16).current()
            places = work[pl.get_block_idx()]
            for index in pl.range(len(places)):
                place, requested = places[index], 0
                cut(total, place.rows, place.cols)
                for step in pl.range(chunks * steps):
                    number, k = step // steps, step % steps * base_k
                    if requested == number:
                        request(tensors, in_l1, place, requested)
                        requested += 1
                    left, right = cut(lefts.next(), place.rows, base_k), cut(rights.next(), base_k, place.cols)
                    pl.move(left, in_l1[0][(index * chunks + number) % len(l1["a"])], [0, k])
                    pl.move(right, in_l1[1][(index * chunks + number) % len(l1["b"])], [k, 0])
                    phase = pl.AccPhase.Final if step == chunks * steps - 1 else pl.AccPhase.Partial
                    phase = phase if unit_flag else None
                    if scale_chunk:
                        passed = (index * depth + step * base_k) // scale_chunk % len(l1["a_scales"])
                        within = step * base_k % scale_chunk // SCALE_GROUP
                        of_left, of_right = of_lefts.next(), of_rights.next()
                        pl.move(of_left, in_l1[2][passed], [0, within])
                        pl.move(of_right, in_l1[3][passed], [within, 0])
                        if step == 0:
                            pl.matmul_mx(total, left, right, of_left, of_right, phase=phase)
                        else:
                            pl.matmul_mx_acc(total, total, left, right, of_left, of_right, phase=phase)
                    elif step == 0:
                        pl.matmul(total, left, right, phase=phase)
                    else:
                        pl.matmul_acc(total, total, left, right, phase=phase)
                    if ahead and requested < chunks and (step == 0 or k + base_k == chunk):
                        request(tensors, in_l1, place, requested)
                        requested += 1
                hand_over(c, total, place)

        def hand_over(c, total, place):
            phase = pl.STPhase.Final if unit_flag else None
            if side and not side.through_gm:
                halves = pl.make_tile(pl.TileType(half, pl.DT_FP32), addr=side.addresses[0])
                pl.move(halves, total, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM, phase=phase)
            else:
                pl.store(c, total, [place.row, place.col], phase=phase)
            if side:
                pl.system.set_cross_core(pipe=Pipe.FIX, event_id=0)

        def vector_side(c):
            x = group(half, pl.DT_FP32, Memory.Vec, side.addresses[:1], 0).current()
            y = group(half, pl.DT_FP32, Memory.Vec, side.addresses[1:], 0 if side.one_mutex else 1).current()
            places = work[pl.get_block_idx() // 2]
            for index in pl.range(len(places)):
                corner = [places[index].row + pl.get_subblock_idx() * half[0], places[index].col]
                pl.system.wait_cross_core(pipe=Pipe.MTE2 if side.through_gm else Pipe.V, event_id=0)
                if side.through_gm:
                    pl.load(x, c, corner)
                side.compute(x, y, half[0] * half[1])
                pl.store(c, y, corner)

        scales, fused = pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC, 2], pl.DT_FP8E8M0], side is not None

        @pl.jit
        def matmul(
            a: matrix(dtype), b: matrix(dtype, b_layout), a_scales: scales, b_scales: scales, c: matrix(result_dtype)
        ):
            with pl.section_cube():
                cube_side((a, b, a_scales, b_scales), c)
            if fused:
                with pl.section_vector():
                    vector_side(c)

        arrays = arrays or (
            blank((m, depth), dtype),
            blank((n, depth) if b_transposed else (depth, n), dtype),
            *(np.zeros((size, depth // (2 * SCALE_GROUP), 2), np.uint8) for size in (m, n)),
            blank((m, n), result_dtype),
        )
        return matmul[len(work)](*arrays)
