"""The checker's work, counted in the lines that it runs, grows no faster than the kernel's. And it forgets nothing."""

import sys
from pathlib import Path

import numpy as np
import pytest
from harness import source_of
from twins import define, last_launch, program

from hwmodel import check

FOLDER = str(Path(check.__file__).parent)
FEW, MANY = 150, 600
LARGE = "Large = pl.Tensor[[1024, 1024], pl.DT_FP32]\n"
VECTOR_FUNCTION = """
    @pl.vector_function
    def work(a, b):
        every = vf.create_mask(dtype=pl.DT_FP32)
        total = vf.full(1.0, every, dtype=pl.DT_FP32)
        {}
    ---
    a, b = locked(0, 0, (32, 1024)), locked(131072, 1, (16, 1024))
    pl.expands(a, 1.0)
    work(a, b)
"""
WORK = {
    "ragged rows": """
        tiles = group(0, [0, 1], (1, 1024))
        for row in pl.range(N):
            part = tiles.next()
            pl.set_validshape(part, [1, row + 1])
            pl.load(part, x, [row, 0])
            pl.store(y, part, [row, 0])
    """,
    "rows of one shape": """
        part = locked(0, 0)
        for row in pl.range(N):
            pl.load(part, x, [row, 0])
            pl.store(y, part, [row, 0])
    """,
    "atomic adds": """
        part = locked(0, 0)
        for row in pl.range(N):
            pl.load(part, x, [row, 0])
            pl.store(y, part, [0, 0], atomic=pl.AtomicType.AtomicAdd)
    """,
    "a window that slides over a tensor": """
        part = locked(0, 0, (1, 1024))
        for start in pl.range(N):
            pl.load(part, pl.make_tensor(pl.make_ptr(y, pl.DT_FP32), [1, 4096]), [0, start])
            pl.store(pl.make_tensor(pl.make_ptr(y, pl.DT_FP32), [1, 4096]), part, [0, start + 1])
    """,
    "a window that slides over a tile": """
        whole = locked(0, 0, (1, 16384))
        for start in pl.range(0, 8 * N, 8):
            pl.expands(whole[:, start : start + 8192], 1.0)
    """,
    "many shapes in one place": """
        whole = locked(0, 0, (32, 64))
        for shape in pl.range(N):
            part = whole[0 : 1 + shape % 25, 0 : 1 + shape // 25]
            pl.load(part, y, [0, 0])
            pl.store(y, part, [0, 0])
    """,
    "scalars and whole tiles": """
        table, copy = tile(0, (1, 1024)), tile(4096, (1, 1024))
        pl.expands(table, 0.0)
        for index in pl.range(N):
            flag(V, S)
            table[0, index] = 1.0
            flag(S, V)
            pl.move(copy, table)
    """,
    "scalars in GM, flushed line by line": """
        for row in pl.range(N):
            y[row, 0] = x[row, 0]
            system.dcci(y, [row, 0], cache_line=pl.CacheLine.SINGLE_CACHE_LINE)
            flag(S, MTE2)
            pl.load(tile(0, (2, 8)), y, [row, 0])
            flag(MTE2, S)
    """,
    "gathers": """
        @pl.vector_function
        def look_up(table, indices, result):
            every = vf.create_mask(dtype=pl.DT_FP32)
            index = vf.and_(vf.load_align(indices, 0), vf.full(1023, every, dtype=pl.DT_UINT32), every)
            vf.store_align(result, vf.gather(table, index, every), every)
        ---
        table, indices = locked(0, 0, (1, 1024)), locked(4096, 1)
        for row in pl.range(N):
            pl.load(table, y, [0, 0])
            pl.load(indices, x, [row, 0])
            look_up(table, pl.reinterpret(indices, dtype=pl.DT_UINT32), locked(8192, 2))
    """,
    "threads that scatter": """
        @pl.simt.function(max_threads=4)
        def scatter(out, step):
            i = pl.simt.linear_thread_idx()
            out[i * (step + 1) % 1021, i] = out[(i + step) * 7 % 1021, i] + 1.0
        ---
        for step in pl.range(N):
            scatter[4](y, step)
    """,
    "one address loaded again and again": VECTOR_FUNCTION.format(
        """vf.store_align(a, total, every)
        vf.mem_bar(mode=pl.MemBarMode.VST_VLD)
        for _ in pl.range(N):
            total = vf.add(total, vf.load_align(a, 0), every)
        vf.store_align(b, total, every)"""
    ),
    "stores that depend on a long chain": VECTOR_FUNCTION.format(
        """for i in pl.range(N // 2):
            total = vf.add(total, vf.load_align(a, 64 * i), every)
        for i in pl.range(N // 2):
            vf.store_align(a + 64 * i, total, every)"""
    ),
    "masked stores to one place": VECTOR_FUNCTION.format(
        """for _ in pl.range(N):
            vf.store_align(a, total, vf.gt(vf.load_align(a, 0), 0.0, every))
            vf.mem_bar(mode=pl.MemBarMode.VV_ALL)"""
    ),
}


def run(text, size, blocks=1):
    """`x` and `y` are 1024 x 1024 here."""
    source = program(text).replace("x: Floats, y: Floats", "x: Large, y: Large").replace("@pl.jit", LARGE + "@pl.jit")
    kernel = define(f"N = {size}\n{source}")["kernel"]
    x = np.random.default_rng(0).random((1024, 1024), np.float32)
    small = np.zeros((64, 64), np.float16), np.zeros((64, 64), np.int32)
    return last_launch(lambda: kernel[blocks](x, np.zeros_like(x), *small))


def lines_run(*arguments):
    count = 0

    def in_frame(frame, event, value):
        nonlocal count
        count += 1
        return in_frame

    earlier = sys.gettrace()
    sys.settrace(lambda frame, *_: in_frame if frame.f_code.co_filename.startswith(FOLDER) else None)
    try:
        found = run(*arguments).findings
    finally:
        sys.settrace(earlier)
    assert found == []
    return count


@pytest.mark.parametrize("name", WORK)
def test_four_times_the_work_takes_about_four_times_the_checking(name):
    few, many = lines_run(WORK[name], FEW), lines_run(WORK[name], MANY)
    assert few > 10 * FEW and many < 1.6 * few * MANY / FEW


def test_checking_grows_with_the_blocks():
    text = """
        part = locked(0, 0)
        pl.load(part, y, [1023, 0])
        pl.store(y, part, [pl.get_block_idx(), 0])
        pl.store(y, part, [1022, 0], atomic=pl.AtomicType.AtomicAdd)
    """
    assert lines_run(text, 0, 400) < 1.3 * 4 * lines_run(text, 0, 100)


DISTANT = {
    "on chip": """
        weight, part = tile(0, (1, 1024)), tile(4096, (1, 1024))
        pl.load(weight, x, [0, 0])  #!
        for length in pl.range(1, N):
            pl.set_validshape(part, [1, length])
            pl.load(part, x, [0, 0])
            system.bar_mte2()
        pl.store(y, weight, [0, 0])  #!
    """,
    "in GM": """
        part = tile(0, (1, 1024))
        pl.expands(part, 1.0)
        flag(V, MTE3)
        pl.store(y, part, [0, 0])  #!
        for row in pl.range(1, N):
            pl.set_validshape(part, [1, row])
            pl.store(y, part, [row, 0])
        pl.load(tile(4096, (1, 8)), y, [0, 1000])  #!
    """,
    "in the last bytes that later writes left": """
        whole = tile(0, (1, 1024))
        pl.load(whole, x, [0, 0])  #!
        for length in pl.range(1, N):
            system.bar_mte2()
            pl.load(whole[:, 0:length], x, [0, 0])
        pl.store(y, whole[:, 1016:1024], [0, 0])  #!
    """,
}


@pytest.mark.parametrize("name", DISTANT)
def test_a_race_is_found_after_any_number_of_other_accesses(name):
    (finding,) = run(DISTANT[name], MANY).findings
    assert (finding.kind, finding.severity, finding.count) == ("race", "warning", 1)
    assert [source_of(line)[-2:] for line in finding.lines] == ["#!", "#!"]
