import codecs
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, PositiveInt

from hwmodel.base.yamlfile import MAX_SIZE, ConfigError, parse_scalar, read_yaml, validate


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content):
        (tmp_path / "my file.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_yaml("my file.yaml")

    return read


def message(function, *args):
    with pytest.raises(ConfigError) as caught:
        function(*args)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0x4000", 16384),
        ("0XFF", 255),
        ("0b101", 5),
        ("1e6", 1_000_000),
        ("1.5E+3", 1500),
        ("64KiB", 65536),
        ("1.5 MiB", 1572864),
        ("1_000", 1000),
        ("010", 10),
        ("-3", -3),
        ("2.0", 2.0),
        ("1e-3", 0.001),
        ("-1e30", -1e30),
        ("True", True),
        ("~", None),
        ("no", "no"),
        ("1:30", "1:30"),
        ("64KB", "64KB"),
        ("2024-01-02", "2024-01-02"),
        ("=1+1", "=1+1"),
    ],
)
def test_scalars_read_as_meant(read, text, value):
    for parsed in (parse_scalar(text), read(f"a: {text}").plain()["a"]):
        assert (parsed, type(parsed)) == (value, type(value))


def test_quoted_scalars_and_keys_stay_text(read):
    assert read("1: '64KiB'\ntrue: \"1\"").plain() == {"1": "64KiB", "true": "1"}


TEXT = "# 分块大小\na:\n  b: 1  # 字节\n"


@pytest.mark.parametrize(
    "content",
    [TEXT, codecs.BOM_UTF8 + TEXT.encode(), TEXT.replace("\n", "\r\n"), TEXT.encode("utf-16"), TEXT + "---\n"],
    ids=["plain", "bom", "crlf", "utf-16", "trailing-marker"],
)
def test_files_as_editors_save_them(read, content):
    root = read(content)
    assert root.plain() == {"a": {"b": 1}}
    assert root.value["a"].where == "my file.yaml:2"
    assert root.value["a"].value["b"].where == "my file.yaml:3"


def test_aliases_and_merges_agree_with_pyyaml(read):
    text = "a: &a {x: 1, y: [2]}\nb: &b {y: 3, z: 4}\nc: {x: 5, <<: [*a, *b]}\nd: *a\n"
    assert read(text).plain() == yaml.safe_load(text)


NAMES = st.text("abc 名=:#", min_size=1, max_size=4)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e9, 1e9) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)


def test_json_reads_back_unchanged(read):
    @settings(derandomize=True, max_examples=50, deadline=None, database=None)
    @given(st.dictionaries(NAMES, DATA, max_size=3))
    def check(data):
        assert read(json.dumps(data)).plain() == data

    check()


def alias_chain(levels, item):
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{item.format(f'*a{n}')}]\n" for n in range(levels))


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("a:\n  b: 1\n  b: 2", ":3: a.b: duplicate key, first given at my file.yaml:2"),
        ("a: !!python/object/apply:os.getcwd []", ":1: a: tags such as"),
        ("a: &a [*a]", ":1: a: *a refers to no complete value"),
        ("a: {<<: 1}", ":1: a.<<: should be a mapping, not 1"),
        ("[a]: 1", ":1: a key should be a name"),
        ("a: [64, 128，256]", ":1: a: '128，256' holds a full-width comma"),
        ("a:\n  b: [x、y]", ":2: a.b: 'x、y' holds an ideographic comma"),
        ("a: 1\n---\na: 2", ":3: a second document"),
        ("# nothing\n", ": the file is empty"),
        ("- a", ":1: should be lines of the form `key: value`, not ['a']"),
        ("a: 1\nb: [1, 2\nc: 3", ":3: not valid YAML"),
        ("a: 1\n# 字节".encode("gbk"), ":2: "),
        ("#" * (MAX_SIZE + 1), ": the file is larger than the limit of 256 KiB"),
        ("a: " + "[" * 100, ":1: values nest deeper than the limit of 32"),
        (alias_chain(40, "{}"), ":32: values nest deeper than the limit of 32"),
        (alias_chain(12, "{0}, " * 9), ":7: aliases expand the file past the limit of 256 KiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_reported_by_line(read, content, start):
    assert message(read, content).startswith("my file.yaml" + start)


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("a:\n\tb: 1", "line 2 holds a tab"),
        ("a:\xa01\nb: 2", "line 1 holds a no-break space"),
        ("a: 1\nb：2\nc: 3  # 注：", "line 2 holds a full-width colon"),
        ("a: {b: 1，c: 2}", "line 1 holds a full-width comma"),
    ],
)
def test_a_syntax_error_names_a_lookalike_character(read, text, end):
    assert message(read, text).endswith(end)


def test_text_may_hold_a_full_width_comma(read):
    assert read("a: ['甲，乙']\nb: 甲，乙\nc:\n- 甲，乙").plain() == {"a": ["甲，乙"], "b": "甲，乙", "c": ["甲，乙"]}


def test_a_missing_file_is_named(tmp_path):
    assert message(read_yaml, tmp_path / "none.yaml") == f"{tmp_path / 'none.yaml'}: No such file or directory"


class Point(BaseModel):
    model_config = ConfigDict(extra="forbid")
    tile: PositiveInt
    sizes: list[int] = []


class Study(BaseModel):
    model_config = ConfigDict(extra="forbid")
    points: dict[str, Point] | None = None


def test_validate_builds_the_model(read):
    assert validate(Study, read("points: {a: {tile: 1KiB}}")) == Study(points={"a": Point(tile=1024)})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("point: {}", ":1: point: unknown key; did you mean 'points'?"),
        ("points:\n  a:\n    Tiles: 1", ":3: points.a.Tiles: unknown key; did you mean 'tile'?"),
        ("points:\n  a:\n    zzz: 1", ":3: points.a.zzz: unknown key; choose from tile, sizes"),
        ("points:\n  a: {}", ":2: points.a.tile: this key is required"),
        ("points:\n  a: 1", ":2: points.a: should be a mapping, not 1"),
        ("points:\n  a:\n    tile: 0", ":3: points.a.tile: should be greater than 0, not 0"),
        ("points:\n a:\n  tile: 1\n  sizes:\n  - 1\n  - x", ":6: points.a.sizes.1: should be a valid integer, not 'x'"),
    ],
)
def test_validate_names_line_and_key(read, text, expected):
    assert message(validate, Study, read(text)) == "my file.yaml" + expected
