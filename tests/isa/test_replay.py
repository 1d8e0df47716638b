"""Batched replay against running a recording's nodes one at a time, in program order, a lane at a time."""

from itertools import product

import numpy as np
import pytest

from hwmodel.base.dtypes import FP16, FP32, INT16, INT32, UINT8, UINT32
from hwmodel.check.vector.races import lanes_meet, reuses_bytes, suspects
from hwmodel.isa import arithmetic
from hwmodel.isa.control import AT_ENTRY
from hwmodel.isa.instruction import Flow
from hwmodel.isa.memory import Buffer, Space
from hwmodel.isa.vector import gather, lanewise, masks, replay, special, transfers, unaligned
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.isa.vector.steps import Compute, Indexed, Load, Store, View

UB_BYTES = 16384
WORDS = View(UINT32)


def random_program(rng, ub):
    """Loops over a few registers and tiles. Tiles overlap, and are overrun, in some more than in others."""
    code = Recorder(ub, AT_ENTRY, 10**6, print)
    vectors = [code.register(UINT32) for _ in range(4)]
    predicates = [code.register(UINT32, is_mask=True) for _ in range(3)]
    blocks, tile_bytes = rng.choice([8, 40, 160]), rng.choice([64, 512, 2048])

    def pick(options):
        return options[rng.integers(len(options))]

    def combine(function, result, *values):
        (result.value,) = code.compute(Compute(function, Flow.LANEWISE, (WORDS, WORDS), (WORDS,)), *values)

    def indices(source, bits=0x7F):
        result = code.register(UINT32)
        combine(np.bitwise_and, result, source.value, code.constant(np.array([bits], np.uint32)))
        return result

    def append(at, a, b, mask):
        special.squeeze(code, a, b, mask)
        special.count_into_ar(code, mask, UINT32)
        special.store_squeezed(code, at, a)

    def statement():
        a, b, mask, n = pick(vectors), pick(vectors), pick(predicates), int(rng.integers(65))
        spread, packing = pick(["", "brc", "us", "ds", "unpk", "blk", "e2b"]), pick(["", "pk", "pk4", "onept"])
        return pick(
            [
                lambda at: transfers.load(code, a, at),
                lambda at: transfers.load(code, a, at, spread, 2),
                lambda at: transfers.load_pair(code, a, b, at, 4, ""),
                lambda at: transfers.load_blocks(code, a, at, mask, n % 4, ""),
                lambda at: transfers.load_mask(code, mask, at),
                lambda at: transfers.store(code, at, a, mask, 4),
                lambda at: transfers.store(code, at, a, mask, 4, packing),
                lambda at: transfers.store_pair(code, at, a, b, mask, 4),
                lambda at: transfers.store_blocks(code, at, a, mask, n % 4, ""),
                lambda at: transfers.store_mask(code, at, mask),
                lambda at: unaligned.load(code, a, at + n, ""),
                lambda at: unaligned.store(code, at + n % 7, a, n, ""),
                lambda at: gather.gather_elements(code, a, at, UINT32, indices(b), mask),
                lambda at: gather.gather_blocks(code, a, at, UINT32, indices(b, 0x1E0), mask),
                lambda at: gather.scatter_elements(code, at, a, indices(b), mask),
                lambda at: append(at, a, b, mask),
                lambda at: special.clear_ar(code),
                lambda at: masks.from_count(code, mask, UINT32, n),
                lambda at: masks.from_pattern(code, mask, UINT8, masks.MaskPattern.M3),
                lambda at: combine(np.add, a, a.value, b.value),
                lambda at: transfers.barrier(code, "vst_vld"),
            ]
        )

    for vector in vectors:
        transfers.load(code, vector, 32 * int(rng.integers(blocks)))
    for mask in predicates:
        transfers.load_mask(code, mask, 32 * int(rng.integers(blocks)))
    for loop in range(3):
        body = [(statement(), 32 * int(rng.integers(blocks)), pick([0, 32, 256])) for _ in range(rng.integers(2, 8))]
        for turn in range(rng.integers(1, 5)):
            for line, (record, start, step) in enumerate(body):
                code.line, code.tile = f"{loop}:{line}", range(start, start + tile_bytes)
                record(start + turn * step)
    return code


def random_appends(rng, ub):
    """The lanes that a loaded mask keeps are appended to a tile, which may lie on the input or be too small."""
    code = Recorder(ub, AT_ENTRY, 10**6, print)
    kept, mask = code.register(UINT32), code.register(UINT32, is_mask=True)
    source, start = range(2048, 6144), int(rng.choice([0, 1536, 2304, 8192]))
    result = range(start, start + int(rng.choice([256, 2048])))
    for turn in range(rng.integers(2, 8)):
        code.line, code.tile = "load", source
        transfers.load(code, kept, source.start + 256 * turn)
        transfers.load_mask(code, mask, source.stop - 32 * (turn + 1))
        special.squeeze(code, kept, kept, mask)
        if rng.random() < 0.1:
            special.clear_ar(code)
        code.line, code.tile = "append", result
        special.count_into_ar(code, mask, UINT32)
        special.store_squeezed(code, start, kept)
    return code


def random_accumulators(rng, ub, dtype):
    """A loop that carries a few registers. Some are also stored, feed each other, or are under a partial mask."""
    code = Recorder(ub, AT_ENTRY, 10**6, print)
    totals, (a, b) = ([code.register(dtype) for _ in range(count)] for count in (rng.integers(1, 4), 2))
    mask = code.register(dtype, is_mask=True)
    masks.from_count(code, mask, dtype, int(rng.choice([128, 128, 128, 21])))
    operations = [arithmetic.ADD, arithmetic.MAX, arithmetic.MIN, arithmetic.MUL_ADD_DST, arithmetic.SUB]
    operation, total_is_first = operations[rng.integers(len(operations))], rng.random() < 0.5
    term, stores, fills = rng.choice(["loaded"] * 3 + ["same", "scalar", "total"]), *(rng.random(2) < [0.2, 0.5])
    places = iter((32 * rng.integers(UB_BYTES // 64, size=400)).tolist())
    for total in totals:
        lanewise.fill(code, total, -0.0, None) if fills else transfers.load(code, total, next(places))
    transfers.load(code, a, next(places))
    for _ in range(rng.integers(2, 14)):
        for line, total in enumerate(totals):
            code.line = str(line)
            if term == "loaded":
                transfers.load(code, a, next(places))
            other = totals[line - 1] if term == "total" else a
            sources = [total] if term == "scalar" else [total, other] if total_is_first else [other, total]
            if operation is arithmetic.MUL_ADD_DST:
                transfers.load(code, b, next(places), "brc", dtype.size)
                sources.insert(1, b)
            lanewise.lanewise(code, "op", operation, total, sources, mask, 3 if term == "scalar" else None)
            if stores:  # perhaps over a later term
                transfers.store(code, next(places), total, mask, dtype.size)
    for line, total in enumerate(totals):
        transfers.store(code, 256 * line, total, mask, dtype.size)
    return code


def numbers(rng, dtype, rare):
    """Enough for UB. Their sizes differ so much that the order of a sum shows."""
    count = UB_BYTES // dtype.size
    values = rng.standard_normal(count) * 10 ** rng.uniform(-2, 2, count)
    if rare == "zeros":
        values = rng.choice([-0.0, 0.0, -1], count, p=[0.75, 0.2, 0.05])
    codes = dtype.encode(values)
    if rare == "nan":
        codes[rng.random(count) < 0.1] = dtype.encode(np.float32("nan" if dtype.is_float else 0)) + 5
    return codes.view(np.uint8)


def run_in_order(code, ub, ar):
    """Returns AR, and the addresses read and written."""
    values = {**code.constants, code.ar_at_entry: np.full((1, 32), ar, np.int64).view(np.uint8)}
    read, written = set(), set()
    for node in code.nodes:
        step, inputs = node.step, [values[value] for value in node.inputs]
        if isinstance(step, Compute):
            values.update(zip(node.results, step.run(inputs), strict=True))
            continue
        pairs = list(moved_bytes(step, inputs))
        if node.results:
            values[node.results[0]] = result = np.zeros((1, 256), np.uint8)
        for byte, offset in pairs:
            if node.results:
                result[0, byte] = ub[node.address + offset]
            else:
                ub[node.address + offset] = inputs[0 if isinstance(step, Store) else -1][0, byte]
        (read if node.results else written).update(node.address + offset for _, offset in pairs)
    return ar if code.ar is None else values[code.ar].view(np.int64)[0, 0], read, written


def moved_bytes(step, inputs):
    """Each byte of the register that moves, with its offset in UB."""
    if isinstance(step, Load | Store):
        size, pieces, pitch = step.window
        width = getattr(step, "mask_width", 0)
        for byte in range(size * pieces):
            if not width or inputs[1][0, byte - byte % width]:
                yield byte, byte // size * pitch + byte % size
    elif isinstance(step, Indexed):
        offsets, active = map(np.ravel, step.locate(*map(View.read, step.takes, inputs), *step.options))
        for lane in np.flatnonzero(active):
            for byte in range(step.width):
                yield lane * 256 // len(active) + byte, offsets[lane] + byte


def addresses(extents):
    return {extent.address + byte for extent in extents for start, stop in extent.spans for byte in range(start, stop)}


@pytest.mark.parametrize("build, seed", [*product([random_program], range(100)), *product([random_appends], range(40))])
def test_batches_give_what_program_order_gives(build, seed):
    rng = np.random.default_rng(seed)
    ub = Buffer(Space.UB, np.empty(UB_BYTES, np.uint8), "UB")
    code = build(rng, ub)
    program = Program(code)
    for ar in (0, 36):  # a second call must not see what the first left in the program
        ub.data[:] = expected = rng.integers(0, 256, UB_BYTES, np.uint8)
        registers = special.SpecialRegisters(ar)
        call = VectorCall("random", program, ub, registers)
        call.execute()
        final_ar, read, written = run_in_order(code, expected, ar)
        np.testing.assert_array_equal(ub.data, expected)
        assert (registers.ar, addresses(call.bytes_read()), addresses(call.bytes_written())) == (
            final_ar,
            read,
            written,
        )
        if not (reuses_bytes(program) or lanes_meet(call)):  # the checker then spares itself the search
            assert not suspects(program, call.work.indexed)
        if not suspects(program, {}, all_lanes=True):
            assert not suspects(program, {})


@pytest.mark.parametrize("dtype", [FP32, FP16, INT32, INT16])
@np.errstate(all="ignore")
def test_carried_registers_end_as_they_do_pass_by_pass(dtype, monkeypatch):
    outcomes = set()

    def noted(function, fold):
        return lambda *arrays: (outcomes.add((function, exact := fold(*arrays))), exact)[1]

    monkeypatch.setattr(replay, "FOLDS", {key: noted(key[0], fold) for key, fold in replay.FOLDS.items()})
    for seed in range(120 if dtype is FP32 else 40):
        rng = np.random.default_rng(seed)
        ub = Buffer(Space.UB, np.empty(UB_BYTES, np.uint8), "UB")
        code = random_accumulators(rng, ub, dtype)
        program = Program(code)
        for rare in (None, "zeros", "nan") if dtype.is_float else (None,):
            ub.data[:] = expected = numbers(rng, dtype, rare)
            VectorCall("random", program, ub, special.SpecialRegisters()).execute()
            run_in_order(code, expected, 0)
            np.testing.assert_array_equal(ub.data, expected, f"seed {seed}")
    if dtype is FP32:  # each fold was both taken and turned down
        assert outcomes == {(function, exact) for function, _ in replay.FOLDS for exact in (False, True)}


def test_appends_are_batched_until_one_leaves_its_tile():
    outcomes = set()
    for seed in range(40):
        rng = np.random.default_rng(seed)
        ub = Buffer(Space.UB, rng.integers(0, 256, UB_BYTES, np.uint8), "UB")
        program = Program(random_appends(rng, ub))
        VectorCall("filter", program, ub, special.SpecialRegisters()).execute()
        scatters = [chain for chain in program.plan.chains if isinstance(chain.links[0].step, Indexed)]
        outcomes.add((program.plan.confined, len(scatters) == 1))
    assert outcomes >= {(True, True), (True, False), (False, False)}


def test_the_random_programs_do_get_batched():
    ub = Buffer(Space.UB, np.empty(UB_BYTES, np.uint8), "UB")
    programs = [Program(random_program(np.random.default_rng(seed), ub)) for seed in range(100)]
    merged = {type(batch.step) for program in programs for batch in program.plan.batches if len(batch.nodes) > 1}
    assert merged == {Compute, Load, Store, Indexed}
