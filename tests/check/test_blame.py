"""The origin that a finding names is one that really feeds the bytes reported."""

import random

import pytest
from harness import source_of
from twins import check_twins, findings

FUNCTION = """
    @pl.vector_function
    def work(a, b, c, d):
        every, half = vf.create_mask(dtype=pl.DT_FP32), vf.update_mask(32, dtype=pl.DT_FP32)
        one = vf.full(1.0, dtype=pl.DT_FP32)
        {}
    ---
    a, b, c, d = locked(0, 0), locked(256, 1), locked(512, 2), locked(768, 3)
    {}
"""


def kernel(function, body):
    return FUNCTION.format("\n        ".join(function), "\n    ".join(body))


def blamed(text):
    (finding,) = findings(text)
    assert finding.kind == "uninitialized"
    return finding, [source_of(line) for line in finding.lines[1:]]


def test_the_store_that_wrote_only_half_is_blamed_and_not_an_unrelated_load():
    function = [
        "vf.store_align(a, one, half)  #-!",
        "vf.store_align(a, one, every)  #+",
        "other = vf.load_align(b, 0)",
        "vf.store_align(c, other, every)",
    ]
    text = kernel(function, ["work(a, b, c, d)", "pl.store(y, a, [0, 0])  #!"])
    check_twins(text, "uninitialized", "bytes 128 to 256 of tile a", "leaves them out")


@pytest.mark.parametrize(("stored", "source"), [("c", "a"), ("d", "b")])
def test_each_output_of_a_function_has_its_own_origin(stored, source):
    function = ["from_a = vf.load_align(a, 0)", "from_b = vf.load_align(b, 0)"]
    function += ["vf.store_align(c, from_a, every)", "vf.store_align(d, from_b, every)"]
    finding, lines = blamed(kernel(function, ["work(a, b, c, d)", f"pl.store(y, {stored}, [0, 0])"]))
    assert lines[0].startswith(f"from_{source}") and f"of tile {source}" in finding.message


@pytest.mark.parametrize(("columns", "source"), [("0:32", "a"), ("32:64", "b")])
@pytest.mark.parametrize("copied", [False, True])
def test_each_lane_of_a_select_has_its_own_origin(columns, source, copied):
    function = ["vf.store_align(c, vf.select(vf.load_align(a, 0), vf.load_align(b, 0), half), every)"]
    copies = ["pl.move(a, d)  # a", "pl.abs(b, d)  # b"] * copied
    finding, lines = blamed(kernel(function, [*copies, "work(a, b, c, d)", f"pl.store(y, c[:, {columns}], [0, 0])"]))
    assert lines[0].endswith(f"# {source}") if copied else f"of tile {source}" in finding.message


def test_the_origin_follows_a_mask_that_differs_from_call_to_call():
    function = ["early = vf.lt(vf.load_align(d, 0), 64.0, every)", "from_a = vf.load_align(a, 0)"]
    function += ["from_b = vf.load_align(b, 0)", "vf.store_align(c, vf.select(from_a, from_b, early), every)"]
    body = ["for row in pl.range(2):", "    pl.load(d, x, [row, 0])", "    work(a, b, c, d)", "pl.store(y, c, [0, 0])"]
    assert blamed(kernel(function, body))[1][0].startswith("from_b")


def test_the_index_of_a_gather_is_blamed_for_steering_and_not_its_table():
    function = ["unused = vf.load_align(a, 0)", "vf.store_align(d, unused, every)", "index = vf.load_align(b, 0)"]
    function += ["vf.gather(c, vf.and_(index, vf.full(63, every, dtype=pl.DT_UINT32), every), every)"]
    finding, lines = blamed(kernel(function, ["work(a, pl.reinterpret(b, dtype=pl.DT_UINT32), c, d)"]))
    assert "steers" in finding.message and lines[0].startswith("index")


@pytest.mark.parametrize(("columns", "source"), [("0:32", "b"), ("32:64", "a")])
def test_a_tile_operation_with_two_undefined_inputs(columns, source):
    body = ["pl.expands(a[:, 0:32], 1.0)", "pl.expands(b[:, 32:64], 1.0)", "pl.add(c, a, b)", "pl.exp(d, c)"]
    finding, lines = blamed(kernel(["pass"], [*body, f"pl.store(y, d[:, {columns}], [0, 0])"]))
    assert lines == ["pl.add(c, a, b)"] and f"of tile {source}" in finding.message


def test_an_origin_outlasts_any_number_of_others():
    text = """
        kept, spare, rest = locked(0, 0), locked(256, 1), locked(1024, 2, (1, 16384))
        pl.exp(kept, spare)
        for start in pl.range(0, 8 * 1100, 8):
            pl.abs(rest[:, start : start + 8], spare[:, 0:8])
        pl.store(y, kept, [0, 0])
    """
    assert blamed(text)[1] == ["pl.exp(kept, spare)"]


def test_one_origin_that_reaches_two_stores_is_one_finding():
    body = ["pl.exp(b, a)", "pl.store(y, b, [0, 0])", "pl.store(y, b, [1, 0])"]
    finding, lines = blamed(kernel(["pass"], body))
    assert (finding.count, len(finding.events), lines) == (2, 2, [body[2], body[0]])
    body[1] += "  # hwmodel: ignore[uninitialized]"
    assert blamed(kernel(["pass"], body))[0].count == 1


def test_only_the_threads_that_read_undefined_data_pass_it_on():
    text = """
        @pl.simt.function(max_threads=64)
        def copy(result, source):
            result[0, pl.simt.linear_thread_idx()] = source[0, pl.simt.linear_thread_idx()]
        ---
        source, result = locked(0, 0), locked(256, 1)
        pl.load(source[:, 0:40], x, [0, 0])
        copy[64](result, source)  #!
        pl.store(y, result[:, 0:48], [0, 0])  #-!
        pl.store(y, result[:, 0:40], [0, 0])  #+
    """
    check_twins(text, "uninitialized", "8 of 48 elements")


def test_a_read_past_a_tile_or_a_tensor_is_one_finding():
    past_tensor = "part = locked(0, 0, (2, 64))\npl.load(part, x, [63, 0])\npl.store(y, part, [0, 0])\n"
    body = ["pl.expands(a, 1.0)", "work(a, b, c, d)", "pl.store(y, c, [0, 0])"]
    for text in (past_tensor, kernel(["vf.store_align(c, vf.load_align(a, 8), every)"], body)):
        assert [finding.kind for finding in findings(text)] == ["out-of-bounds"]
    silenced = past_tensor.replace("[63, 0])", "[63, 0])  # hwmodel: ignore[out-of-bounds]")
    assert [finding.kind for finding in findings(silenced)] == ["uninitialized"]


@pytest.mark.parametrize("in_function", [False, True])
def test_random_dataflow_against_sets_of_origins(in_function):
    """Each block of 8 elements has the set of lines that read an unwritten block on the way to it."""
    named = 0
    for seed in range(40):
        rng, function, body = random.Random(seed), [], []
        blocks = {name: [None] * 8 for name in "abcd"}  # None while unwritten
        for name in rng.choices("abcd", k=5):
            low, high = sorted(rng.sample(range(9), 2))
            body.append(f"pl.expands({name}[:, {8 * low}:{8 * high}], 1.0)")
            blocks[name][low:high] = [set()] * (high - low)
        for step in range(rng.randint(2, 5)):
            (out, one, other), count = rng.sample("abcd", 3), rng.randint(1, 8)
            if in_function:
                total = f"vf.add(vf.load_align({one}, 0), vf.load_align({other}, 0), every)"
                function.append(f"vf.store_align({out}, {total}, vf.update_mask({8 * count}))  # {step}")
                function.append("vf.mem_bar(mode=pl.MemBarMode.VV_ALL)")
            else:
                body.append(f"pl.add({', '.join(f'{name}[:, 0:{8 * count}]' for name in (out, one, other))})  # {step}")
            for block in range(count):
                inputs = [
                    {(step, name)} if blocks[name][block] is None else blocks[name][block] for name in (one, other)
                ]
                blocks[out][block] = inputs[0] | inputs[1]
        block = rng.randrange(count)
        body += ["work(a, b, c, d)", f"pl.store(y, {out}[:, {8 * block}:{8 * block + 8}], [0, 0])"]
        text, expected = kernel(function, body), blocks[out][block]
        if not expected:
            assert findings(text) == [], f"seed {seed}"
            continue
        finding, lines = blamed(text)
        step = int([line for line in lines if "#" in line][-1].rpartition("#")[2])
        assert (step, finding.message.partition(" of tile ")[2][0]) in expected, f"seed {seed}"
        named += 1
    assert named > 20
