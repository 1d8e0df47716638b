"""What a register's name means, which keywords work, and what is refused."""

import numpy as np
import pytest
from harness import on_tiles, refused
from ml_dtypes import bfloat16
from register_harness import every_lane, lanes, run

from hwmodel import pl, vf

F32, F16, BF16, I8, U8, I32, I64 = (
    np.ones((1, lanes(dtype)), dtype)
    for dtype in (np.float32, np.float16, bfloat16, np.int8, np.uint8, np.int32, np.int64)
)
ALL = every_lane()
MERGING = {"mode": pl.MergeMode.MERGING}
TO_F16, TO_F32 = {"dtype": pl.DT_FP16}, {"dtype": pl.DT_FP32}
TWO = {"gives": (np.int32, np.int32)}


@pytest.mark.parametrize(
    ("name", "operands", "options", "message"),
    [
        ("and_", [I32, I32, ALL], MERGING, "and_ does not support MERGING"),
        ("or_", [ALL, ALL, ALL], MERGING, "or_ does not support MERGING"),
        ("sub", [F32, F32, ALL], MERGING, "sub does not support MERGING"),
        ("adds", [F32, 1.0, ALL], MERGING, "adds does not support MERGING"),
        ("select", [F32, F32, ALL], MERGING, "select does not support MERGING"),
        ("astype", [F32, ALL], MERGING | TO_F16, "astype does not support MERGING"),
        ("reduce_sum", [F32, ALL], {"merge_mode": pl.MergeMode.MERGING}, "does not support MERGING"),
        ("move", [F32, ALL], {"mode": pl.MergeMode.ZEROING}, "does not support ZEROING"),
        ("add", [F32, F32, ALL], {"mode": "MERGING"}, "must be a MergeMode"),
        ("add", [F32, F16, ALL], {}, "is DT_FP16, but must be DT_FP32"),
        ("add", [F32, 1.0, ALL], {}, "must be a vector register, but is 1.0"),
        ("add", [F32, F32, F32], {}, "must be a mask"),
        ("add", [F32, F32, ALL], TO_F16, "gives a DT_FP32 register, but dtype is DT_FP16"),
        ("add", [F32, F32, ALL], {"into": [F16]}, "a name keeps the kind and type"),
        ("add", [F32, F32, ALL], {"into": [ALL]}, "assigned to is a mask"),
        ("add", [F32, F32], {"mask": None, "preg": None}, "one argument under two names"),
        ("adds", [F32, F32, ALL], {}, "must be a scalar"),
        ("adds", [F32, None, ALL], {}, "must be a scalar"),
        ("mul", [I8, I8, ALL], {}, "is DT_INT8, but must be one of"),
        ("muls", [BF16, 2.0, ALL], {}, "is DT_BF16, but must be one of"),
        ("exp", [I32, ALL], {}, "must be one of DT_FP16, DT_FP32"),
        ("exp", [F32, ALL], {"precision": "high"}, "precision='high' of vf.exp is not modelled"),
        ("sqrt", [F16, ALL], {"precision": True}, "is DT_FP16, but must be DT_FP32"),
        ("shift_left", [I32, -1, ALL], {}, "is -1, but must be at least 0"),
        ("shift_right", [I32, F32, ALL], {}, "is DT_FP32, but must be DT_INT32"),
        ("xor", [ALL, I32, ALL], {}, "on masks must be a mask"),
        ("mull", [F32, F32, ALL], TWO, "must be one of DT_INT32, DT_UINT32"),
        ("addc", [I32, I32, ALL, ALL], TWO, "already a mask"),
        ("lt", [F32, F16, ALL], {}, "as wide as DT_FP32"),
        ("lt", [F32, F32, ALL], {"into": [F32]}, "the result is a mask"),
        ("select", [F32, F16, ALL], {}, "as wide as DT_FP32"),
        ("full", [0.0], {"pos": pl.DuplicatePos.HIGHEST}, "pos picks a lane"),
        ("full", [F32, ALL], TO_F16, "is DT_FP16, but must be DT_FP32"),
        ("arange", [0], {"dtype": pl.DT_BF16}, "is DT_BF16, but must be"),
        ("astype", [F32, ALL], {}, "needs dtype="),
        ("astype", [F32, ALL], {"dtype": "half"}, "must be a DType"),
        ("astype", [F32, ALL], TO_F32, "from DT_FP32 is DT_FP32, but must be one of"),
        ("astype", [I32, ALL], TO_F16, "from DT_INT32 is DT_FP16, but must be one of"),
        ("astype", [F32, ALL], TO_F16 | {"into": [F32]}, "a name keeps the kind and type"),
        ("astype", [F32, ALL], TO_F16 | {"layout": pl.CastLayout.TWO}, "has no layout 2"),
        ("astype", [I32, ALL], TO_F32 | {"layout": pl.CastLayout.ONE}, "has no layout 1"),
        ("astype", [F16, ALL], TO_F32 | {"round_mode": pl.VFRoundMode.CAST_FLOOR}, "cannot round by FLOOR"),
        ("astype", [F32, ALL], {"dtype": pl.DT_BF16, "round_mode": pl.VFRoundMode.CAST_ODD}, "cannot round by ODD"),
        ("astype", [F32, ALL], {"dtype": pl.DT_HF8, "round_mode": pl.VFRoundMode.CAST_RINT}, "only ROUND, HYBRID"),
        ("astype", [F16, ALL], TO_F32 | {"saturate": pl.SaturateMode.ON}, "no choice of saturation"),
        ("exp_sub", [F16, F16, ALL], {}, "is DT_FP16, but must be DT_FP32"),
        ("exp_sub", [F32, F32, ALL], {"layout": pl.CastLayout.THREE}, "has no layout 3"),
        ("muls_cast", [F32, 2.0, ALL], {"dtype": pl.DT_BF16}, "is DT_BF16, but must be DT_FP16"),
        ("truncate", [F32, ALL], {"round_mode": pl.VFRoundMode.CAST_ROUND}, "cannot round by ROUND"),
        ("bit_cast", [F32], TO_F16, "as wide as DT_FP16"),
        ("pack", [I32], {"dtype": pl.DT_UINT8}, "is DT_UINT8, but must be DT_UINT16"),
        ("unpack", [U8], {"dtype": pl.DT_INT16}, "is DT_INT16, but must be DT_UINT16"),
        ("interleave", [ALL, ALL], TWO | {"dtype": pl.DT_INT64}, "8, 16 or 32 bits"),
        ("de_interleave", [F32, F16], TWO, "as wide as DT_FP32"),
        ("reduce_max", [BF16, ALL], {}, "is DT_BF16, but must be"),
        ("reduce_max", [I64, ALL], {"datablock": True}, "by data block is DT_INT64"),
        ("pair_reduce_sum", [I32, ALL], {}, "is DT_INT32, but must be"),
        ("unsqueeze", [ALL], {}, "is DT_FP32, but must be"),
        ("histograms", [U8, ALL], {"into": [I32]}, "the result is a DT_UINT16 register"),
        ("mask_gen_with_reg_tensor", [F16], {"offset": 16}, "must be from 0 to 15"),
        ("mask_gen_with_reg_tensor", [U8], {}, "is DT_UINT8, but must be"),
    ],
)
def test_refused(name, operands, options, message):
    with refused("invalid-argument", message, at="under_test"):
        run(name, *operands, **({"gives": np.float32} | options))


def test_two_results_need_two_registers():
    @pl.vector_function
    def body(tile):
        a = vf.load_align(tile, 0)
        a, a = vf.interleave(a, a)

    with refused("invalid-argument", "must go to different registers", at="a, a ="):
        on_tiles(body, F32.copy())


def test_a_second_name_shares_the_register_but_a_bit_cast_or_a_new_mask_does_not():
    @pl.vector_function
    def body(out):
        mask = vf.create_mask()
        kept = mask
        mask = vf.update_mask(1)
        a = vf.full(1.0)
        alias = a
        copy = vf.bit_cast(a, dtype=pl.DT_FP32)
        a = vf.adds(a, 2.0, kept)
        vf.store_align(out, alias, kept)
        vf.store_align(out + 64, copy, mask)

    out = np.zeros((2, 64), np.float32)
    on_tiles(body, out)
    assert out.tolist() == [[3] * 64, [1] + [0] * 63]


def test_parameters_have_the_names_of_the_stub_and_of_the_manual():
    @pl.vector_function
    def body(out):
        mask = vf.create_mask(pattern=None, dtype=None)
        a = vf.full(src=-2.0, preg=mask)
        a = vf.muls(src0=a, scaler=3.0, preg=mask, dtype=pl.DT_FP32)
        a = vf.leaky_relu(src=a, alpha=0.5, mask=mask)
        a = vf.prelu(src=a, slope=a, mask=mask)
        vf.store_align(out, a, mask)

    out = np.zeros(64, np.float32)
    on_tiles(body, out)
    assert (out == 9).all()


def test_a_destination_that_is_read_delays_the_next_instruction():
    def cycles(accumulate, mode=None):
        @pl.vector_function
        def body(tile):
            mask = vf.update_mask(9)
            a = vf.load_align(tile, 0)
            total = vf.full(0.0)
            for _ in pl.range(100):
                if accumulate:  # noqa: SIM108 (only a plain assignment writes into `total`)
                    total = vf.mul_add_dst(a, a, mask)
                else:
                    total = vf.add(a, a, mask, mode=mode)
            vf.store_align(tile, total, mask)

        return on_tiles(body, F32.copy()).cycles

    independent = cycles(False)
    assert cycles(False, pl.MergeMode.MERGING) > independent + 150
    assert cycles(True) > independent + 350
