"""The lines of records.jsonl: one for each finished task, with a checksum. See docs/results.md."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from elmbench.data.wording import counted, listed
from elmbench.protocol.evaluation.metrics import METRICS, Metric
from elmbench.results.migrations import migrated_record

if TYPE_CHECKING:
    from elmbench.experiment.tasks import Task

RECORDS, PACKED_RECORDS = "records.jsonl", "records.jsonl.gz"

TaskRecord = dict[str, Any]
CellEntry = dict[str, Any]
"""One cell's part of a task's record."""
_OF_DISTRIBUTIONS = [metric.key for metric in METRICS.values() if metric.needs_distribution]
_PREFIX_LENGTH = len(b'{"crc":"00000000","task":')


def failed_record(task: "Task", error: str) -> TaskRecord:
    cells = {cell.key: {"error": error} for cell in task.cells}
    return {"dataset": task.dataset, "repetition": task.repetition, "cells": cells}


def lacks_score(entry: CellEntry, metric: Metric) -> bool:
    """A model without intervals does not lack a score that needs them."""
    if "error" in entry or (metric.always and metric.pooling != "predictions"):
        return False
    if metric.needs_distribution and not any(key in entry for key in _OF_DISTRIBUTIONS):
        return False
    return metric.key not in (entry["candidates"]["measures"] if "candidates" in entry else entry)


def _line(body: bytes) -> bytes:
    return b'{"crc":"%08x","task":%b}' % (zlib.crc32(body), body)


def encode_record(record: TaskRecord) -> bytes:
    return _line(json.dumps(record, separators=(",", ":"), allow_nan=False).encode()) + b"\n"


def decode_record(line: bytes) -> TaskRecord | None:
    """None if the line is torn, or any byte of it has changed."""
    line = line.rstrip(b"\r\n")
    body = line[_PREFIX_LENGTH:-1]
    return json.loads(body) if body and line == _line(body) else None


def _packed_lines(path: Path) -> Iterator[bytes]:
    """All that can be saved from a gzip file; a break shows as a last line that does not decode."""
    inflater, rest = zlib.decompressobj(wbits=31), b""
    with path.open("rb") as stream:
        try:
            while chunk := inflater.unused_data or stream.read(1 << 14):
                if inflater.eof:  # gzip files may be joined end to end
                    inflater = zlib.decompressobj(wbits=31)
                *lines, rest = (rest + inflater.decompress(chunk)).split(b"\n")
                yield from lines
        except zlib.error:
            pass
    yield rest if inflater.eof else rest + b"<cut off>"


def read_lines(path: Path) -> Iterator[bytes]:
    if path.suffix == ".gz":
        yield from _packed_lines(path)
    else:
        with path.open("rb") as stream:
            yield from stream


@dataclass
class Records:
    """A folder's records. A later line replaces an earlier one for the same cell and repetition."""

    by_cell: dict[str, dict[int, TaskRecord]] = field(default_factory=dict)
    damaged: dict[Path, list[int]] = field(default_factory=dict)
    """The numbers of the lines that could not be read, by file."""

    @classmethod
    def read(cls, folder: Path) -> "Records":
        records = cls()
        for path in (folder / PACKED_RECORDS, folder / RECORDS):
            for number, line in enumerate(read_lines(path) if path.is_file() else (), start=1):
                if record := decode_record(line):
                    records.add(migrated_record(record))
                elif line.strip():
                    records.damaged.setdefault(path, []).append(number)
        return records

    def add(self, record: TaskRecord) -> None:
        for key in record.get("discard", ()):
            self.by_cell.pop(key, None)
        for key in record.get("cells", ()):
            self.by_cell.setdefault(key, {})[record["repetition"]] = record
        for key, scores in record.get("scores", {}).items():
            for repetition in record["repetitions"]:
                if (entry := self.entry(key, repetition)) is not None:
                    errors = entry.get("metric_errors", {}) | scores.get("metric_errors", {})
                    entry |= scores | {"metric_errors": {m: e for m, e in errors.items() if m not in scores}}

    def entry(self, key: str, repetition: int) -> CellEntry | None:
        record = self.by_cell.get(key, {}).get(repetition)
        return None if record is None else record["cells"][key]

    def has(self, key: str, repetition: int, *, with_predictions: bool = False) -> bool:
        record = self.by_cell.get(key, {}).get(repetition)
        if record is None or "error" in record["cells"][key]:
            return False
        return "targets" in record or not with_predictions

    def damage_report(self) -> list[str]:
        return [
            f"{path}: {counted(len(lines), 'damaged or unfinished record')} (line {listed(lines, 5)})"
            for path, lines in self.damaged.items()
        ]
