"""How the vendor's compiler wants its operations to be called."""

import inspect

import pytest
from reviews import check, findings, in_registers, twins

from hwmodel import pl, vf
from hwmodel.frontends.pypto.portability.forms import FORMS, INSTEAD, is_later

pytestmark = pytest.mark.usefixtures("reviewed")
GROUP = "k = pl.make_tile_group(type=kind, addrs=0, depth=1, "


@pytest.mark.parametrize(
    ("faulty", "fixed", "phrase"),
    [
        ("pl.exp(o, src=a)", "pl.exp(o, a)", "src= in pl.exp.\n  Fix: pass it by position"),
        ("pl.expands(o, scalar=1.0)", "pl.expands(o, 1.0)", "scalar= in pl.expands"),
        ("pl.load(a, src_tensor=x, offsets=[0, 0])", "pl.load(a, x, offsets=[0, 0])", "src_tensor="),
        ("pl.load(a, x, [0, 0], is_transpose=True)", "pl.load(a, x, [0, 0], order=[1, 0])", "its options are order"),
        ("pl.add(o, a, rhs=a)", "pl.add(o, a, rhs=plain)", "can race"),
        ("pl.add(o, a, rhs=1.0)", "pl.add(o, a, rhs=n)", "a constant for rhs="),
        ("pl.add(o, a)", "pl.add(o, a, a)", "fewer than 3"),
        ("pl.add(*(o, a, a))", "pl.add(o, a, a)", "unpacking with *"),
        ("pl.store(x, a, [0, 0], **TYPES)", "pl.store(x, a, [0, 0])", "unpacking with **"),
        ("pl.store(x, a, [0, 0], phase=None)", "pl.store(x, a, [0, 0])", "None"),
        ("pl.cast(o, a, mode=1)", "pl.cast(o, a, mode=pl.RoundMode.CAST_CEIL)", "a number for mode="),
        ("pl.or_(o, a, a)", "pl.ors(o, a, 1)", "no such operation"),
        ("pl.not_(o, a)", "pl.neg(o, a)", "no such operation"),
        ("pl.prod(o, a, plain)", "pl.row_prod(o, a, plain)", "pl.row_prod"),
        ("pl.exq(o, a)", "pl.init_output(x, size=8)", "pl.exq"),
        ("pl.mutex.mutex_lock(pipe=pl.PipeType.V, mutex_id=0)", "pass", "pl.system.mutex_lock"),
        ("k = pl.TileType([1, 8], pl.DT_FP32)", "k = pl.TileType(shape=[1, 8], dtype=pl.DT_FP32)", "shape=, dtype="),
        ("k = pl.TileType(shape=[1, n], dtype=pl.DT_FP32)", "k = pl.make_tile(kind, addr=0)", "pl.set_validshape"),
        (
            "k = pl.TileType(shape=x.shape, dtype=pl.DT_FP32)",
            "k = pl.TileType(shape=[x.shape[0], 8], dtype=pl.DT_FP32)",
            "run-time value for shape=",
        ),
        ("k = pl.make_tile(kind, addr=n)", "k = pl.make_tile(kind, addr=max(N, 8))", "run-time value for addr="),
        ("k = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[n])", "pass", "run-time value for mutex_ids="),
        ("k = pl.make_tile(kind)", "k = pl.make_tile(kind, addr=0, fractal=512)", "without addr="),
        (f"ids = None; {GROUP}mutex_ids=ids)", f"{GROUP}mutex_ids=None)", "None"),
        ("pl.sum(o, a, plain, dim=n)", "pl.sum(o, a, plain, dim=1)", "run-time value for dim="),
        (
            "pl.system.set_cross_core(pl.PipeType.V, 0)",
            "pl.system.set_cross_core(pipe=pl.PipeType.V, event_id=n)",
            "pipe=",
        ),
        ("k = pl.addptr(p, offset=1)", "k = pl.addptr(p, 1)", "offset="),
        ("k = pl.const(N, pl.DT_INT32)", "k = pl.const(-64, pl.DT_INT32)", "needs a literal"),
        ("k = pl.struct_array(N, 'S', v=0)", "k = pl.struct_array(64, 'S', v=0)", "needs a literal"),
        ("k = pl.constexpr(N > 0)", "k = N > 0", "pl.constexpr"),
        ("k = pl.range(4)", "k = 4", "pl.range"),
    ],
)
def test_a_tile_operation(faulty, fixed, phrase):
    check(twins(faulty, fixed), phrase)


@pytest.mark.parametrize(
    ("faulty", "fixed", "phrase"),
    [
        ("s = vf.add(r, r, m, pl.MergeMode.ZEROING)", "s = vf.add(r, r, m, mode=pl.MergeMode.ZEROING)", "write mode="),
        ("s = vf.reduce_sum(r, m, True)", "s = vf.reduce_sum(r, m, datablock=True)", "write datablock="),
        ("s = vf.create_mask(pl.MaskPattern.ALL)", "s = vf.create_mask(pattern=pl.MaskPattern.ALL)", "pattern="),
        ("s = vf.exp(r, mask=m)", "s = vf.exp(r, m, dtype=pl.DT_FP32)", "by position"),
        ("s = vf.sqrt(r, m, precision=True)", "s = vf.sqrt(r, m)", "precision="),
        ("vf.store(t, r, count=8)", "vf.store(t, r, 8); vf.store_align(t, r, m, 64)", "count="),
        ("s = vf.load_unalign(r, t, stride=8)", "s = vf.load_unalign(r, t, 8)", "silently drops stride="),
        ("s = vf.exp(vf.abs(r, m), m)", "s = vf.exp(vf.bit_cast(r, dtype=pl.DT_FP32), m)", "vf.abs unless"),
        ("vf.exp(r, m)", "r = vf.exp(r, m)", "vf.exp unless"),
        ("s = vf.astype(r, m)", "s = vf.astype(r, m, dtype=pl.DT_FP16)", "without dtype="),
        ("s = vf.pack(r)", "s = vf.pack(m)", "without dtype="),
        ("s = pl.Vf.exp(r, m)", "s = vf.exp(r, m)", "write vf.exp"),
        ("return", "pass", "`return`"),
    ],
)
def test_a_register_operation(faulty, fixed, phrase):
    check(in_registers(twins(faulty, fixed)), phrase)


@pytest.mark.parametrize(
    ("name", "call", "phrase"),
    [("exp = pl.exp", "exp(o, a)", "bare name"), ("system = pl.system", "system.bar_all()", "write pl.system.bar_all")],
)
def test_an_operation_is_known_by_its_spelling(name, call, phrase):
    check(f"{name}\n---\n{twins(call, 'pass')}", phrase)


def test_a_misplaced_option_is_still_checked():
    first, second = findings("k = pl.TileType([x.shape[1], 64], pl.DT_FP32)")
    assert "positional options" in first.message and "run-time value for shape=" in second.message


def test_a_vector_function_calls_only_its_like():
    check(in_registers("@pl.vector_function  #+\ndef inner(r): pass\n---\ninner(r)  #!\n"), "plain function inner")


def test_a_register_outlives_the_loop_that_first_assigns_it():
    assert findings(in_registers("for i in pl.range(n):\n    s = vf.exp(r, m)\nvf.store_align(t, s, m)")) == []


def test_tiles_in_a_tuple_are_not_locked_for_a_vector_function():
    check(f"@pl.vector_function\ndef body(t): pass\n---\n{twins('body((a, o))', 'body(a[0:1, 8:])')}", "can race")


@pytest.mark.parametrize(
    ("prefix", "namespace"), [("pl", pl), ("pl.system", pl.system), ("pl.simt", pl.simt), ("vf", vf)]
)
def test_every_operation_that_runs_here_has_been_looked_up(prefix, namespace):
    functions = {f"{prefix}.{name}" for name in namespace.__all__ if inspect.isfunction(getattr(namespace, name))}
    decorators = {"pl.jit", "pl.kernel", "pl.inline", "pl.vector_function", "pl.simt.function"}
    syntax = {f"pl.{name}" for name in ("range", "constexpr", "section_cube", "section_vector")}
    records = {"pl.make_tuple", "pl.struct", "pl.struct_array"}
    assert [
        op for op in functions - FORMS.keys() - INSTEAD.keys() - decorators - syntax - records if not is_later(op)
    ] == []
