"""Runs C++ statements on registers, all from one build.

A statement sees the registers `a` and `b` of type T and `d` of type U, which are loaded from `x`, `y` and `z`, and the
mask `m`. Unless it stores for itself, `d` then goes back to `z`. `p` and `q` are spare masks, and `all` has every bit.
"""

from types import SimpleNamespace
from typing import NamedTuple

import ml_dtypes
import numpy as np
from ascendc_programs import Kernels

AREA = 1024  # bytes at each of x, y and z
TYPES = {
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "half": np.float16,
    "float": np.float32,
    "bfloat16_t": ml_dtypes.bfloat16,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "complex64": np.complex64,
}
_FUNCTION = """
__simd_vf__ inline void case{number}(__ubuf__ uint8_t* ub) {{
    using T = {source}; using U = {result};
    auto* x = (__ubuf__ T*)ub; auto* y = (__ubuf__ T*)(ub + 1024); auto* z = (__ubuf__ U*)(ub + 2048);
    RegTensor<T, {traits[0]}> a, b; RegTensor<U, {traits[1]}> d; MaskReg m, p, q, all = CreateMask<uint8_t>();
    LoadAlign(a, x); LoadAlign(b, y); LoadAlign(d, z); LoadAlign(m, ub + 3072);
    LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
    {statement};
    {store}
}}
"""
_KERNEL = """
__global__ __vector__ void chosen(GM_ADDR image, __gm__ int32_t* number) {{
    GlobalTensor<uint8_t> memory;
    memory.SetGlobalBuffer(image);
    LocalTensor<uint8_t> whole(TPosition::VECCALC, 0, 3104);
    AscendC::DataCopy(whole, memory, 3104);
    PipeBarrier<PIPE_ALL>();
    void (*functions[])(__ubuf__ uint8_t*) = {{{functions}}};
    functions[*number]((__ubuf__ uint8_t*)whole.GetPhyAddr());
    PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(memory, whole, 3104);
}}
"""


class Case(NamedTuple):
    statement: str
    types: str  # "T" or "T>U", with "*2" after the type of a pair
    expected: object = None  # from the operands, as `Cases.run` gives them, to the first elements at z
    stores: bool = False
    rtol: float = 0
    scale: float = 1  # of the floats in `a`

    def __str__(self):
        return f"{self.types} {self.statement}"[:70]

    @property
    def sides(self):
        names = self.types.split(">")
        return [(name.removesuffix("*2"), 1 + name.endswith("*2")) for name in (names[0], names[-1])]


def _random(rng, dtype, scale=1):
    count = AREA // dtype.itemsize
    if dtype.kind in "iu":
        return rng.integers(0, 256, AREA, np.uint8).view(dtype)
    values = rng.uniform(-4, 4, count) * scale
    return (values + 1j * rng.uniform(-4, 4, count) if dtype.kind == "c" else values).astype(dtype)


class Cases:
    def __init__(self, cases, definitions=""):
        self._cases = list(cases)
        functions = [self._function(number, case) for number, case in enumerate(self._cases)]
        kernel = _KERNEL.format(functions=", ".join(f"case{number}" for number in range(len(functions))))
        opening = "using namespace AscendC;\nusing namespace AscendC::Reg;\n"
        self._kernels = Kernels("".join([opening, definitions, *functions, kernel]), {"chosen": 2})

    @staticmethod
    def _function(number, case):
        (source, result), counts = zip(*case.sides, strict=True)
        traits = [("RegTraitNumOne", "RegTraitNumTwo")[count - 1] for count in counts]
        store = "" if case.stores else "StoreAlign(z, d, all);"
        return _FUNCTION.format(
            number=number, source=source, result=result, traits=traits, statement=case.statement, store=store
        )

    def run(self, case):
        """The operands (with `on` for the active lanes of `a`), what is then at z, and the launch."""
        rng = np.random.default_rng(7)
        (source, count), (result, result_count) = ((np.dtype(TYPES[name]), count) for name, count in case.sides)
        x, y, z = _random(rng, source, case.scale), _random(rng, source), _random(rng, result)
        bits, lanes = rng.random(256) < 0.7, count * 256 // source.itemsize
        given = SimpleNamespace(x=x, y=y, z=z, bits=bits, a=x[:lanes], b=y[:lanes], on=bits[:: 256 // lanes])
        given.d = z[: result_count * 256 // result.itemsize]
        image = np.concatenate([each.view(np.uint8) for each in (x, y, z, np.packbits(bits, bitorder="little"))])
        launch = self._kernels.launch("chosen", image, np.array([self._cases.index(case)], np.int32))
        return given, image[2 * AREA : 3 * AREA].view(result), launch

    def check(self, case):
        given, actual, launch = self.run(case)
        with np.errstate(all="ignore"):
            expected = np.asarray(case.expected(given)).astype(actual.dtype)
        actual = actual[: len(expected)]
        if case.rtol:
            np.testing.assert_allclose(actual, expected, case.rtol)
        else:
            np.testing.assert_array_equal(actual.view(np.uint8), expected.view(np.uint8))
        assert not [finding.message for finding in launch.findings if finding.severity != "advice"]
