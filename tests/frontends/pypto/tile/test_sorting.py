import heapq

import numpy as np
import pytest
from harness import junk, on_tiles, refused

from hwmodel import pl

FLOATS = [np.float16, np.float32]


def record(dtype):
    return np.dtype({"names": ["value", "index"], "formats": [dtype, np.uint32], "offsets": [0, 4]})


def packed(pairs, dtype):
    records = np.zeros(len(pairs), record(dtype))
    records["value"], records["index"] = zip(*pairs, strict=True)
    return records.view(dtype)[None]


def descending(pair):
    return -pair[0]


def pairs(seed, count):
    """With many equal values, and indices that tell them apart."""
    rng = np.random.default_rng(seed)
    return list(zip(rng.integers(-9, 9, count).tolist(), rng.integers(0, 2**32, count).tolist(), strict=True))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("cols", [96, 45])
@pytest.mark.parametrize("index_rows", [1, 2])
def test_sort32_sorts_each_group(dtype, cols, index_rows):
    values, indices = np.array(pairs(1, 192)).T.reshape(2, 2, 96)
    values, indices = values.astype(dtype), indices[:index_rows].astype(np.uint32)
    values[:, 40] = -np.inf
    out = junk((2, 96 * 8 // values.itemsize), dtype)

    def body(dst, src, idx, tmp):
        pl.set_validshape(src, [2, cols])
        pl.sort32(dst, src, idx, tmp if cols % 32 else None)

    on_tiles(body, out, values, indices, values.copy())
    for row in range(2):
        given = list(zip(values[row, :cols], indices[row % index_rows], strict=False))
        groups = [pair for start in range(0, cols, 32) for pair in sorted(given[start : start + 32], key=descending)]
        assert out[row].tobytes() == packed(groups, dtype).tobytes().ljust(96 * 8, b"\x01")


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("presorted", [True, False])
def test_mrgsort_merges_every_four_runs(dtype, presorted):
    runs = [sorted(pairs(seed, 32), key=descending) if presorted else pairs(seed, 32) for seed in range(8)]
    source = packed(sum(runs, []), dtype)
    on_tiles(lambda *tiles: pl.mrgsort(*tiles, block_len=source.size // 8), out := junk(source.shape, dtype), source)
    expected = [*heapq.merge(*runs[:4], key=descending), *heapq.merge(*runs[4:], key=descending)]
    assert out.tobytes() == packed(expected, dtype).tobytes()


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("lengths", [(32, 8), (4, 64, 12), (16, 16, 40, 4)])
@pytest.mark.parametrize("exhausted", [False, True])
def test_mrgsort2_merges_lists_of_any_lengths(dtype, lengths, exhausted):
    lists = [sorted(pairs(seed, length), key=descending) for seed, length in enumerate(lengths)]
    merged = [*heapq.merge(*lists, key=descending)]
    out, tmp = packed(merged[:-4], dtype), packed(merged, dtype)
    out[...] = 1
    stop = min(merged.index(each[-1]) + 1 for each in lists) if exhausted else None

    def body(dst, scratch, first, second, *others):
        pl.mrgsort2(first, second, dst, scratch, *others, exhausted=exhausted)

    (finding,) = on_tiles(body, out, tmp, *(packed(each, dtype) for each in lists)).findings
    assert finding.kind == "not-portable" and "(dst, src0, tmp, src1)" in finding.message
    assert out.tobytes() == packed(merged[:-4][:stop], dtype).tobytes().ljust(out.nbytes, b"\xff")


def test_mrgsort2_warns_when_it_overruns_its_tmp():
    finding, _ = on_tiles(lambda *tiles: pl.mrgsort2(*tiles), *np.ones((4, 1, 16), np.float32)).findings
    assert finding.kind == "out-of-bounds" and "merges 32 elements into its tmp" in finding.message


@pytest.mark.parametrize("is_msb", [True, False])
@pytest.mark.parametrize("dtype", [np.uint16, np.uint32])
def test_histogram_counts_cumulatively(dtype, is_msb):
    rng, size = np.random.default_rng(2), np.dtype(dtype).itemsize
    digits = rng.integers(200, 202, (4, 320, size), np.uint8)  # lowest first
    digits[..., 0] = rng.integers(0, 256, (4, 320))
    prefix = rng.integers(200, 202, (4, 1) if size == 2 else (3, 320), np.uint8)

    def body(dst, src, idx):
        pl.set_validshape(src, [4, 300])
        pl.histogram(dst, src, idx, is_msb=is_msb)

    on_tiles(body, out := junk((4, 256), np.uint32), digits.view(dtype)[..., 0], prefix)
    for row, elements in enumerate(digits[:, :300].tolist()):
        upper = (prefix[row] if size == 2 else prefix[::-1, 0]).tolist()
        counted = [each[-1] if is_msb else each[0] for each in elements if is_msb or each[1:] == upper]
        assert counted and out[row].tolist() == [sum(digit <= top for digit in counted) for top in range(256)]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (lambda wide, short, i: pl.sort32(wide, short, i), "needs a tmp tile, since 48 valid columns"),
        (lambda wide, short, i: pl.sort32(short, wide, i), r"needs \[1, 512\] elements in the result"),
        (lambda wide, short, i: pl.sort32(wide, short, wide, wide), "the index tile of sort32 is DT_FP32"),
        (lambda wide, short, i: pl.sort32(wide, i, i), "the source of sort32 is DT_UINT32"),
        (lambda wide, short, i: pl.mrgsort(wide, wide, block_len=32), "must be a multiple of 64"),
        (lambda wide, short, i: pl.mrgsort(wide, wide, block_len=128), r"1 to 255 times 4 \* block_len = 512"),
        (lambda wide, short, i: pl.mrgsort2(short, short, wide, short), r"needs \[1, 256\] elements in the tmp"),
        (lambda wide, short, i: pl.mrgsort2(*[short] * 7), "2 to 4 lists, but got 5"),
        (lambda wide, short, i: pl.histogram(i, wide, i, is_msb=True), "the source of histogram is DT_FP32"),
        (lambda wide, short, i: pl.histogram(i, i, i, is_msb=False), r"needs \[3, 1\] elements in the index tile"),
    ],
)
def test_broken_rules_are_named(body, message):
    with refused("invalid-argument", message, "lambda wide, short, i"):
        on_tiles(body, np.ones(256, np.float32), np.ones(48, np.float32), np.ones(256, np.uint32))
