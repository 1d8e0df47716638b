"""Remembered instructions against building each one afresh, on random loops that are often faulty."""

import random
import sys
from collections import Counter

import numpy as np
import pytest
from twins import define, last_launch, program

from hwmodel.frontends.pypto.operations.memory import reissue
from hwmodel.runtime.stream import Stream

TILES = {
    "vector": """
a, b = locked(0, 0, (16, 32)), locked(4096, 1, (16, 32), pad=pl.TilePad.zero)
row, nz = locked(8192, 2, (1, 32)), locked(12288, 3, (16, 32), layout=pl.NZ)
staged = locked(0, 4, (32, 32), memory=Memory.Mat)
flat = pl.make_tensor(y, [4096])
deep = pl.make_tensor(x, [4, 16, 64])
""",
    "cube": """
staged = locked(0, 0, (32, 32), pl.DT_FP16, Memory.Mat)
left = locked(0, 1, (32, 32), pl.DT_FP16, Memory.Left, compact=1)
right = locked(0, 2, (32, 32), pl.DT_FP16, Memory.Right, compact=1)
total, a = locked(0, 3, (32, 32), memory=Memory.Acc, compact=1), locked(0, 4, (32, 32))
""",
}
STATEMENTS = {
    "vector": [
        "pl.load(a, x, [{n}, {n}])",
        "pl.load(b, y, ({n}, {n}))",
        "pl.load(b, deep, [i % 5, {n} % 8, {n}])",
        "pl.load(a, deep, [0, i, {n}], order=[0, 2])",
        "pl.load(row, flat, [{n} * 70])",
        "pl.store(y, a, [{n}, {n}])",
        "pl.store(y, b, [{n}, {n}], atomic=pl.AtomicType.AtomicAdd)",
        "pl.store(flat, row, [{n} * 70])",
        "pl.move(b, a)",
        "pl.move(nz, a)",
        "pl.add(a, a, b)",
        "pl.maximum(b, a, b)",
        "pl.neg(b, a)",
        "pl.mul(a, a, -0.0 if i % 2 else 0.0)",
        "pl.add_relu(b, a, b)",
        "pl.sum(row, a, b, dim=1)",
        "pl.expand_sub(a, a, row, dim=1)",
        "pl.cast(b, a, mode=pl.RoundMode.CAST_FLOOR if i % 2 else pl.RoundMode.CAST_CEIL)",
        "pl.printf('') if i == 6 else None",
        "pl.insert(staged, nz, [i % 3 * 16, 0])",
        "pl.set_validshape(a, [{side} // 2, {side}])",
        "pl.set_validshape(b, [{side} // 2, {side} - 3])",
        "pl.set_stride(x, [{side} * 2, 1])",
        "asc.SetL2CacheHint(y, asc.CacheMode.CACHE_MODE_DISABLE) if i == 5 else None",
    ],
    "cube": [
        "pl.load(staged, h, [{n}, {n}])",
        "pl.move(left, staged)",
        "pl.move(right, staged)",
        "pl.matmul(total, left, right)",
        "pl.matmul_acc(total, total, left, right)",
        "pl.store(y, total, [{n}, {n}])",
        "pl.store(y, total, [{n}, {n}], relu_pre_mode=pl.ReluPreMode.NormalRelu, atomic=pl.AtomicType.AtomicAdd)",
        "pl.store(h, total, [{n}, {n}], scale=1.0 + i % 2)",
        "pl.move(a, total)",
        "pl.move(a, total, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)",
        "pl.set_validshape(left, [{side}, 32])",
        "pl.set_validshape(total, [{side} - 1, 32])",
    ],
}
OFFSETS = ["0", "i", "(i * 4)", "(i * 7)", "(33 - i)", "(49 - i % 3)", "(4 - i)"]
SIDES = ["32", "16", "(16 + i % 2 * 16)", "(32 - i // 6 * 16)"]


def random_loop(rng, side):
    lines = []
    for statement in rng.choices(STATEMENTS[side], k=rng.randint(4, 12)):
        while "{n}" in statement:
            statement = statement.replace("{n}", rng.choice(OFFSETS), 1)
        lines.append(f"    {statement.format(side=rng.choice(SIDES))}\n")
    return f"{TILES[side]}for i in pl.range(10):\n{''.join(lines)}"


def outcome(kernel):
    x = np.arange(64 * 64, dtype=np.float32).reshape(64, 64)
    arrays = x, -x, (x % 7).astype(np.float16), x.astype(np.int32)
    launch = last_launch(lambda: kernel[1](*arrays))
    found = [(finding, finding.events) for finding in launch.findings]
    return found, launch._record.events.tobytes(), [array.tobytes() for array in arrays]


@pytest.mark.parametrize("side", ["vector", "cube"])
def test_remembering_changes_no_value_cycle_or_finding(side, monkeypatch):
    callers = Counter()

    def counted(issue):
        return lambda *arguments: (callers.update([sys._getframe(1).f_code.co_name]), issue(*arguments))

    for method in ("work", "copy_again"):
        monkeypatch.setattr(Stream, method, counted(getattr(Stream, method)))
    for seed in range(40):
        kernel = define(program(random_loop(random.Random(seed), side), side))["kernel"]
        with monkeypatch.context() as patch:
            patch.setattr(reissue, "_remember", lambda *_: None)
            afresh = outcome(kernel)
        assert outcome(kernel) == afresh, f"seed {seed}"
        assert [finding for finding, _ in afresh[0] if finding.severity == "error"] == [], f"seed {seed}"
    assert callers["on_tensor"] > 100 and callers["issuing"] > 100, callers


@pytest.mark.parametrize(
    "body",
    [
        "pl.load(a, x, [1, 0])\nfor zero in (0.0, -0.0):\n    pl.mul(b, a, zero)\npl.store(y, b, [0, 0])",
        "pl.set_validshape(a, [8, 32])\npl.abs(b, a)\npl.abs(b, a)\npl.printf('')",
    ],
    ids=["zeros", "a breach that counts only later"],
)
def test_calls_that_seem_alike_are_told_apart(body, monkeypatch):
    kernel = define(program(f"{TILES['vector']}{body}\n", "vector"))["kernel"]
    remembering = outcome(kernel)
    monkeypatch.setattr(reissue, "_remember", lambda *_: None)
    assert remembering == outcome(kernel)
