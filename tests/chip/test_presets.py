import re
from pathlib import Path

import pytest

from hwmodel.chip import chip_digest, chip_figures, describe_chip, list_chips, load_chip, preset_names

BASIS = re.compile(r"(documented|fitted): \S.*|assumed(: \S.*)?", re.DOTALL)


def test_fragments_are_not_presets():
    assert preset_names() == ["ascend950dt", "ascend950pr", "ascend950pr-28"]


@pytest.mark.parametrize("name", preset_names())
def test_every_number_has_a_unit_and_a_basis(name):
    figures = chip_figures(load_chip(name))
    numbers = {key: figure for key, figure in figures.items() if type(figure.value) in (int, float, list)}
    assert "paths.gm_to_ub.rate" in numbers
    assert [key for key, figure in numbers.items() if not figure.unit] == []
    assert [key for key, figure in numbers.items() if not BASIS.fullmatch(figure.basis or "")] == []


def test_the_default_chip_has_the_documented_storage():
    chip = load_chip()
    assert (chip.name, chip.ai_cores, chip.clock) == ("ascend950pr", 32, 1650)
    sizes = {name: buffer.size // 1024 for name, buffer in chip.buffers.items()}
    small = {"l0a_mx": 4, "l0b_mx": 4, "fixpipe": 4, "ssbuf": 3}
    assert sizes == {"ub": 256, "l1": 512, "l0a": 64, "l0b": 64, "l0c": 256, "bias_table": 4} | small
    assert chip.buffers["ub"].size - chip.buffers["ub"].reserved == 248 * 1024


@pytest.mark.parametrize(("name", "cores", "bytes_per_cycle"), [("ascend950pr-28", 28, 31), ("ascend950dt", 32, 80)])
def test_the_other_parts_follow_the_vendors_configuration(name, cores, bytes_per_cycle):
    chip = load_chip(name)
    assert (chip.name, chip.ai_cores, chip.paths) == (name, cores, load_chip().paths)
    assert chip.gm.bandwidth == round(bytes_per_cycle * cores * 1.65)


def test_the_shipped_variant_doubles_gm_and_nothing_else():
    variant = load_chip(Path(__file__).parents[2] / "configs" / "fast_gm.yaml")
    assert chip_digest(variant) == chip_digest(load_chip(overrides={"gm.bandwidth": 2 * load_chip().gm.bandwidth}))


def test_the_list_has_a_row_for_each_preset():
    rows = [" ".join(row.split()) for row in list_chips().splitlines()[1:]]
    assert [row.split()[0] for row in rows] == preset_names()
    assert "ascend950pr-28 28 + 56 1650 MHz 1432 GB/s" in rows
    assert [row.split()[0] for row in rows if row.endswith("(default)")] == ["ascend950pr"]


def test_a_description_gives_value_unit_and_basis():
    rows = [" ".join(row.split()) for row in describe_chip("ascend950dt", {"ai_cores": "8"}).splitlines()]
    assert rows[0].startswith("ascend950dt ")
    assert "clock 1650 MHz documented: pypto 950PR_958x.ini" in rows
    assert "ai_cores 8 cores set by override" in rows
