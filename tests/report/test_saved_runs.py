import errno
import io
import json
import os
import random
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from handmade import record, small_add

from hwmodel._version import VERSION
from hwmodel.base.findings import Finding
from hwmodel.report.files import runs as files
from hwmodel.report.launch import Launch, OutputError, check_writable, load, load_all, write_run
from hwmodel.trace.record import SyncAdvice

LAUNCH_FILES = [".hwmodel.json", "PipeUtilization.csv", "record.npz", "timeline.png", "trace.json"]
FORMAT_1 = Path(__file__).parent / "format1"  # written by hwmodel 0.1.0, and never to be refreshed


def full_launch():
    findings, advice = (
        [Finding("race", "warning", "冲突", ["k.py:7"], 2)],
        [SyncAdvice("k.py:8", "mutex 3", "Split it.")],
    )
    return small_add(findings=findings, notes=["a note"], timing_only=True, advice=advice)


def launches(*kernels):
    return [small_add(kernel=kernel) for kernel in kernels]


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_same(a, b):
    assert replace(a._record, events=None) == replace(b._record, events=None)
    assert a._record.events.tobytes() == b._record.events.tobytes()
    assert a.summary() == b.summary() and a.events.equals(b.events)


def rewrite(folder, member, change):
    with zipfile.ZipFile(FORMAT_1 / "record.npz") as old, zipfile.ZipFile(folder / "record.npz", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing would take most of the time of the tests that are about folders."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path, **options: path.write_bytes(b"picture"))


@pytest.mark.parametrize("launch", [full_launch(), Launch(record([]))], ids=["full", "empty"])
def test_a_saved_launch_opens_whole_and_saves_the_same_bytes(tmp_path, launch):
    launch.save(str(tmp_path / "new folder/a"))
    assert sorted(os.listdir(tmp_path / "new folder/a")) == LAUNCH_FILES
    loaded = load(tmp_path / "new folder/a")
    assert_same(loaded, launch)
    loaded.save(tmp_path / "b")
    assert contents(tmp_path / "b") == contents(tmp_path / "new folder/a")


def test_the_first_format_still_opens():
    assert_same(load(FORMAT_1), full_launch())


def test_a_damaged_record_says_so_or_is_unharmed(tmp_path):
    whole, rng = (FORMAT_1 / "record.npz").read_bytes(), random.Random(0)
    for at in rng.sample(range(len(whole)), 100):
        (tmp_path / "record.npz").write_bytes(whole[:at])
        with pytest.raises(OutputError, match=r"record.npz is damaged"):
            load(tmp_path)
        (tmp_path / "record.npz").write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert load(tmp_path).events.equals(full_launch().events)
        except OutputError as error:
            assert "record.npz is damaged" in str(error)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3, "version": "9.0"}, r"format 3, from a newer hwmodel \(9.0\).*Upgrade"),
        ({"format": "1"}, "damaged"),
        ({"names": [""]}, "damaged: an event refers to a name that is missing"),
        ({"chip": {}}, "damaged"),
    ],
)
def test_a_newer_or_inconsistent_header(tmp_path, change, message):
    rewrite(tmp_path, "record.json", lambda old: json.dumps(json.loads(old) | change))
    with pytest.raises(OutputError, match=message):
        load(tmp_path)


def test_a_pickle_is_never_loaded(tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.zeros(7, object))
    rewrite(tmp_path, "start.npy", lambda _: pickled.getvalue())
    with pytest.raises(OutputError, match="damaged"):
        load(tmp_path)


def test_loading_what_is_not_a_run(tmp_path):
    with pytest.raises(OutputError, match="cannot open the folder .*missing: No such file"):
        load(tmp_path / "missing")
    with pytest.raises(OutputError, match="holds no saved run"):
        load(tmp_path)
    for text, message in [
        ("{", "summary.json is damaged"),
        ('{"format": 1}', "summary.json is damaged: 'launches' is missing"),
        ('{"format": 7}', "newer hwmodel"),
        ('{"format": 1, "launches": [{"dir": "gone"}]}', "cannot read .*gone.record.npz"),
    ]:
        (tmp_path / "summary.json").write_text(text)
        with pytest.raises(OutputError, match=message):
            load(tmp_path)


@pytest.mark.usefixtures("no_plots")
class TestFolders:
    def test_a_run_has_a_summary_and_a_folder_per_launch(self, tmp_path):
        write_run(tmp_path, [full_launch(), *launches("add", "../<lambda>")], "toy")
        summary = json.loads((tmp_path / "summary.json").read_text())
        entries = summary.pop("launches")
        course = {"incomplete": False, "stopped": None, "skipped_checks": 0, "l2": None}
        course |= {"gb_per_s": 6.144, "tflops": 0, "cube_share": 0, "l2_hit_rate": 0}
        assert summary == {"format": 1, "version": VERSION, "chip": "toy", "cycles": 6000, "time_us": 6.0, **course}
        assert [entry["dir"] for entry in entries] == ["launch000_add", "launch001_add", "launch002__lambda_"]
        assert [entries[0][key] for key in ("kernel", "cycles", "time_us", "bottleneck")] == ["add", 2000, 2.0, "MTE2"]
        assert entries[0]["findings"] == [
            {"kind": "race", "severity": "warning", "message": "冲突", "lines": ["k.py:7"], "count": 2}
        ]
        assert all(sorted(os.listdir(tmp_path / entry["dir"])) == LAUNCH_FILES for entry in entries)
        assert [launch.kernel for launch in load_all(tmp_path)] == ["add", "add", "../<lambda>"]
        assert load(tmp_path).kernel == "../<lambda>"
        assert_same(*load_all(tmp_path / "launch000_add"), full_launch())

    def test_a_run_without_launches_replaces_an_earlier_one(self, tmp_path):
        write_run(tmp_path, launches("a", "b"), "toy")
        write_run(tmp_path, [], "toy")
        assert sorted(os.listdir(tmp_path)) == [".hwmodel.json", "report.html", "summary.json"]
        assert load_all(tmp_path) == []
        with pytest.raises(OutputError, match="launched no kernel"):
            load(tmp_path)

    def test_a_repeated_launch_is_saved_once(self, tmp_path):
        first, other_line = small_add(), small_add()
        other_line._record.events["line"][0] = other_line._record.events["line"][1]
        made = [first, small_add(), other_line, Launch(replace(first._record)), small_add(notes=["warm"]), first]
        write_run(tmp_path, made, "toy")
        assert [path.name[6:9] for path in sorted(tmp_path.glob("launch*"))] == ["000", "002", "004"]
        for loaded, launch in zip(load_all(tmp_path), made, strict=True):
            assert_same(loaded, launch)
        assert json.loads((tmp_path / "summary.json").read_text())["cycles"] == 12_000

    @pytest.mark.parametrize(
        ("first", "second", "message"),
        [
            (("run", "."), ("launch", "."), "holds the results of a run"),
            (("launch", "."), ("run", "."), "holds the results of a launch"),
            (("run", "."), ("launch", "launch000_add"), "part of the results of a run"),
            (("run", "."), ("run", "launch000_add"), "results of a"),
            (("launch", "launch000_add"), ("run", "."), "holds a launch that was saved by itself"),
        ],
    )
    def test_one_kind_of_output_never_replaces_another(self, tmp_path, first, second, message):
        savers = {"run": lambda folder: write_run(folder, launches("add"), "toy"), "launch": full_launch().save}
        savers[first[0]](tmp_path / first[1])
        before = contents(tmp_path)
        for attempt in [savers[second[0]], *[check_writable] * (second[0] == "run")]:
            with pytest.raises(OutputError, match=message):
                attempt(tmp_path / second[1])
        assert contents(tmp_path) == before

    def test_output_in_a_subfolder_of_its_own_outlives_the_folders(self, tmp_path):
        write_run(tmp_path, launches("a"), "toy")
        small_add().save(tmp_path / "kept")
        write_run(tmp_path, launches("b"), "toy")
        assert load(tmp_path / "kept").kernel == "add"

    def test_what_the_user_put_there_stays(self, tmp_path):
        write_run(tmp_path, launches("a", "b"), "toy")
        shutil.copytree(tmp_path / "launch000_a", tmp_path / "launch000_a_kept")
        mine = [tmp_path / name for name in ("notes.txt", "launch000_a/notes.txt", "launch001_b/timeline.png")]
        for path in mine:
            path.write_text("mine")
        write_run(tmp_path, launches("a"), "toy")
        assert [path.read_text() for path in mine] == ["mine"] * 3
        assert os.listdir(tmp_path / "launch001_b") == ["timeline.png"]
        assert load(tmp_path / "launch000_a_kept").kernel == "a"

    @pytest.mark.parametrize(
        "name", ["summary.json", "report.html", "launch000_add", "launch000_add/trace.json", ".hwmodel.json"]
    )
    def test_a_file_in_the_way_is_refused_before_and_after_the_run(self, tmp_path, name):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("mine")
        before = contents(tmp_path)
        with pytest.raises(OutputError, match=Path(name).name):
            check_writable(tmp_path)
        with pytest.raises(OutputError, match=Path(name).name):
            write_run(tmp_path, launches("add"), "toy")
        assert contents(tmp_path) == before

    def test_an_edited_file_is_not_overwritten(self, tmp_path):
        small_add().save(tmp_path)
        (tmp_path / "PipeUtilization.csv").write_text("with my remarks")
        before = contents(tmp_path)
        with pytest.raises(OutputError, match="PipeUtilization.csv: it has changed since hwmodel wrote it"):
            full_launch().save(tmp_path)
        assert contents(tmp_path) == before

    def test_a_launch_moved_elsewhere_and_linked_is_not_deleted(self, tmp_path):
        write_run(tmp_path / "out", launches("a"), "toy")
        (tmp_path / "out/launch000_a").rename(tmp_path / "kept")
        (tmp_path / "out/launch000_a").symlink_to(tmp_path / "kept")
        write_run(tmp_path / "out", [], "toy")
        assert load(tmp_path / "kept").kernel == "a"

    def test_checking_creates_nothing_and_needs_a_folder(self, tmp_path):
        check_writable(tmp_path / "a/b")
        assert not os.listdir(tmp_path)
        (tmp_path / "a").touch()
        with pytest.raises(OutputError, match="a is not a folder"):
            check_writable(tmp_path / "a/b")

    def test_a_full_disk_leaves_the_earlier_output(self, tmp_path, monkeypatch):
        def full_disk(*_):
            raise OSError(errno.ENOSPC, "No space left on device")

        write_run(tmp_path, launches("a"), "toy")
        before = contents(tmp_path)
        monkeypatch.setattr(files, "write_pipe_csv", full_disk)
        with pytest.raises(OutputError, match="cannot write to .*: No space left"):
            write_run(tmp_path, launches("b"), "toy")
        assert contents(tmp_path) == before

    @pytest.mark.parametrize("renames", range(0, 15, 2))
    def test_an_interrupted_write_can_be_opened_and_written_over(self, tmp_path, monkeypatch, renames):
        left = iter(range(renames))

        def rename(source, target):
            if next(left, None) is None:
                raise KeyboardInterrupt
            os.rename(source, target)

        write_run(tmp_path, launches("a", "b"), "toy")
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(os, "replace", rename)
            write_run(tmp_path, [small_add(kernel="a", cycles=3000), *launches("c")], "other")
        assert len(load_all(tmp_path)) == 2
        write_run(tmp_path, launches("a"), "toy")
        assert sorted(os.listdir(tmp_path)) == [".hwmodel.json", "launch000_a", "report.html", "summary.json"]


def test_an_empty_name_is_not_taken_for_the_current_folder():
    with pytest.raises(OutputError, match="name is empty"):
        check_writable("")
