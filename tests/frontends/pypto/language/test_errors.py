"""Misuse of the language is a KernelError with the user's line; the user's own Python errors stay ordinary."""

import numpy as np
import pytest
from harness import in_section, junk, on_tiles, refused

import hwmodel
from hwmodel import asc, pl, vf
from hwmodel.frontends.pypto.modules import MODULES


def unknown_option(tile):
    pl.add(
        tile, tile, tile, saturate=True
    )  # fmt: skip


def missing_operand(tile):
    pl.exp(tile)


def nested_call(tile):
    tile[0, 0] = 1 + pl.get_block_idx(tile)


def unknown_field(tile):
    pl.TileType([1, 8], pl.DT_FP32, colour=1)


def unknown_member(tile):
    pl.TileType([1, 8], pl.DT_FP32, pl.MemorySpace.Ub)


def unknown_name(tile):
    pl.img2col(tile)


def in_an_intrinsic(tile):
    asc.Idx2Crd(3)


@pl.vector_function
def in_a_register_operation(tile):
    mask = vf.create_mask(lanes=3)
    vf.store_align(tile, vf.load_align(tile, 0), mask)


@pytest.mark.parametrize(
    "body, message, at",
    [
        (unknown_option, "saturate", "pl.add("),
        (missing_operand, "pl.exp missing 1 required", "pl.exp"),
        (nested_call, "pl.get_block_idx takes 0 positional", "pl.get_block_idx"),
        (unknown_field, "pl.TileType got an unexpected keyword argument 'colour'", "colour"),
        (unknown_member, "MemorySpace.Ub is not modelled: the members are .*Vec", "Ub"),
        (unknown_name, "pl.img2col is not modelled", "img2col"),
        (in_an_intrinsic, "asc.Idx2Crd missing 1 required .*'layout'", "Idx2Crd"),
        (in_a_register_operation, "vf.create_mask .*'lanes'", "lanes"),
    ],
)
def test_a_wrong_argument_is_named(body, message, at):
    with refused("invalid-argument", message, at):
        on_tiles(body, junk(64, np.float32))


def add(a, b):
    return a + b


def own_function():
    add(1)


def own_arithmetic():
    return "text" + pl.get_block_idx()


def own_operand():
    return pl.get_block_idx() + None


def own_argument():
    pl.printf("%d", len(3))


@pytest.mark.parametrize("body", [own_function, own_arithmetic, own_operand, own_argument])
def test_pythons_own_errors_stay_as_they_are(body):
    with pytest.raises(TypeError) as caught:
        in_section("vector", body)
    assert not isinstance(caught.value, hwmodel.KernelError)


@pytest.mark.parametrize("module", ["pypto_pro._errors", "pypto_pro.language.parser.diagnostics._exceptions"])
def test_the_parsers_errors_can_be_caught_by_name(module):
    def bad_syntax():
        pl.struct_array(0, "Slot", a=0)

    def bad_type():
        pl.const(1, pl.DT_INT4)

    errors = MODULES[module]
    for body, expected, other in (
        (bad_syntax, errors.ParserSyntaxError, errors.ParserTypeError),
        (bad_type, errors.ParserTypeError, errors.ParserSyntaxError),
    ):
        with pytest.raises(expected) as caught:
            in_section("vector", body)
        assert isinstance(caught.value, hwmodel.KernelError) and not isinstance(caught.value, other)


def test_an_operator_on_registers_points_to_the_operations():
    @pl.vector_function
    def square(tile):
        x = vf.load_align(tile, 0)
        x = x * x

    with refused("invalid-argument", "do not compute on a register: .* vf.mul", at="x * x"):
        on_tiles(square, np.ones(64, np.float32))


def test_an_error_in_plain_python_hides_the_models_frames_and_keeps_its_cause():
    def body():
        try:
            {}["key"]
        except KeyError as missing:
            raise RuntimeError("mine") from missing

    with pytest.raises(RuntimeError, match="mine") as caught:
        in_section("vector", body)
    assert [entry.name for entry in caught.traceback][1:] == ["in_section", "reporting", "one_sided", "body"]
    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize("access", ["load", "store", "subscript"])
def test_an_offset_that_has_wrapped_below_zero_is_refused(access):
    @pl.jit
    def kernel(x: pl.Tensor[[4, 64], pl.DT_FP32], row: pl.DT_UINT64):
        with pl.section_vector():
            tile = pl.make_tile(pl.TileType([1, 64], pl.DT_FP32), addr=0)
            if access == "load":
                pl.load(tile, x, [row, 0])
            elif access == "store":
                pl.store(x, tile, [row, 0])
            else:
                x[row, 0] = 1.0

    with refused("out-of-bounds", "18446744073709551615, 0.* beyond any memory", at="[row, 0]"):
        kernel(np.ones((4, 64), np.float32), -1)
