"""Finished points on disk, a folder each, from which a sweep resumes."""

import fcntl
import functools
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hwmodel.report.folder import MANIFEST, check_replaceable, replacing
from hwmodel.sweep.inputs import file_digest
from hwmodel.sweep.outcome import Outcome
from hwmodel.trace.record import Record
from hwmodel.trace.saved import OutputError, read_record, reading, write_record

_OUTCOME = "outcome.json"
_ENTRY = re.compile(r"([0-9a-f]{16})-[0-9a-f]{16}")


class Journal:
    """An entry is named after two digests: `edition`, of the program and of hwmodel, and the key of its point."""

    def __init__(self, folder: Path, edition: str) -> None:
        self._folder = folder
        self._edition = edition
        self._file_digest = functools.cache(file_digest)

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
        """Without its records. An error is never reused, since its cause is often the machine's."""
        if (self._entry(key) / _OUTCOME).exists():
            check_replaceable(self._entry(key), [_OUTCOME])  # an edited result is neither believed nor overwritten
        with suppress(OutputError), reading(self._entry(key) / _OUTCOME) as content:
            outcome = Outcome(**json.loads(content))
            unchanged = all(self._file_digest(path) == known for path, known in outcome.inputs.items())
            return outcome if unchanged and outcome.status != "error" else None
        return None

    def records(self, key: str) -> list[Record]:
        """Empty unless they were kept."""
        with suppress(OutputError):
            return [read_record(path) for path in sorted(self._entry(key).glob("*.npz"))]
        return []

    def write(self, key: str, outcome: Outcome, keep_records: bool) -> None:
        stored = {name: value for name, value in vars(outcome).items() if name != "records"}
        with replacing(self._entry(key)) as staging:
            for number, record in enumerate(outcome.records if keep_records else []):
                write_record(record, staging / f"launch{number:03}.npz")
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
