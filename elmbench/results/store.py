"""Writing to a results folder. One process at a time may; readers need no lock."""

import gzip
import logging
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from elmbench.errors import RunError
from elmbench.files import clear_partial_files, write_atomically
from elmbench.results.lock import locked
from elmbench.results.manifest import (
    EARLIER_MANIFEST,
    MANIFEST,
    DamagedManifestError,
    ForeignManifestError,
    Manifest,
    read_manifest,
)
from elmbench.results.records import (
    PACKED_RECORDS,
    RECORDS,
    Records,
    TaskRecord,
    decode_record,
    encode_record,
    read_lines,
)

logger = logging.getLogger(__name__)
DAMAGED = "records.damaged"
SYNC_SECONDS = 2.0  # what a power cut can lose; a killed process loses nothing that was written


def previous_manifest(folder: Path) -> Manifest | None:
    """The folder's manifest, if it has one that can be read. Raises ResultsError for a newer format."""
    try:
        return read_manifest(folder) if (folder / MANIFEST).exists() else None
    except (DamagedManifestError, ForeignManifestError):
        logger.warning("%s is damaged or not elmbench's, and will be written anew", folder / MANIFEST)
        return None


class Store:
    """A locked results folder with its records. `open_store` makes one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.records = Records.read(folder)
        self._descriptor: int | None = None
        self._synced = time.monotonic()

    @contextmanager
    def _writing(self, name: str) -> Iterator[Path]:
        try:
            yield self.folder / name
        except OSError as error:
            raise RunError(
                f"cannot write {self.folder / name}: {error.strerror}. What was saved is unharmed; "
                "mend that and run the same command to go on."
            ) from error

    def write(self, name: str, content: bytes) -> None:
        with self._writing(name) as path:
            if not (path.is_file() and path.read_bytes() == content):
                write_atomically(path, content)

    def set_damage_aside(self) -> None:
        for message in self.records.damage_report():
            logger.warning("%s: moved to %s, and computed again", message, DAMAGED)
        for path in self.records.damaged:
            good: list[bytes] = []
            bad: list[bytes] = []
            for line in filter(bytes.strip, read_lines(path)):
                (good if decode_record(line) else bad).append(line.rstrip(b"\r\n") + b"\n")
            packed = path.suffix == ".gz"
            if packed:  # what follows a break in the stream may still be recoverable by hand
                self.write(f"{DAMAGED}.gz", path.read_bytes())
            with self._writing(DAMAGED) as aside, aside.open("ab") as stream:
                stream.writelines(bad)
            self.write(path.name, gzip.compress(b"".join(good)) if packed else b"".join(good))
        self.records.damaged.clear()

    def append(self, record: TaskRecord) -> None:
        with self._writing(RECORDS) as path:
            if self._descriptor is None:
                self._descriptor = _open_for_appending(path)
            end = os.lseek(self._descriptor, 0, os.SEEK_END)
            rest = memoryview(encode_record(record))
            try:
                while rest:
                    rest = rest[os.write(self._descriptor, rest) :]
            except OSError:
                with suppress(OSError):
                    os.ftruncate(self._descriptor, end)
                raise
            if time.monotonic() - self._synced > SYNC_SECONDS:
                os.fsync(self._descriptor)
                self._synced = time.monotonic()
        self.records.add(record)

    def keep_earlier_manifest(self) -> Path:
        """Copy run.json to a name of its own, unless it has one already."""
        content = (self.folder / MANIFEST).read_bytes()
        paths = (self.folder / EARLIER_MANIFEST.format(number) for number in count(1))
        path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
        self.write(path.name, content)
        return path

    def pack(self) -> None:
        """Move the plain records to the end of the gzipped ones. A crash in between only repeats them."""
        plain, packed = self.folder / RECORDS, self.folder / PACKED_RECORDS
        if plain.exists():
            earlier = packed.read_bytes() if packed.exists() else b""
            self.write(PACKED_RECORDS, earlier + gzip.compress(plain.read_bytes(), mtime=0))
            plain.unlink()

    def close(self) -> None:
        if self._descriptor is not None:
            with suppress(OSError):
                os.fsync(self._descriptor)
            os.close(self._descriptor)


def _open_for_appending(path: Path) -> int:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o666)
    if os.fstat(descriptor).st_size:
        os.lseek(descriptor, -1, os.SEEK_END)
        if os.read(descriptor, 1) != b"\n":  # a whole record that lost only its line end
            os.write(descriptor, b"\n")
    return descriptor


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    with locked(folder), closing(Store(folder)) as store:
        clear_partial_files(folder)
        store.set_damage_aside()
        yield store
