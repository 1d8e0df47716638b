"""Operators as a library has them: no main, and a key, types and tiling data that come from outside."""

import numpy as np
import pytest

import hwmodel
from hwmodel.frontends.ascendc.building.compiler import Compiler
from hwmodel.frontends.ascendc.building.operators.settling import templates_of
from hwmodel.frontends.ascendc.building.sides import Side
from hwmodel.frontends.ascendc.building.units import Unit

HOST = r"""
namespace optiling {
constexpr int BLOCK = 1;  // the kernel has its own
BEGIN_TILING_DATA_DEF(Factors)
TILING_DATA_FIELD_DEF_ARR(float, 3, values);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(FactorsOp, Factors)

BEGIN_TILING_DATA_DEF(SumRowsTilingData)
TILING_DATA_FIELD_DEF(uint8_t, choice);
TILING_DATA_FIELD_DEF_STRUCT(Factors, factors);
TILING_DATA_FIELD_DEF(uint16_t, spare);
TILING_DATA_FIELD_DEF(uint32_t, length);
TILING_DATA_FIELD_DEF(uint32_t, last);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(SumRows, SumRowsTilingData);
REGISTER_TILING_DATA_CLASS(SumRows_2, Factors);
}
"""
TILING = np.dtype({"names": ["choice", "values", "length"], "formats": ["u1", "3f4", "u4"], "offsets": [0, 8, 28]})

SOURCE = r"""
#include "kernel_basic_intf.h"
#include "kernel_tiling/kernel_tiling.h"
using namespace AscendC;
constexpr int BLOCK = 32, LISTED = 20 + 1;
static_assert(sizeof(Factors) == 16 && sizeof(SumRowsTilingData) == 40 && BLOCK == 32);
#if ORIG_DTYPE_X != DT_FLOAT || FORMAT_X != FORMAT_ND
#error "x must be float"
#endif

template <typename T>
__aicore__ inline void scale(__local_mem__ T* data, uint32_t length, T factor) {
    __VEC_SCOPE__ {
        MicroAPI::RegTensor<T> value;
        for (uint16_t at = 0, passes = (length + 63) / 64; at < passes; ++at) {
            MicroAPI::MaskReg mask = MicroAPI::UpdateMask<T>(length);
            MicroAPI::DataCopy(value, data + at * 64);
            MicroAPI::Muls(value, value, factor, mask);
            MicroAPI::DataCopy(data + at * 64, value, mask);
        }
    }
}

// Each core scales a row into the workspace, and the first then adds them up.
extern "C" __global__ __aicore__ void sum_rows(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    if (workspace == nullptr || GetSysWorkSpacePtr() == nullptr) return;
    SetSysWorkspaceForce(workspace);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
#if TILING_KEY_VAR == 1
        GlobalTensor<DTYPE_X> in, out, rows, same;
        in.SetGlobalBuffer((__gm__ DTYPE_X*)x), out.SetGlobalBuffer((__gm__ DTYPE_X*)y);
        rows.SetGlobalBuffer((__gm__ DTYPE_X*)GetUserWorkspace(workspace));
        same.SetGlobalBuffer((__gm__ DTYPE_X*)workspace);
        TPipe pipe;
        TBuf<QuePosition::VECCALC> buffer;
        pipe.InitBuffer(buffer, 2 * data.length * sizeof(DTYPE_X));
        LocalTensor<DTYPE_X> row = buffer.Get<DTYPE_X>(), other = row[data.length];
        DataCopy(row, in[GetBlockIdx() * data.length], data.length);
        PipeBarrier<PIPE_ALL>();
        scale((__local_mem__ DTYPE_X*)row.GetPhyAddr(), data.length, data.factors.values[data.choice]);
        PipeBarrier<PIPE_ALL>();
        DataCopy(rows[GetBlockIdx() * data.length], row, data.length);
        SyncAll();
        if (GetBlockIdx()) return;
        for (int block = 1; block < GetBlockNum(); ++block) {
            DataCopy(other, same[block * data.length], data.length);
            PipeBarrier<PIPE_ALL>();
            Add(row, row, other, data.length);
            PipeBarrier<PIPE_ALL>();
        }
        DataCopy(out, row, data.length);
#endif
    } else if (TILING_KEY_LIST(2, LISTED)) {
        KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIC_1_2);
#if TILING_KEY_VAR == 2
        printf("%d %f\n", int(sizeof data), data.values[1]);
#endif
    }
}

struct Plain { int32_t first; Factors factors; int64_t list[2]; };

__global__ __aicore__ void parts(__gm__ float* out, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Factors);
    REGISTER_TILING_FOR_TILINGKEY("(TILING_KEY_VAR & 1) == 1", Plain);
    GET_TILING_DATA(chosen, tiling);
    GET_TILING_DATA_WITH_STRUCT(Plain, whole, tiling);
    GET_TILING_DATA_MEMBER(Plain, factors, member, tiling);
    GET_TILING_DATA_PTR_WITH_STRUCT(Plain, pointer, tiling);
    COPY_TILING_WITH_STRUCT(Factors, &pointer->factors, factors);
    COPY_TILING_WITH_ARRAY(int64_t, 2, &pointer->list, list);
    out[0] = sizeof chosen, out[1] = whole.first, out[2] = member.values[0], out[3] = pointer->list[0];
    out[4] = factors->values[2], out[5] = (*list)[1];
}
"""

TEMPLATE = r"""
#include "ascendc/host_api/tiling/template_argument.h"
#define WIDE 30
struct Short { int32_t value; };
struct Long { int64_t skipped, value; };
ASCENDC_TPL_ARGS_DECL(Fill,
    ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32, ASCENDC_TPL_OUTPUT(0)),
    ASCENDC_TPL_UINT_DECL(MODE, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 3, 5, WIDE),
    ASCENDC_TPL_BOOL_DECL(NEGATES, 0, 1), );
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT), ASCENDC_TPL_BOOL_SEL(NEGATES, 0, 1),
                         ASCENDC_TPL_UINT_SEL(MODE, ASCENDC_TPL_UI_RANGE, 1, 3, 5)),
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_2), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT32),
                         ASCENDC_TPL_UINT_SEL(MODE, ASCENDC_TPL_UI_LIST, WIDE), ASCENDC_TPL_BOOL_SEL(NEGATES, 1),
                         ASCENDC_TPL_TILING_STRUCT_SEL(Long)));

template <typename T, int MODE, bool NEGATES>
__global__ __aicore__ void fill(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(Short);
    GET_TILING_DATA(data, tiling);
    if ASCEND_IS_AIV ((__gm__ T*)y)[16 * AscendC::GetBlockIdx()] = data.value * (NEGATES ? -MODE : MODE);
}
"""
INT32_WIDE_NEGATED = 3 | 3 << 8 | 1 << 12  # DT_INT32, the place of WIDE in its list, and true


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("operator")
    (folder / "host.h").write_text(HOST)

    def compiled(text=SOURCE, key=1, defines=(("DTYPE_X", "float"),), host=True):
        (folder / "op.cpp").write_text(text)
        options = ["-include", str(folder / "host.h")] * host
        return hwmodel.compile(folder / "op.cpp", defines=dict(defines), options=options, tiling_key=key)

    return compiled


@pytest.fixture(scope="module")
def kernels(build):
    return build()


def tiling(size=36):
    record = np.zeros((), TILING)
    record["choice"], record["values"], record["length"] = 1, (2, 3, 4), 96
    return record.tobytes().ljust(size, b"\0")[:size]


def line_of(words, text=SOURCE):
    return f"op.cpp:{text[: text.index(words)].count(chr(10)) + 1}"


@pytest.mark.parametrize("system", [0, 16 << 20])
def test_cores_meet_in_the_users_workspace(kernels, system):
    x, y = np.arange(4 * 96, dtype=np.float32).reshape(4, 96), np.zeros(96, np.float32)
    workspace = np.zeros(system + x.nbytes, np.uint8)
    launch = kernels.sum_rows[4](x, y, workspace, tiling())
    np.testing.assert_array_equal(y, 3 * x.sum(0))
    np.testing.assert_array_equal(workspace[system:].view(np.float32), 3 * x.ravel())
    assert launch.findings == []


def test_a_workspace_of_none_is_not_null_and_holds_nothing(kernels):
    launch = kernels.sum_rows[1](np.ones(96, np.float32), y := np.zeros(96, np.float32), None, tiling())
    assert (y == 3).all()
    assert ["of workspace, which holds 0 B" in each.message for each in launch.findings] == [True]


def test_tiling_data_is_copied_to_ub_and_read_by_the_word(kernels):
    launch = kernels.sum_rows[1](*np.ones((3, 96), np.float32), tiling())
    reading = launch.events[launch.events.op == "GET_TILING_DATA"]
    assert list(reading["pipe"]) == ["MTE2"] + ["SCALAR"] * 5
    assert reading.start.iloc[1] >= reading.end.iloc[0]
    assert reading.line.str.endswith(line_of("GET_TILING_DATA(data")).all()


@pytest.mark.parametrize(("given", "words"), [(tiling(32), "needs 36 B, but tiling holds 32 B"), (None, "is null")])
def test_too_little_tiling_data(kernels, given, words):
    with pytest.raises(hwmodel.KernelError, match=words) as caught:
        kernels.sum_rows[1](*np.ones((3, 96), np.float32), given)
    assert line_of("GET_TILING_DATA(data") in str(caught.value)


def test_the_relatives_of_get_tiling_data(kernels):
    plain = np.zeros((), {"names": ["first", "values", "list"], "formats": ["i4", "3f4", "2i8"], "offsets": [0, 8, 24]})
    plain["first"], plain["values"], plain["list"] = 7, (1.5, 2.5, 3.5), (11, 12)
    kernels.parts(out := np.zeros(6, np.float32), None, plain.tobytes())
    assert list(out) == [40, 7, 1.5, 11, 3.5, 12]


def test_a_key_has_its_own_struct_and_cores(build, capsys):
    launch = build(key=2).sum_rows[1](None, None, None, np.array([1, 2, 3], np.float32))
    lines = capsys.readouterr().out.splitlines()
    assert sorted(line[1:4] for line in lines) == ["AIC", "AIV", "AIV"]
    assert all(line.endswith("16 2.000000") for line in lines)
    assert ["uses none of its tensors" in each.message for each in launch.findings] == [True]


@pytest.mark.parametrize(
    ("changes", "where", "words"),
    [
        ({"key": None}, "#if TILING_KEY_VAR == 1", "needs a tiling key"),
        ({"key": 3}, "if (TILING_KEY_IS(1))", "no branch takes the tiling key 3; the source has branches for 1, 2, 21"),
        ({"defines": ()}, "#if ORIG_DTYPE_X", r'ORIG_DTYPE_X is not defined.*defines=\{"DTYPE_X"'),
        ({"host": False}, "GET_TILING_DATA(data", "has no struct to read.*-include"),
    ],
)
def test_what_the_build_must_supply(build, changes, where, words):
    with pytest.raises(hwmodel.CompileError, match=words) as caught:
        build(**changes)
    assert line_of(where) in str(caught.value) and len(str(caught.value).splitlines()) == 2


@pytest.mark.parametrize(
    ("body", "key", "words"),
    [
        ("if (TILING_KEY_IS(4)) {} else if (TILING_KEY_IS(5)) {}", None, "give hwmodel.compile a tiling_key.* 4, 5"),
        ("AscendC::GlobalTensor<DTYPE_Y> y;", 0, "DTYPE_Y is not defined"),
        ("GET_TILING_DATA_WITH_STRUCT(Sizes, data, tiling);", 0, "the tiling struct Sizes is not declared"),
        ("KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIV_ONLY);", 2, "op has no type for the tiling key 2"),
        ("KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_VECTORCORE);", 0, "is no kernel type of the 950"),
    ],
)
def test_mistakes_in_an_operator(build, body, key, words):
    with pytest.raises(hwmodel.CompileError, match=f"op.cpp:2: error: .*{words}"):
        build(f"__global__ __aicore__ void op(GM_ADDR tiling) {{\n{body}\n}}", key, host=False)


def test_a_template_by_its_key_or_its_name(build):
    y = np.zeros(32, np.int32)
    build(TEMPLATE, INT32_WIDE_NEGATED).fill[1](y, None, np.array([0, 2]))
    assert list(y[::16]) == [-60, -60]  # both vector cores of a mixed block
    kernels, y = build(TEMPLATE, None), np.zeros(32, np.float32)
    kernels["fill<float, 4, false>"][1](y, None, np.array([2], np.int32))
    assert list(y[::16]) == [8, 0]
    with pytest.raises(KeyError, match=r"T in \{float, int32_t\}, MODE in \{3, 4, 5, 30\}.*tiling_key"):
        kernels.fill[1](y, None, None)
    for name, words in {
        "fill<float, 30, 0>": "is in no ASCENDC_TPL_ARGS_SEL",
        "fill<half, 3, 0>": "is no inst",
    }.items():
        with pytest.raises(hwmodel.CompileError, match=words):
            kernels[name]


@pytest.mark.parametrize(
    ("key", "words"), [(4 << 8, "1024 stands for no instance"), (3, "stands for <int32_t, 3, 0>, which is in no")]
)
def test_a_key_of_no_instance(build, key, words):
    with pytest.raises(hwmodel.CompileError, match=f"{line_of('ASCENDC_TPL_ARGS_DECL', TEMPLATE)}: .*{words}"):
        build(TEMPLATE, key)


def preprocessed(folder, text):
    (folder / "main.asc").write_text(f'#include "kernel_operator.h"\n{text}')
    return Compiler().preprocessed(str(folder / "main.asc"), [])


def test_a_name_gives_the_key_of_the_host_code(tmp_path):
    assert templates_of(preprocessed(tmp_path, TEMPLATE)[Side.VECTOR]).named("int, 30, true").key == INT32_WIDE_NEGATED


def test_a_task_type_in_a_program(tmp_path):
    kernel = "__global__ %s void k() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); }"
    assert "__func__, 1 , 1," in Unit(preprocessed(tmp_path, kernel % "__aicore__")).variants()[0].text
    with pytest.raises(hwmodel.CompileError, match="contradicts the qualifier __vector__ of k"):
        Unit(preprocessed(tmp_path, kernel % "__vector__"))
