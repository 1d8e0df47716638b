"""What the vendor's parser refuses, or takes differently, of Python."""

import numpy as np
import pytest
from reviews import check, findings, launch, program, twins
from twins import define

from hwmodel import pl
from hwmodel.frontends.pypto.portability.statements import Statements

pytestmark = pytest.mark.usefixtures("reviewed")


@pytest.mark.parametrize(
    ("faulty", "fixed", "phrase"),
    [
        ("for i in range(4): pass", "for i in pl.range(4): pass", "loop over `range(4)`"),
        ("for i in SIZES: pass", "for i in pl.range(3): k = SIZES[i]", "loop over `SIZES`"),
        ("k = n ** 2", "k = N ** 2", "**"),
        ("k = x.shape[0] ** 2", "rows = x.shape[0]; k = rows ** 2", "**"),
        ("k = 0 < N < 99", "k = 0 < n and n < 99", "chained comparison"),
        ("k = [n + i for i in range(2)]", "k = [8 * i for i in range(2)]", "comprehension"),
        ("k = [pl.make_tile(kind, addr=0) for i in SIZES]", "k = [a, o]", "comprehension"),
        ("k = abs(n)", "k = abs(-N)", "a call of abs"),
        ("k = len(x.shape)", "k = len(SIZES)", "a call of len"),
        ("k = pow(N, 2)", "k = N * N", "a call of pow"),
        ("k = math.sqrt(N)", "k = float(math.sqrt(N)) * math.pi", "`math.sqrt`"),
        ("k = np.float32(1)", "k = 1.0", "`np.float32`"),
        ("k = min(n, 1, 2)", "k = min(min(n, 1), 2)", "two scalars"),
        ("k = lambda: 1", "k = 1", "lambda"),
        ("k = {'a': n}", "k = pl.make_tuple(a=n)", "a dict"),
        ("k = (j := n)", "k = n", ":="),
        ("k = (*SIZES, n)", "k = (*SIZES, N)", "unpacking with *"),
        ("pl.printf(f'{n}')", "pl.printf('%d', n)", "f-string"),
        ("pl.printf(NAME)", "k = NAME == 'wide'", "the outer value NAME"),
        ("k = (pl.DT_FP16, pl.DT_FP32)", "k = TYPES[NAME]", "holds a dtype"),
        ("k = a if n else plain", "k = a if n else o", "mutex ids"),
        ("k = [n] + [n]", "k = [n, n]", "arithmetic on a list"),
        ("k = (n, a)[n]", "k = (n, a)[1]", "differ in type"),
        ("k = (n, n)[:1]", "k = SIZES[:1]", "a slice"),
        ("k = group[-1]", "k = group[1]", "negative index"),
        ("k = x is None", "k = p is None or NOTHING is None", "`is None`"),
        ("k = n is n", "k = pl.DT_FP16 is pl.DT_FP32", "`is`"),
        ("k = a.shape[1]", "k = a.valid_shape[1]", "shape of a tile"),
        ("k = x.dtype", "k = x.shape", "dtype of a tensor"),
        ("k = x.shape[n]", "k = x.shape[-1]", "one constant"),
        ("k = a + 8", "k = a[0:1, 8:]", "outside a vector function"),
        ("k = p - 1", "k = p + 1", "on a pointer"),
        ("k = pl.MaskPattern.AL", "k = pl.MaskPattern.ALL", "unknown name"),
        ("k = nowhere", "k = N", "undefined name nowhere"),
        ("k = pl.make_tuple(a=n).b", "k = pl.make_tuple(a=n).a", "unknown field b"),
        ("k = j = n", "k, j = n, n", "chained assignment"),
        ("k, *j = SIZES", "k, j, _ = SIZES", "plain names"),
        ("k = [n, n]; k[0] = 1", "k = pl.struct('S', v=[0, 0]); k.v[0] = 1", "member of a list"),
        ("k = [n]; k.append(n)", "k = [n, n]", "`k.append`"),
        ("k: int", "k: int = n", "`k: int`"),
        ("assert n", "pl.pto_assert(n > 0)", "pl.pto_assert"),
        ("raise ValueError", "pl.trap()", "pl.trap"),
        ("k = n; del k", "k = n", "`del k`"),
        ("import os; os.getpid()", "pass", "`import os`"),
        ("def inner(): pass", "pass", "nested function"),
        ("with open(NAME) as k: k.read()", "with pl.section_vector(): pass", "`with`"),
        ("if pl.constexpr(x.shape[1] > 1): pass", "if pl.constexpr(x.shape[0] > 1): pass", "pl.constexpr"),
    ],
)
def test_a_line(faulty, fixed, phrase):
    check(twins(faulty, fixed), phrase)


SEVERAL_LINES = {
    "the statement `try:`": """
        try:  #-!
            pass  #-
        finally:  #-
            pass  #-
        """,
    "drops the `else`": """
        for i in pl.range(n):
            pass
        else:  #-
            pl.exp(o, a)  #-!
        """,
    "inside the branch": """
        k = 0  #+
        if n > 1:
            k = n + 1
        pl.expands(o, k)  #!
        """,
    "inside the loop": """
        for i in pl.range(n):
            pl.expands(o, i)
        pl.expands(o, i)  #-!
        """,
    "no statement above": """
        last = 0  #+
        for i in pl.range(n):
            if i > 0:
                pl.expands(o, last)  #!
            last = i + 1
        """,
    "the constant that it held": """
        i = 0  #-
        for i in pl.range(n):
            pl.expands(o, i)  #!
        """,
    "different numbers of mutex ids": """
        other = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[[2, 3]])  #-
        other = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[2])  #+
        if n > 1:  #!
            a = other.next()
        """,
    "keyword arguments": """
        def twice(v): return 2 * v
        ---
        k = twice(v=n)  #-!
        k = twice(n)  #+
        """,
    "recursive": """
        def down(v):
            return down(v - 1) if v else 0  #-!
            return v  #+
        ---
        k = down(n)
        """,
    "among the parameters": """
        def first(*v):  #-!
        def first(v):  #+
            return 1
        ---
        k = first(n)
        """,
    "`tools.twice`": """
        def twice(v): return 2 * v
        tools = types.SimpleNamespace(twice=twice, size=4)
        ---
        k = tools.twice(n)  #-!
        k = twice(tools.size)  #+
        """,
    "the outer value twice": """
        def twice(v): return 2 * v
        def apply(f, v): return f(v)
        ---
        k = apply(twice, n)  #-!
        """,
    "the outer value KIND": """
        KIND = pl.TileType(shape=[1, 64], dtype=pl.DT_FP32)
        ---
        k = pl.make_tile(KIND, addr=0)  #-!
        k = pl.make_tile(kind, addr=0)  #+
        """,
    "a Python type": """
        def twice(v: int):  #-!
        def twice(v: pl.DT_INT32):  #+
            return 2 * v
        ---
        k = twice(n)
        """,
    "`is None` on anything": """
        def fill(tile, value=None):
            if value is None:  #-!
                return  #-
            pl.expands(tile, 0)
        ---
        fill(a)
        """,
    "run-time value for addr=": """
        def place(v):
            if v > 8:  #-
                return 64  #-
            return 4 * v
        ---
        k = pl.make_tile(kind, addr=place(N))  #!
        """,
    "a call of bin": """
        def odd(v):
            return bin(v)  #!
        ---
        k = odd(n)  #-
        """,
    "default values in the SIMT": """
        @pl.simt.function(max_threads=32)
        def thread(t, k=1):  #-!
        def thread(t, k):  #+
            t[0, 0] = min(k, 1)
        ---
        pl.simt.launch(thread, threads=32, args=(a, n))
        """,
    "pl.min in a SIMT": """
        @pl.simt.function(max_threads=32)
        def thread(t):
            t[0, 0] = pl.min(pl.simt.thread_idx().x, 1)  #-!
            t[0, 0] = min(pl.simt.thread_idx().x, 1)  #+
        ---
        thread[32](a)
        """,
    "run-time value for threads=": """
        @pl.simt.function(max_threads=64)
        def thread(t): pass
        ---
        pl.simt.launch(thread, threads=n, args=(a,))  #-!
        pl.simt.launch(thread, threads=(N // 2, 2), args=(a,))  #+
        """,
}


@pytest.mark.parametrize("phrase", SEVERAL_LINES)
def test_several_lines(phrase):
    check(SEVERAL_LINES[phrase], phrase)


@pytest.mark.parametrize(
    "text",
    [
        "if N < 0: k = n ** 2",
        "if x.shape[0] != 64: k = n ** 2",
        "if NAME != 'wide': k = n ** 2",
        "k = n if N else n ** 2",
        "k = N < 0 and n ** 2",
        "with pl.section_vector():\n    with pl.section_cube():\n        assert n",
        "print(f'{n ** 2}', [i for i in range(n)]); breakpoint()",
        "k = n in pl.range(0, 8, 2) or n in SIZES",
        "if n > 1:\n    k = 1\nelse:\n    k = n + 2\npl.expands(o, k)",
        "def small(v): return v < 8\n---\nif small(N): k = n ** 2",
        "def checked(v):\n    assert v\n    return v\n---\nk = checked(N)",
        "def sign(v):\n    if v < 0:\n        return -1\n    return 1\n---\nk = sign(n)",
        "Rows = pl.Tensor[[64, pl.DYNAMIC], pl.DT_FP32]\ndef rows(t: Rows): return t.shape[0]\n---\nk = rows(x)",
        "@asc.simd_vf\ndef body(t):\n    for i in range(2): asc.Reg.RegTensor(pl.DT_FP32)\n---\nbody(a)",
        "import collections\nTILING = collections.namedtuple('T', 'rows')(8)\n---\nk = TILING.rows ** 2",
        "k = n ** 2  # hwmodel: ignore[not-portable]",
    ],
)
def test_what_is_folded_away_accepted_or_ours_gets_no_warning(text):
    assert findings(text) == []


def test_a_kernel_is_annotated_in_place():
    Row = pl.Tensor[[8], pl.DT_INT32]

    @pl.jit
    def by_alias(x: Row, y: Row):
        y[0] = x[0] + 1

    x, y = np.ones(8, np.int32), np.zeros(8, np.int32)
    (finding,) = [each for each in by_alias(x, y).findings if each.kind == "not-portable"]
    assert "alias" in finding.message and y[0] == 2


def test_code_outside_sections_is_read_for_both_sides():
    @pl.jit
    def leaks(n: pl.DT_INT32):
        with pl.section_vector():
            twice = 2 * n
        pl.pto_assert(twice > 0)

    (finding,) = leaks(1).findings
    assert "for the cube side too, where twice is not defined" in finding.message


def test_each_variant_is_reviewed_with_its_own_constants():
    @pl.jit
    def by_size(x: pl.Tensor[[pl.STATIC], pl.DT_INT32], n: pl.DT_INT32):
        if x.shape[0] > 8:
            pl.pto_assert(0 < n < 9)

    assert [len(by_size[3](np.zeros(size, np.int32), 1).findings) for size in (8, 16, 8, 16)] == [0, 1, 0, 1]


def test_the_review_calls_none_of_the_users_functions():
    names = define(program("calls = []\ndef count():\n    calls.append(1)\n    return 1\n---\nk = int(count())"))
    assert launch(names["kernel"]).findings == [] and names["calls"] == []


def test_a_kernel_is_reviewed_again_only_when_a_helper_is_redefined(monkeypatch):
    walks, review = [], Statements.kernel
    monkeypatch.setattr(Statements, "kernel", lambda *arguments: walks.append(review(*arguments)))
    names = define(program("def square(v): return v ** 2\n---\nk = square(n)"))
    assert [len(launch(names["kernel"]).findings) for _ in range(3)] == [1, 1, 1] and len(walks) == 2
    names["square"] = define("def square(v): return v * v\n")["square"]
    assert launch(names["kernel"]).findings == []
