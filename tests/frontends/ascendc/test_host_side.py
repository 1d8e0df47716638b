"""The host's runtime, its element types, the platform's figures, and the compile-time utilities."""

import ml_dtypes
import numpy as np
import pytest
from ascendc_programs import built
from harness import refused

import hwmodel
from hwmodel.frontends.ascendc.program import run_main

SOURCE = r"""
#include <cmath>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>

#include "acl/acl.h"
#include "ascendc/std.h"
#include "tiling/platform/platform_ascendc.h"

using namespace AscendC;
using Std::Int;

constexpr auto nested = MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                                   MakeStride(MakeStride(3, 6), MakeStride(1, 24)));
static_assert(nested(MakeCoord(11, 12)) == 129 && nested.GetSize() == 120 && is_layout_v<decltype(nested)>);
static_assert(decltype(Crd2Idx(Coord<Int<5>, Int<1>>{}, Shape<Shape<Int<2>, Int<4>>, Int<3>>{},
                               Stride<Stride<Int<1>, Int<10>>, Int<100>>{}))::value == 121);
static_assert(Std::get<1>(Std::make_tuple(1, 2.5f)) == 2.5f && Std::max(1, 2) == 2 && Std::ceil_align(33, 32) == 64);
static_assert(Std::is_floating_point<const half>::value && Std::is_integral_v<Int<3>> && !Std::is_tuple_v<int>);
static_assert(int4b_t(-3) == -3 && int4b_t(9) == -7);

__global__ __vector__ void increment(__gm__ int32_t* x) { x[0] += 1; }

template <typename T>
void convert(const char* path) {
    std::ifstream in(path);
    std::ofstream codes(path + std::string(".codes")), values(path + std::string(".values"));
    for (float value; in.read((char*)&value, 4);) {
        T narrow = value;
        codes.write((char*)&narrow, sizeof narrow);
        values.write((char*)&(value = narrow), 4);
    }
    using L = std::numeric_limits<T>;
    std::cout.precision(17);
    std::cout << L::max() << " " << L::lowest() << " " << L::min() << " " << L::epsilon() << " "
              << L::denorm_min() << " " << L::max_exponent << " " << std::abs(T(-2)) << " " << std::sqrt(T(4) * T(4));
}

int main(int, char** words) {
    const std::string what = words[1];
    if (what == "float16") convert<half>(words[2]);
    if (what == "bfloat16") convert<bfloat16_t>(words[2]);
    if (what == "float8_e5m2") convert<fp8_e5m2_t>(words[2]);
    if (what == "float8_e4m3fn") convert<fp8_e4m3fn_t>(words[2]);
    if (what == "indices") {
        for (int at = 0; at < 60; ++at)
            std::cout << Crd2Idx(at, MakeShape(3, MakeShape(4, 5)), MakeStride(20, MakeStride(5, 1))) << " ";
    }
    int32_t *device, *pinned, grid[12];
    aclrtStream stream;
    aclrtCreateStream(&stream);
    aclrtMalloc((void**)&device, 48, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMallocHost((void**)&pinned, 16);
    aclrtMemset(device, 48, 0xFF, 48);
    if (what == "rows") {
        int32_t given[] = {1, 2, 0, 3, 4, 0};
        aclrtMemcpy2dAsync(device + 1, 16, given, 12, 8, 2, ACL_MEMCPY_HOST_TO_DEVICE, stream);
        aclrtMemcpyAsync(device + 10, 8, device + 5, 8, ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr);
        aclrtMemcpy(grid, 48, device, 48, ACL_MEMCPY_DEFAULT);
        for (int each : grid) std::cout << each << " ";
    }
    if (what == "events") {
        aclrtEvent start, stop;
        aclrtCreateEvent(&start), aclrtCreateEvent(&stop);
        increment<<<1, 0, stream>>>(device);
        aclrtRecordEvent(start, stream);
        for (int i = 0; i < 2; ++i) increment<<<1, 0, stream>>>(device);
        aclrtRecordEvent(stop, stream);
        float ms;
        aclrtEventElapsedTime(&ms, start, stop);
        std::cout << ms;
    }
    if (what == "platform") {
        using namespace platform_ascendc;
        PlatformAscendC* platform = PlatformAscendCManager::GetInstance();
        uint64_t ub, l0c, rate;
        int64_t vectors;
        platform->GetCoreMemSize(CoreMemType::UB, ub), platform->GetCoreMemSize(CoreMemType::L0_C, l0c);
        platform->GetCoreMemBw(CoreMemType::HBM, rate);
        aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &vectors);
        std::cout << aclrtGetSocName() << " " << platform->GetCoreNumAic() << " " << vectors
                  << " " << ub << " " << l0c << " " << rate;
    }
    if (what == "codes") {
        std::cout << aclrtMemcpy(grid, 4, device, 8, ACL_MEMCPY_DEVICE_TO_HOST) << " ";
        std::cout << aclGetRecentErrMsg() << " " << !aclGetRecentErrMsg() << " ";
        std::cout << aclrtFree(device) << " " << aclrtFree(device) << " " << aclrtFreeHost(grid) << " ";
        std::cout << aclrtDestroyStream(stream) << " " << aclrtSynchronizeStream(stream);
    }
    if (what == "direction") aclrtMemcpy(device, 48, grid, 48, ACL_MEMCPY_DEVICE_TO_HOST);
    if (what == "pinned") aclrtMemcpy(pinned, 48, device, 48, ACL_MEMCPY_DEVICE_TO_HOST);
    if (what == "overrun") aclrtMemset(device + 1, 48, 0, 48);
    if (what == "freed") aclrtFree(device), aclrtMemcpy(grid, 4, device, 4, ACL_MEMCPY_DEVICE_TO_HOST);
}
"""


def main(*arguments):
    assert run_main(built(SOURCE), "host", arguments) == 0


@pytest.mark.parametrize("kind", [np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e5m2, ml_dtypes.float8_e4m3fn])
def test_narrow_floats_round_as_numpy_does(kind, tmp_path, capfd):
    code = np.dtype(f"u{np.dtype(kind).itemsize}")
    with np.errstate(all="ignore"):
        exact = np.arange(256**code.itemsize).astype(code).view(kind).astype(np.float32)
        ties = exact[:-1] / 2 + exact[1:] / 2
        anything = np.random.default_rng(0).integers(2**32, size=5000, dtype=np.uint32).view(np.float32)
        given = np.concatenate([exact, ties, np.nextafter(ties, 0), np.nextafter(ties, 2 * ties), anything])
        expected = given.astype(kind)
    given.tofile(path := tmp_path / "given")
    main(np.dtype(kind).name, str(path))
    numbers = ~np.isnan(expected.astype(np.float32))
    np.testing.assert_array_equal(np.fromfile(f"{path}.codes", code)[numbers], expected.view(code)[numbers])
    np.testing.assert_array_equal(np.fromfile(f"{path}.values", np.float32), expected.astype(np.float32))
    limits = ml_dtypes.finfo(kind)
    figures = [limits.max, limits.min, limits.smallest_normal, limits.eps, limits.smallest_subnormal, limits.maxexp]
    assert [*map(float, capfd.readouterr().out.split())] == [*map(float, figures), 2, 4]


def test_one_number_is_spread_over_a_shape_first_axis_fastest(capfd):
    main("indices")
    assert [*map(int, capfd.readouterr().out.split())] == np.arange(60).reshape(3, 4, 5).ravel("F").tolist()


def test_fills_and_copies_of_rows(capfd):
    main("rows")
    assert capfd.readouterr() == ("-1 1 2 -1 -1 3 4 -1 -1 -1 3 4 ", "")


def test_events_measure_the_launches_between_them(capfd):
    with hwmodel.simulate() as run:
        main("events")
    assert float(capfd.readouterr().out) == pytest.approx(sum(each.time_us for each in run.launches[1:]) / 1000, 1e-5)


def test_the_platform_is_the_chip_in_force(capfd):
    with hwmodel.simulate(chip="ascend950pr-28"):
        main("platform")
    assert capfd.readouterr().out == f"Ascend950PR-28 28 56 {248 * 1024} {256 * 1024} 31"


def test_a_call_that_fails_returns_a_code_and_names_its_line(capfd):
    main("codes")
    out, err = capfd.readouterr()
    reason = "the count exceeds the size given for the destination"
    assert out == f"100000 aclrtMemcpy: {reason} 1 0 100000 100000 0 107000"
    number = 1 + next(at for at, line in enumerate(SOURCE.splitlines()) if "grid, 4, device, 8" in line)
    assert f"kernels.asc:{number}: aclrtMemcpy returns the error 100000: {reason}" in err
    assert len(err.splitlines()) == 4


@pytest.mark.parametrize(
    ("case", "kind", "message"),
    [
        (
            "direction",
            "invalid-argument",
            "given ACL_MEMCPY_DEVICE_TO_HOST, but its pointers make it ACL_MEMCPY_HOST_TO",
        ),
        ("pinned", "out-of-bounds", "bytes 0 to 48 of a host allocation of 16 B"),
        ("overrun", "out-of-bounds", "bytes 4 to 52 of an allocation of 48 B"),
        ("freed", "out-of-bounds", "in no allocation"),
    ],
)
def test_a_bad_copy_ends_the_program_at_its_line(case, kind, message):
    with refused(kind, message, at=f'"{case}"'):
        main(case)
