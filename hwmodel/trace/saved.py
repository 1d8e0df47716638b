"""The record on disk: a zip archive of one JSON header and a NumPy array per column. See docs/reference/output.md.

Every later release must open what this writes. To change the format, raise FORMAT and convert older files on reading.
"""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from hwmodel._version import VERSION
from hwmodel.base.findings import Finding
from hwmodel.trace.lanes import lanes
from hwmodel.trace.record import EVENT, NAMED_COLUMNS, BlockRun, ChipFacts, Record, SyncAdvice, TileUse, Trust
from hwmodel.trace.vector_functions import VectorFunction

FORMAT = 2
_HEADER = "record.json"
_TABLES = {"blocks": BlockRun, "tiles": TileUse, "advice": SyncAdvice}
_COLUMNS = list(EVENT.fields or ())


class OutputError(ValueError):
    """Output cannot be written where it was asked for, or a saved run cannot be read."""


def write_record(record: Record, path: Path) -> None:
    header = {field.name: getattr(record, field.name) for field in fields(record) if field.name != "events"}
    header |= {key: [row._asdict() for row in header[key]] for key in _TABLES}
    header["vector_functions"] = list(record.vector_functions)
    # Members that are opened by name carry no time stamp, so equal records give equal files.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(_HEADER, "w") as member:
            member.write(json.dumps({"format": FORMAT, "version": VERSION, **header}, default=asdict).encode())
        for column in _COLUMNS:
            with archive.open(f"{column}.npy", "w") as member:
                np.save(member, np.ascontiguousarray(record.events[column]), allow_pickle=False)


def read_record(path: Path) -> Record:
    with reading(path) as content, zipfile.ZipFile(io.BytesIO(content)) as archive:
        header = json.loads(archive.read(_HEADER))
        check_format(header, path, FORMAT)
        stored = [column for column in _COLUMNS if header["format"] > 1 or column != "tensor"]
        arrays = {column: np.load(io.BytesIO(archive.read(f"{column}.npy")), allow_pickle=False) for column in stored}
        columns = [arrays.get(column, np.zeros(len(arrays["end"]), EVENT[column])) for column in _COLUMNS]
        del header["format"], header["version"]
        parts = {
            "events": np.asarray(np.rec.fromarrays(columns, dtype=EVENT)).view(EVENT),
            "chip": ChipFacts(**header["chip"]),
            **{key: [kind(**row) for row in header[key]] for key, kind in _TABLES.items()},
            "findings": [Finding(**finding) for finding in header["findings"]],
            "vector_functions": TypeAdapter(list[VectorFunction]).validate_python(header.get("vector_functions", [])),
            "sources": TypeAdapter(dict[str, list[str]]).validate_python(header.get("sources", {})),
            "trust": header.get("trust") and Trust(**header["trust"]),
        }
        record = Record(**header | parts)
        if any((record.events[column] >= len(record.names)).any() for column in NAMED_COLUMNS):
            raise ValueError("an event refers to a name that is missing")
        if any((record.events[column] >= len(record.events)).any() for column in ("signal", "cause")):
            raise ValueError("an event refers to one that is missing")
        lanes(record)  # every view starts here, and it checks the names of the cores
        return record


def writer_version(path: Path) -> str:
    """The version of hwmodel that wrote a record."""
    with reading(path) as content, zipfile.ZipFile(io.BytesIO(content)) as archive:
        return json.loads(archive.read(_HEADER))["version"]


@contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """Give a file's bytes, and report any failure to make sense of them as damage to that file."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise OutputError(f"cannot read {path}: {error.strerror}") from None
    try:
        yield content
    except (OutputError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, NumPy and json each have several errors of their own
        reason = f"{error} is missing" if type(error) is KeyError and " " not in str(error) else error
        raise OutputError(f"{path} is damaged: {reason}") from None


def check_format(header: dict[str, Any], path: Path, newest: int) -> None:
    number = header["format"]
    if type(number) is not int or number < 1:
        raise ValueError(f"{number!r} is not a format number")
    if number > newest:
        raise OutputError(
            f"{path} has format {number}, from a newer hwmodel ({header.get('version')}); "
            f"hwmodel {VERSION} reads formats up to {newest}. Upgrade hwmodel to open it."
        )
