import random
import runpy

import numpy as np
import pytest

import hwmodel
from hwmodel.base.findings import Fault
from hwmodel.chip import load_chip
from hwmodel.isa.microcode import LaneAddresses, Microcode, MicroOp
from hwmodel.timing.spills import with_spills
from hwmodel.timing.vector import VectorTimer

UNIT = load_chip().vector
FEW = load_chip(overrides={"vector.registers.vector.architectural": 5, "vector.registers.mask.architectural": 3})

ACCUMULATORS = """
from hwmodel import pl, vf

@pl.vector_function
def sums(source, result):
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    {loads}
    for row in pl.range(0, 64):
        x = vf.load_align(source, row * 64)
        {adds}
    {stores}

@pl.jit
def kernel(x: pl.Tensor[[1, 8192], pl.DT_FP32], y: pl.Tensor[[1, 8192], pl.DT_FP32]):
    with pl.section_vector():
        tiles = pl.make_tile_group(type=pl.TileType(shape=[1, 8192], dtype=pl.DT_FP32), addrs=0, mutex_ids=[0, 1])
        source, result = tiles.next(), tiles.next()
        pl.load(source, x, [0, 0])
        pl.expands(result, 0.0)
        sums(source, result)
        pl.store(y, result, [0, 0])
"""


def accumulate(count, folder):
    parts = {
        "loads": "a{0} = vf.load_align(source, {0} * 64)",
        "adds": "a{0} = vf.add(a{0}, x, every)",
        "stores": "vf.store_align(result + {0} * 64, a{0}, every)",
    }
    path = folder / f"sums{count}.py"
    path.write_text(
        ACCUMULATORS.format(**{key: "; ".join(map(form.format, range(count))) for key, form in parts.items()})
    )
    x = np.random.default_rng(0).integers(0, 9, (128, 64)).astype(np.float32)
    y = np.zeros_like(x)
    launch = runpy.run_path(str(path))["kernel"](x.reshape(1, -1), y.reshape(1, -1))
    np.testing.assert_array_equal(y[:count], x[:count] + x[:64].sum(0))
    (call,) = launch.events[launch.events.op == "sums"].itertuples()
    return launch, (call.end - call.start) / count


def test_spills_cost_time_and_are_named(tmp_path):
    (fitting, few), (spilling, many) = accumulate(31, tmp_path), accumulate(44, tmp_path)
    assert many > 1.3 * few
    assert "spill" not in str(fitting.explain())
    assert "sums at sums44.py:20 spills 13 vector registers to UB" in " ".join(str(spilling.summary()).split())


def test_more_spills_than_the_stack_holds_are_a_capacity_error(tmp_path):
    accumulate(55, tmp_path)  # with the loaded row, 24 more than fit
    with pytest.raises(hwmodel.KernelError, match="spills 25 vector registers, or 6400 B") as error:
        accumulate(56, tmp_path)
    (finding,) = error.value.findings
    assert (finding.kind, finding.lines) == ("capacity", [f"{tmp_path}/sums56.py:20"])


def all_live(maker, prefix, count):
    names = [f"{prefix}{number}" for number in range(count)]
    return [
        *(MicroOp(maker, "b32", (name,)) for name in names),
        *(MicroOp("psts", "b8", (), (name,)) for name in names),
    ]


def test_masks_spill_beyond_eight():
    assert with_spills(UNIT.registers, all_live("plt", "p", 8)) is None
    assert str(with_spills(UNIT.registers, all_live("plt", "p", 9))) == "1 mask register"
    with pytest.raises(Fault, match="193 mask registers, or 6176 B"):
        with_spills(UNIT.registers, all_live("plt", "p", 201))


@pytest.mark.parametrize(("maker", "prefix"), [("pset", "p"), ("vbr", "v")])
def test_constants_take_no_room_on_the_stack(maker, prefix):
    assert with_spills(UNIT.registers, all_live(maker, prefix, 300)) is None


def test_many_names_that_are_not_live_together_do_not_spill():
    chain = [MicroOp("vadd", "f32", (f"v{number + 1}",), (f"v{number}",)) for number in range(200)]
    assert with_spills(UNIT.registers, chain) is None


def test_a_gather_keeps_its_conflicts_among_spills():
    ops = (*all_live("vlds", "v", 40), MicroOp("vgather2", "f32", ("v0",), ("v1",)))
    in_one_column = {len(ops) - 1: LaneAddresses(np.arange(64) * 1024, np.ones(64, bool), 4, False)}
    timer, code = VectorTimer(UNIT), Microcode(ops)
    assert timer.cycles(code, in_one_column) > timer.cycles(code) + 30


def random_code(seed):
    chance, written, ops = random.Random(seed), [], []
    for _ in range(120):
        result = chance.choice("vvp") + str(chance.randrange(12))
        sources = tuple(chance.choices(written, k=chance.randrange(4))) if written else ()
        ops.append(MicroOp("vadd" if sources else chance.choice(["vci", "vbr"]), str(len(ops)), (result,), sources))
        written.append(result)
    return ops


def operands(ops):
    """What each instruction reads, as the numbers of those that made it. A store reaches UB only at a barrier."""
    registers, stack, on_the_way, read = {}, {}, {}, []
    for op in ops:
        if op.name == "mem_bar":
            stack |= on_the_way
        elif op.name.endswith("sts"):
            on_the_way[op.name[0], op.address] = registers[op.sources[0]]
        elif op.name.endswith("lds"):
            registers[op.results[0]] = stack[op.name[0], op.address]
        else:
            read += [(op.dtype, registers[name]) for name in op.sources]
            registers[op.results[0]] = op.dtype
    return read


@pytest.mark.parametrize("seed", range(30))
def test_code_with_spills_fits_the_registers_and_reads_the_same_values(seed):
    ops = random_code(seed)
    spilled = with_spills(FEW.vector.registers, ops)
    assert [spilled.ops[at] for at in spilled.positions] == ops
    assert operands(spilled.ops) == operands(ops)
    live = set()
    for op in reversed(spilled.ops):
        live = live - set(op.results) | set(op.sources)
        kinds = [name[0] for name in live]
        assert kinds.count("v") <= 5 and kinds.count("p") <= 3
