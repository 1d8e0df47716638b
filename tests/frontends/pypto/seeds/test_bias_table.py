"""The BiasTable is read back through a matmul of zeros, whose result is its bias."""

import numpy as np
import pytest
from harness import DTYPES, in_section, junk, random_array, refused, source_of
from ml_dtypes import bfloat16

from hwmodel import asc, pl

SLOTS = 256
Memory = pl.MemorySpace


def table_after(copy, source):
    """The first slots, which start out as 9, once copy(table tile, source tile) has run; and the findings."""
    integer = source.dtype == np.int32
    operand, total = (np.int8, np.int32) if integer else (np.float16, np.float32)
    kind, operand_kind, total_kind = (DTYPES[np.dtype(each)] for each in (source.dtype, operand, total))

    @pl.jit
    def kernel(
        data: pl.Tensor[[1, pl.DYNAMIC], kind],
        nines: pl.Tensor[[1, SLOTS], total_kind],
        zeros: pl.Tensor[[32, SLOTS], operand_kind],
        out: pl.Tensor[[32, SLOTS], total_kind],
    ):
        with pl.section_cube():
            data_l1 = pl.make_tile(pl.TileType(data.shape, kind, Memory.Mat), addr=0)
            nines_l1 = pl.make_tile(pl.TileType([1, SLOTS], total_kind, Memory.Mat), addr=0x4000)
            zeros_l1 = pl.make_tile(pl.TileType([32, SLOTS], operand_kind, Memory.Mat), addr=0x8000)
            table = pl.make_tile(pl.TileType([1, SLOTS], total_kind, Memory.Bias), addr=0)
            left = pl.make_tile(pl.TileType([32, 32], operand_kind, Memory.Left), addr=0)
            right = pl.make_tile(pl.TileType([32, SLOTS], operand_kind, Memory.Right), addr=0)
            result = pl.make_tile(pl.TileType([32, SLOTS], total_kind, Memory.Acc), addr=0)
            pl.load(data_l1, data, [0, 0])
            pl.load(nines_l1, nines, [0, 0])
            pl.load(zeros_l1, zeros, [0, 0])
            pl.system.bar_all()
            pl.move(left, zeros_l1, [0, 0])
            pl.move(right, zeros_l1)
            asc.copy_l12bt_sync(table, nines_l1, 4 * SLOTS)
            copy(table, data_l1)
            pl.system.sync_src(set_pipe=pl.PipeType.MTE1, wait_pipe=pl.PipeType.M, event_id=0)
            pl.system.sync_dst(set_pipe=pl.PipeType.MTE1, wait_pipe=pl.PipeType.M, event_id=0)
            pl.matmul(result, left, right, table)
            pl.system.bar_all()
            pl.store(out, result, [0, 0])

    out = junk((32, SLOTS), total)
    launch = kernel(source[None], np.full((1, SLOTS), 9, total), np.zeros((32, SLOTS), operand), out)
    assert (out == out[0]).all()
    return out[0], launch.findings


def source_of_type(dtype):
    return random_array(np.random.default_rng(0), 512, dtype)


def nines_with(*runs, dtype=np.float32):
    expected = np.full(SLOTS, 9, dtype)
    for slot, values in runs:
        expected[slot : slot + len(values)] = values
    return expected


def unwidened(halves):
    return halves.view(np.uint16).astype(np.uint32).view(np.float32)


def test_one_block_of_halves_with_an_unused_gap_fills_16_slots_unconverted():
    source = source_of_type(np.float16)
    table, findings = table_after(lambda _, src: asc.copy_l12bt(0, src, 0, 1, 1, 0, 1), source)
    np.testing.assert_array_equal(table, nines_with((0, unwidened(source[:16]))))
    assert findings == []


@pytest.mark.parametrize("dtype", [np.float16, bfloat16, np.float32, np.int32])
@pytest.mark.parametrize("form", [asc.copy_l12bt, asc.copy_l12bt_sync])
def test_the_size_form_counts_source_bytes_and_widens_only_bf16(dtype, form):
    source = source_of_type(dtype)
    table, findings = table_after(lambda dst, src: form(dst + 16, src + 32, 128), source)
    values = source[32 : 32 + 128 // source.itemsize]
    np.testing.assert_array_equal(
        table, nines_with((16, unwidened(values) if dtype is np.float16 else values), dtype=table.dtype)
    )
    assert findings == []


@pytest.mark.parametrize(
    ("dtype", "convert"), [(np.float16, 1), (bfloat16, 1), (bfloat16, 0), (np.float32, 0), (np.int32, 0)]
)
def test_bursts_with_both_gaps(dtype, convert):
    source = source_of_type(dtype)
    table, findings = table_after(
        lambda _, src: asc.copy_l12bt(64, src, convert, 3, 2, source_gap=1, dst_gap=4), source
    )
    block = 32 // source.itemsize
    runs = [(16 + burst * (2 * block + 32), source[3 * block * burst :][: 2 * block]) for burst in range(3)]
    np.testing.assert_array_equal(table, nines_with(*runs, dtype=table.dtype))
    assert findings == []


@pytest.mark.parametrize(
    ("arguments", "kind", "rule", "runs"),
    [
        ((32, 64), "misaligned", "aligned to 64 B", [(8, 0, 16)]),
        ((0, 0, 2, 2, 0, 1), "misaligned", "dst_gap is 1, but must be even", [(0, 0, 16), (24, 16, 16)]),
        ((0, 0, 0, 2, 0, 0), "invalid-argument", "n_burst is 0", []),
        ((0, 0, 2, 0, 0, 0), "invalid-argument", "len_burst 0", []),
        ((0, 90), "misaligned", "the last 26 B are not copied", [(0, 0, 16)]),
        ((0, 0, 1, 1, 0, 0), "misaligned", "even number for DT_FP32", [(0, 0, 8)]),
        ((0, 1, 1, 2, 0, 0), "invalid-argument", "must be 0 for DT_FP32", [(0, 0, 16)]),
    ],
)
def test_what_the_documents_disagree_on_runs_with_a_warning(arguments, kind, rule, runs):
    source = source_of_type(np.float32)
    table, (finding,) = table_after(lambda _, src: asc.copy_l12bt(arguments[0], src, *arguments[1:]), source)
    assert (finding.kind, finding.severity) == (kind, "warning")
    assert rule in finding.message and "asc.copy_l12bt" in source_of(finding.lines[0])
    np.testing.assert_array_equal(
        table, nines_with(*[(slot, source[first : first + count]) for slot, first, count in runs])
    )


def mat(dtype=pl.DT_FP32, memory=Memory.Mat):
    return pl.make_tile(pl.TileType([1, 64], dtype, memory), addr=0)


@pytest.mark.parametrize(
    ("body", "kind", "message"),
    [
        (
            lambda: asc.copy_l12bt(0, mat(), 0, 4096, 2, 0, 0),
            "invalid-argument",
            "n_burst is 4096, but must be from 1 to 4095",
        ),
        (
            lambda: asc.copy_l12bt(0, mat(), 0, 1, 65536, 0, 0),
            "invalid-argument",
            "len_burst is 65536, but must be from 1 to 65535",
        ),
        (lambda: asc.copy_l12bt(0, mat(), 0, 1, 2, -1, 0), "invalid-argument", "source_gap is -1"),
        (lambda: asc.copy_l12bt(0, mat(), 2, 1, 2, 0, 0), "invalid-argument", "conv_control is 2"),
        (lambda: asc.copy_l12bt(0, mat(), 1, 2), "invalid-argument", "takes either size, or conv_control"),
        (lambda: asc.copy_l12bt(0, mat(pl.DT_INT8), 64), "invalid-argument", "is DT_INT8, but must be one of"),
        (lambda: asc.copy_l12bt(0, mat(memory=Memory.Vec), 64), "invalid-argument", "must be a tile in Mat"),
        (lambda: asc.copy_l12bt(16, mat(), 64), "misaligned", "at byte 16 .* aligned to 32 B"),
        (lambda: asc.copy_l12bt(0, mat() + 4, 64), "misaligned", "at byte 16 .* aligned to 32 B"),
        (lambda: asc.copy_l12bt(4032, mat(), 128), "out-of-bounds", "outside BiasTable, which holds 4096 B"),
        (lambda: asc.copy_l12bt(0, mat(), 0, 4095, 65534, 0, 0), "out-of-bounds", "outside L1"),
    ],
)
def test_bad_copies_are_refused(body, kind, message):
    with refused(kind, message, at="asc.copy_l12bt"):
        in_section("cube", body)


def test_it_does_nothing_on_a_vector_core():
    assert "copy_l12bt" not in set(in_section("vector", lambda: asc.copy_l12bt(0, mat(), 64)).events.op)


def test_dump_data_prints_the_table(capsys):
    def copy(table, src):
        asc.copy_l12bt(table, src, 64)
        pl.dump_data(table, [0, 14], [1, 4])

    table_after(copy, np.arange(512, dtype=np.int32))
    assert "14 15 9 9" in " ".join(capsys.readouterr().out.replace("[", " ").split())
