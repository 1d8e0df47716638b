"""Nothing that happens to the cache of builds costs more than a build."""

import os

import pytest

from hwmodel.frontends.ascendc.building import cache


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setenv("HWMODEL_CACHE", str(tmp_path / "cache"))

    def build(text):
        path = cache.kept([str(tmp_path), text], lambda out: (build.made.append(text), out.write_text(text)))
        assert path.read_bytes().startswith(text.encode())
        return path

    build.made = []
    return build


@pytest.mark.parametrize("damage", [b"", b"other", b"x" * 35])
def test_a_build_is_made_once_and_again_if_it_is_damaged(build, damage):
    assert build("one") == build("one") != build("two")
    build("one").write_bytes(damage)
    build("one")
    assert build.made == ["one", "two", "one"]


def test_a_cache_that_cannot_be_written_has_a_stand_in(build, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert build("one") == build("one")
    assert build.made == ["one"] and (tmp_path / "cache").read_text() == "a file"


def test_what_has_gone_unused_for_longest_makes_room_and_other_files_stay(build, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 3500)
    paths = [build(letter * 1000) for letter in "abc"]
    (abandoned := tmp_path / "cache/hwmodel-building-abcd1234").mkdir()
    (notes := tmp_path / "cache/notes.txt").write_text("x" * 9000)
    for time, path in enumerate([abandoned, notes, *paths]):
        os.utime(path, (time, time))
    build("a" * 1000)
    paths.append(build("d" * 1000))
    assert [path.exists() for path in [abandoned, notes, *paths]] == [False, True, True, False, True, True]
