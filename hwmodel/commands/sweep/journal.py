"""Finished points on disk, a folder each, from which a sweep resumes."""

import fcntl
import functools
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hwmodel.commands.sweep.point.outcome import Outcome
from hwmodel.report.files.folder import MANIFEST, check_replaceable, replacing
from hwmodel.trace.record import Record
from hwmodel.trace.saved import OutputError, read_record, reading, write_record

_OUTCOME = "outcome.json"
_LAUNCHES = "launches.json"  # the file of each launch's record
_ENTRY = re.compile(r"([0-9a-f]{16})-[0-9a-f]{16}")


class Journal:
    """An entry is named after two digests: `edition`, of the program and of hwmodel, and the key of its point."""

    def __init__(self, folder: Path, edition: str) -> None:
        self._folder = folder
        self._edition = edition

    @contextmanager
    def locked(self) -> Iterator[None]:
        check_replaceable(self._folder, ())
        self._folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self._folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise OutputError(f"another sweep is writing to {self._folder.parent}") from None
            except OSError:
                pass  # a network file system may have no locks
            yield
        finally:
            os.close(descriptor)

    def outcome(self, key: str) -> Outcome | None:
        """Without its records, and whatever has become of its inputs."""
        if (self._entry(key) / _OUTCOME).exists():
            check_replaceable(self._entry(key), [_OUTCOME])  # an edited result is neither believed nor overwritten
        with suppress(OutputError), reading(self._entry(key) / _OUTCOME) as content:
            outcome = Outcome(**json.loads(content))
            # The cause of an error is often the machine's.
            return outcome if outcome.status != "error" or outcome.needs_values else None
        return None

    def records(self, key: str) -> list[Record]:
        """Empty unless they were kept."""
        with suppress(OutputError), reading(self._entry(key) / _LAUNCHES) as content:
            read = functools.cache(read_record)
            return [read(self._entry(key) / name) for name in json.loads(content)]
        return []

    def write(self, key: str, outcome: Outcome, keep_records: bool) -> None:
        """A run that launched nothing replaces none that did: what stopped it may be put right again."""
        has_launched = outcome.launch_cycles or outcome.status == "beaten"
        if not has_launched and (outcome.status == "error" or self._entry(key).exists()):
            return
        stored = {name: value for name, value in vars(outcome).items() if name != "records"}
        with replacing(self._entry(key)) as staging:
            if keep_records:
                _write_records(outcome.records, staging)
            (staging / _OUTCOME).write_text(json.dumps(stored, indent=1) + "\n")

    def remove_other_editions(self) -> None:
        for entry in self._folder.iterdir():
            match = _ENTRY.fullmatch(entry.name)
            if match and match[1] != self._edition and not entry.is_symlink() and (entry / MANIFEST).is_file():
                with suppress(OSError, OutputError):  # what the user has put there stays
                    with replacing(entry):
                        pass
                    (entry / MANIFEST).unlink()
                    entry.rmdir()

    def _entry(self, key: str) -> Path:
        return self._folder / f"{self._edition}-{key}"


def _write_records(records: list[Record], folder: Path) -> None:
    names: dict[int, str] = {}
    for number, record in enumerate(records):
        if id(record) not in names:
            names[id(record)] = f"launch{number:03}.npz"
            write_record(record, folder / names[id(record)])
    (folder / _LAUNCHES).write_text(json.dumps([names[id(record)] for record in records]) + "\n")
