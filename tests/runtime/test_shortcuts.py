"""Every shortcut that loops get, against working out each instruction afresh, on random and often faulty programs."""

import random
from collections import Counter

import numpy as np
from twins import define, last_launch, program

from hwmodel.check import accesses
from hwmodel.check.habits import Habit
from hwmodel.frontends.pypto.operations.memory import reissue
from hwmodel.isa.instruction import Instruction
from hwmodel.isa.labels import Labels
from hwmodel.isa.memory import Region
from hwmodel.isa.vector.program import VectorCall
from hwmodel.runtime import reuse

FUNCTIONS = """
@pl.vector_function
def double(result, source, registers):
    every = vf.create_mask(dtype=pl.DT_FP32)
    for offset in pl.range(0, 64 * registers, 64):
        value = vf.load_align(source, offset)
        value = vf.add(value, value, every)
        vf.store_align(result + offset, value, every)

@pl.vector_function
def pick(result, source, indices):
    every = vf.create_mask(dtype=pl.DT_FP32)
    places = vf.load_align(indices, 0)
    value = vf.gather(source, places, every)
    vf.store_align(result, value, every)

@pl.vector_function
def keep_large(result, source):
    every = vf.create_mask(dtype=pl.DT_FP32)
    value = vf.load_align(source, 0)
    large = vf.gt(value, 700.0, every)
    vf.store_align(result, value, large)
---
"""
# `bare` has no mutex, and `twin` has the bytes of `b` under another, so their uses race unless something orders them.
# `lodger` has the mutex of `b` and other bytes, so the one waits for the other for no reason.
TILES = """
pair, b, twin = group(0, [0, 1], (4, 64)), locked(2048, 2, (4, 64)), locked(2048, 3, (4, 64))
bare, ids = tile(3072, (4, 64)), locked(4096, 4, (4, 64), pl.DT_UINT32)
landing, unwritten, me = locked(8192, 5, (16, 32)), locked(12288, 11, (4, 64)), pl.get_block_idx()
lodger, a = locked(14336, 2, (4, 64)), pair.next()
places = pl.make_tensor(pl.make_ptr(n, dtype=pl.DT_UINT32), [64, 64])
"""
CUBE = """
staged, left = group(0, [6, 7], (32, 32), pl.DT_FP16, Memory.Mat), locked(0, 8, (32, 32), pl.DT_FP16, Memory.Left)
right, total = locked(0, 9, (32, 32), pl.DT_FP16, Memory.Right), locked(0, 10, (32, 32), memory=Memory.Acc)
for i in pl.range(PASSES):
    pl.load(staged.next(), h, [i % 2 * 32, me % 2 * 32])
    pl.move(left, staged.current())
    pl.move(right, staged.current())
    pl.matmul(total, left, right)
    system.wait_cross_core(FIX, 1)  #?
    pl.move(landing, total, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)
    system.set_cross_core(FIX, 0)
"""
VECTOR = """
pl.load(ids, places, [0, 0])
pl.load(b, x, [0, 0])
system.set_cross_core(MTE3, 1)  #?
for i in pl.range(PASSES):
    system.wait_cross_core(MTE3, 0)
    pl.store(y, landing, [48, me % 2 * 32])
    system.set_cross_core(MTE3, 1)  #?
"""
STATEMENTS = [
    "a = pair.next()",
    "pl.load({tile}, x, [i * 4, 0])",
    "pl.load(a, x, [i * 4, 0])",
    "pl.load({tile}, y, [me * 4, 0])",
    "pl.load(ids, places, [i, 0])",
    "pl.store(y, {tile}, [me * 4, 0])",
    "pl.store(x, {tile}, [(me * 3 + i) % 16 * 4, 0])",
    "pl.add({tile}, {tile}, {tile})",
    "pl.neg(a, b); pl.store(y, a, [32 + me * 4, 0]); pl.neg(b, unwritten) if i == 6 else None",
    "double(a, b, 4); pl.store(y, a, [32 + me * 4, 0]); double(b, unwritten, 1) if i == 6 else None",
    "pl.expands({tile}, 1.0)",
    "pl.expands(lodger, 1.0)",
    "pl.store(y, unwritten, [32 + me * 4, 0]) if i == 7 else None",
    "pl.neg(b, lodger) if i == 7 else None",
    "pl.load(lodger, x, [i * 4, 0])",
    "pl.neg(a, unwritten); pl.store(y, a, [32 + me * 4, 0])",
    "pl.gather(a, b, ids)",
    "double({tile}, {tile}, 4)",
    "double(a, b, 4 + i % 2)",
    "pick(a, {tile}, ids)",
    "keep_large({tile}, b)",
    "pl.set_validshape({tile}, [4, 64 - i % 3 * 10])",
    "pl.set_validshape({tile}, [1 + i % 4, 64])",
    "b[0, i] = 1.0",
    "flag(MTE2, V)",
    "flag(V, MTE3)",
    "flag(MTE3, MTE2)",
    "system.bar_all()",
    "system.bar_mte2()",
]
CONDITIONS = ["n[i, me] % 3", "b[1, i] > 70.0", "i % 4 == 3", "i > 5"]
PASSES = 9


def random_program(rng):
    body = ""
    for statement in rng.choices(STATEMENTS, k=rng.randint(4, 10)):
        while "{tile}" in statement:
            statement = statement.replace("{tile}", rng.choice(["a", "a", "a", "b", "b", "twin", "bare"]), 1)
        body += f"    if {rng.choice(CONDITIONS)}:\n    " * (rng.random() < 0.2) + f"    {statement}\n"
    is_mixed, hands_back = rng.random() < 0.3, rng.random() < 0.7
    sides = {"cube": CUBE, "vector": VECTOR + body} if is_mixed else {"vector": VECTOR + body}
    text = TILES
    for side, code in sides.items():
        lines = [line for line in code.strip().splitlines() if hands_back or "#?" not in line]
        lines = [line for line in lines if is_mixed or not ("cross_core" in line or "landing" in line)]
        text += f"with pl.section_{side}():\n" + "".join(f"    {line}\n" for line in lines)
    return program(FUNCTIONS + text.replace("PASSES", str(PASSES)), side=None)


def outcome(kernel, seed):
    rng = np.random.default_rng(seed)
    x, y = np.arange(64 * 64, dtype=np.float32).reshape(64, 64), np.zeros((64, 64), np.float32)
    arrays = x, y, rng.standard_normal((64, 64)).astype(np.float16), rng.integers(0, 256, (64, 64), np.int32)
    record = last_launch(lambda: kernel[1 + seed % 3](*arrays), timing_only=seed % 5 == 4)._record
    found = [(finding, finding.count, finding.events) for finding in record.findings]
    return found, record.advice, record.notes, record.names, record.events.tobytes(), [*map(bytes, arrays)]


def take_no_shortcuts(patch):
    patch.setattr(reissue, "_remember", lambda *_: None)
    patch.setattr(Instruction, "is_fixed", False)
    patch.setattr(VectorCall, "is_fixed", False)
    patch.setattr("hwmodel.check.checker.Habit.is_kept", lambda *_: False)
    patch.setattr(accesses, "_MOST_LISTED", 0)
    patch.setattr(accesses, "_FEW_LINKS", 10**9)
    patch.setattr(Labels, "_cell_shape", property(lambda _: None, lambda *_: None), raising=False)
    patch.setattr(Region, "copy_from", lambda self, source: self.write(source.read()))


def test_shortcuts_change_no_row_value_or_finding(monkeypatch):
    seen, is_kept = Counter(), Habit.is_kept
    monkeypatch.setattr(Habit, "is_kept", lambda *given: (kept := is_kept(*given), seen.update([kept]))[0])
    for seed in range(80):
        kernel = define(random_program(random.Random(seed)))["kernel"]
        with monkeypatch.context() as patch:
            patch.setattr(reuse, "_history", {})
            take_no_shortcuts(patch)
            plain = outcome(kernel, seed)
        monkeypatch.setattr(reuse, "_history", {})
        assert outcome(kernel, seed) == plain, f"seed {seed}"
        seen.update({"error" if finding.severity == "error" else finding.kind for finding, _, _ in plain[0]})
    assert min(seen[True], seen[False]) > 300 and min(seen["race"], seen["uninitialized"]) > 10, seen
    assert seen["out-of-bounds"] and seen["error"] < 8, seen
