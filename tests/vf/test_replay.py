"""Batched replay against running a recording's nodes one at a time, in program order, a lane at a time."""

import numpy as np
import pytest

from hwmodel.dtypes import UINT8, UINT32
from hwmodel.isa.instruction import Flow
from hwmodel.isa.memory import Buffer, Space
from hwmodel.isa.vector import gather, masks, special, transfers, unaligned
from hwmodel.isa.vector.program import Program, VectorCall
from hwmodel.isa.vector.recorder import Recorder
from hwmodel.isa.vector.steps import Compute, Indexed, Load, Store, View

UB_BYTES = 16384
WORDS = View(UINT32)


def random_program(rng, ub):
    """Loops over a few registers and tiles. Tiles overlap more in some programs than in others."""
    code = Recorder(ub)
    vectors = [code.register(UINT32) for _ in range(4)]
    predicates = [code.register(UINT32, is_mask=True) for _ in range(3)]
    blocks = rng.choice([8, 40, 160])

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
        special.store_squeezed(code, at, a, special.count_into_ar(code, mask, UINT32))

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
                code.line = f"{loop}:{line}"
                record(start + turn * step)
    return code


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


@pytest.mark.parametrize("seed", range(100))
def test_batches_give_what_program_order_gives(seed):
    rng = np.random.default_rng(seed)
    ub = Buffer(Space.UB, np.empty(UB_BYTES, np.uint8), "UB")
    code = random_program(rng, ub)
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


def test_the_random_programs_do_get_batched():
    ub = Buffer(Space.UB, np.empty(UB_BYTES, np.uint8), "UB")
    programs = [Program(random_program(np.random.default_rng(seed), ub)) for seed in range(100)]
    merged = {type(batch.step) for program in programs for batch in program.plan.batches if len(batch.nodes) > 1}
    assert merged == {Compute, Load, Store, Indexed}
