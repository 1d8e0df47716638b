import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import hwmodel.chip
from hwmodel.base.yamlfile import Node
from hwmodel.chip import ConfigError, chip_digest, chip_figures, load_chip, parse_override
from hwmodel.chip.overlay import declare, overlay


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="c.yaml"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        return name

    return write


def message(*args):
    with pytest.raises(ConfigError) as caught:
        load_chip(*args)
    return str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "gm: {bandwidth: 3200}",
        "format: '1'\nextends: ascend950pr\ngm:\n  bandwidth: 3.2e3  # 带宽",
        "gm: {bandwidth: {value: 3200, unit: GB/s, basis: measured}}",
        "gm: {unit: GB/s, bandwidth: '3200'}",
        "gm.bandwidth: 3200 GB/s\nscalar:\n#  issue: 1",
    ],
)
def test_a_file_changes_what_it_lists_and_takes_the_rest_from_the_default(write, text):
    expected = load_chip().model_dump() | {"name": "c", "gm": load_chip().gm.model_dump() | {"bandwidth": 3200}}
    assert load_chip(write(text)).model_dump() == expected


def test_extends_is_relative_to_the_file_and_the_nearest_file_wins(write):
    write("name: base\nextends: ascend950dt\nclock: 1000\nai_cores: 4", "my chips/base one.yaml")
    chip = load_chip(Path(write("extends: base one.yaml\nai_cores: 2", "my chips/top.yaml")), {"clock": 900})
    assert (chip.name, chip.ai_cores, chip.clock, chip.gm) == ("top", 2, 900, load_chip("ascend950dt").gm)


def test_a_copy_of_a_preset_loads_from_anywhere(tmp_path):
    copy = shutil.copy(Path(hwmodel.chip.__file__).parent / "presets" / "ascend950pr.yaml", tmp_path)
    assert chip_digest(load_chip(copy)) == chip_digest(load_chip())


def test_an_edited_file_is_read_again(write):
    assert [load_chip(write(f"ai_cores: {count}")).ai_cores for count in (1, 2)] == [1, 2]


def test_a_name_may_look_like_a_number(write):
    assert load_chip(write("name: 950")).name == "950"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gm:\n  bandwith: 1", "2: gm.bandwith: unknown key; did you mean 'bandwidth'?"),
        ("paths:\n  gm_to_up:\n    rate: 1", "2: paths.gm_to_up: unknown key; did you mean 'gm_to_ub'?"),
        ("cube: {macs: {fp32: 1}}", "1: cube.macs.fp32: unknown key; did you mean 'f32'?"),
        ("gm:\nbandwidth: 1", "2: bandwidth: unknown key; did you mean 'gm.bandwidth'?"),
        ("extend: ascend950dt", "1: extend: unknown key; did you mean 'extends'?"),
        ("clock: {vaule: 1}", "1: clock.vaule: unknown key; did you mean 'value'?"),
        ("clock: {unit: MHz}", "1: clock.unit: there is no value beside it"),
        ("clock:\n  value: 1.8\n  unit: GHz", "3: clock: the unit is MHz, not GHz"),
        ("gm:\n  unit: TB/s\n  bandwidth: 3", "2: gm.bandwidth: the unit is GB/s, not TB/s"),
        ("gm: {bandwidth: 3 TB/s}", "1: gm.bandwidth: the unit is GB/s, not TB/s"),
        ("gm: {bandwidth: 1600GiB}", "1: gm.bandwidth: the unit is GB/s, not GiB"),
        ("clock: 1,650", "1: clock: should be a number in MHz, not '1,650'"),
        ("clock: true", "1: clock: should be a number in MHz, not True"),
        ("clock:", "1: clock: should be a number in MHz, not empty"),
        ("clock: .inf", "1: clock: should be a finite number, not inf"),
        ("gm: 3200", "1: gm: should be a section with keys such as 'bandwidth', not 3200"),
        ("ai_cores: 2.5", "1: ai_cores: should be a valid integer, not 2.5"),
        ("ai_cores:\n  value: 0", "2: ai_cores: should be greater than 0, not 0"),
        ("ai_cores: 1e6", "1: ai_cores: should be less than or equal to 256, not 1000000"),
        ("buffers:\n  ub: {size: 192}", "2: buffers.ub: size (192 B) should be greater than reserved (8192 B)"),
        ("gm: {bandwidth: 1}\ngm.bandwidth: 2", "2: gm.bandwidth: duplicate key, first given at c.yaml:1"),
        ("novelty: 1\nformat: 2", "2: format: the file has format 2 and this hwmodel reads 1; upgrade hwmodel"),
        ("format: one", "1: format: should be a version number such as 1, not 'one'"),
        ("extends: [a]", "1: extends: should be a preset or a file, not ['a']"),
        ("extends: none.yaml", "1: extends: there is no chip file none.yaml"),
        ("extends: 950dt", "1: extends: no chip preset or file is named '950dt'; did you mean 'ascend950dt'?"),
    ],
)
def test_a_mistake_is_reported_with_file_line_and_key(write, text, expected):
    assert message(write(text)) == f"c.yaml:{expected}"


@pytest.mark.parametrize("mistake", ["clok: 1", "clock: -1", "clock: fast"])
def test_a_mistake_in_an_extended_file_names_that_file(write, mistake):
    write(f"\n\n{mistake}", "base.yaml")
    assert message(write("extends: base.yaml\nai_cores: 1")).startswith("base.yaml:3: clo")


def test_a_cycle_is_refused(write):
    write("extends: ../c.yaml", "sub/b.yaml")
    expected = f"{Path('sub/b.yaml')}:1: extends: the files form a cycle: c.yaml -> b.yaml -> c.yaml"
    assert message(write("extends: sub/b.yaml")) == expected


def test_an_unknown_chip_is_refused():
    assert message("Ascend950PR") == "no chip preset or file is named 'Ascend950PR'; did you mean 'ascend950pr'?"
    assert message("_vector-3510").startswith("no chip preset or file is named")
    assert message(None) == "a chip is a preset's name, a file or a Chip, not None"


@pytest.mark.parametrize("value", [131072, 131072.0, np.int64(131072), "131072", "0x20000", "128KiB", "131072 B"])
def test_an_override_may_be_a_number_or_text(value):
    size = load_chip(overrides={"buffers.ub.size": value}).buffers["ub"].size
    assert (size, type(size)) == (131072, int)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("paths.gm_to_up.rate=1", "paths.gm_to_up: unknown key; did you mean 'gm_to_ub'?"),
        ("ub.size=1", "ub.size: unknown key; did you mean 'buffers.ub.size'?"),
        ("clock=-1", "clock: should be greater than 0, not -1"),
        (
            "buffers.l1.size=64KB",
            "buffers.l1.size: the unit is B, not KB (a size may also be written as 64KiB or 1MiB)",
        ),
    ],
)
def test_a_bad_override_names_its_key(text, expected):
    assert message("ascend950pr", dict([parse_override(text)])) == f"override: {expected}"


def test_parse_override():
    assert parse_override(" name = a=b ") == ("name", "a=b")
    for text in ("gm.bandwidth", "gm.bandwidth=", "=1"):
        with pytest.raises(ConfigError, match="KEY=VALUE"):
            parse_override(text)


def test_a_chip_takes_overrides_and_is_left_alone():
    chip = load_chip("ascend950dt", {"clock": 1000})
    changed = load_chip(pickle.loads(pickle.dumps(chip)), {"ai_cores": 1})
    assert load_chip(chip) is chip
    assert (changed.name, changed.clock, changed.ai_cores, chip.ai_cores) == ("ascend950dt", 1000, 1, 32)
    assert chip_figures(changed)["gm.bandwidth"] == chip_figures(chip)["gm.bandwidth"]


def test_changing_a_loaded_chip_leaves_the_preset_alone():
    load_chip().paths.clear()
    assert "gm_to_ub" in load_chip().paths


def test_a_changed_figure_keeps_its_unit_and_loses_its_basis(write):
    chip = load_chip(write("ai_cores: 2\ngm: {basis: measured, bandwidth: 1}")).model_copy(update={"clock": 5.0})
    figures = chip_figures(load_chip(chip, {"launch_overhead": 0}))
    keys = ["ai_cores", "gm.bandwidth", "clock", "launch_overhead"]
    assert [(figures[key].value, figures[key].unit, figures[key].basis, figures[key].where) for key in keys] == [
        (2, "cores", None, "c.yaml:1"),
        (1, "GB/s", "measured", "c.yaml:2"),
        (5, "MHz", None, "the program"),
        (0, "cycles", None, "override"),
    ]


def test_the_digest_follows_the_figures_alone():
    digest = chip_digest(load_chip())
    assert chip_digest(load_chip(overrides={"name": "other", "clock": "1650.0"})) == digest
    changes = [{"clock": 1651}, {"paths.l1_to_ub.rate": 127.5}, {"buffers.l1.reserved": 32}, {"cube.macs.s8": 1}]
    assert len({digest, *(chip_digest(load_chip(overrides=change)) for change in changes)}) == 5


def test_a_table_takes_covering_notes_dotted_names_and_switches():
    rows = {"add": {"latency": 7}, "add.f32": {"latency": 8, "dual": True, "ports": {"value": 2, "unit": "ports"}}}
    table = declare(Node.of({"unit": "cycles", "basis": "assumed", **rows}, "preset"))
    changed = overlay(table, Node.of({"add.f32.latency": "9 cycles", "add.f32.dual": "false"}, "override"))
    assert changed.plain() == {"add": {"latency": 7}, "add.f32": {"latency": 9, "dual": False, "ports": 2}}
    notes = [(figure.unit, figure.basis) for figure in table.value["add.f32"].value.values()]
    assert notes == [("cycles", "assumed"), (None, "assumed"), ("ports", "assumed")]


def test_a_row_of_a_table_may_be_typed_as_text():
    table = declare(Node.of({"unit": "cycles", "vadd vsub": ["add", 7, 1]}, "preset"))
    changed = overlay(table, Node.of({"vadd vsub": "[mul, 8, 2]"}, "override"))
    assert changed.plain() == {"vadd vsub": ["mul", 8, 2]}
    with pytest.raises(ConfigError, match=r"should be a row of 3 values such as \['add', 7, 1\], not 8"):
        overlay(table, Node.of({"vadd vsub": 8}, "override"))
    with pytest.raises(ConfigError, match="vadd vsub.1: should be a number in cycles, not True"):
        overlay(table, Node.of({"vadd vsub": ["mul", True, 2]}, "override"))
