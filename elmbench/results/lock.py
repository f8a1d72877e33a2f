"""One writer at a time in a results folder. A dead run's lock never blocks the next on its machine."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from elmbench.errors import ResultsError

LOCK = ".lock"
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


def _has_system_locks(path: Path) -> bool:
    """Whether the file system can lock files, which Lustre and some NFS mounts cannot."""
    with path.open("ab") as stream:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                return error.errno not in _NO_LOCKS
    return True


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and hold its lock. Raises ResultsError if another process has it."""
    marker, remedy = folder / ".lock.pid", "Wait for it, or use another --out."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock: BaseFileLock = FileLock(folder / LOCK, timeout=0)
        if not _has_system_locks(folder / LOCK):
            lock = SoftFileLock(marker, timeout=0.5)  # time to clear a dead run's marker
            remedy += f" If it was on another machine and has died, remove {marker}."
        lock.acquire()
    except Timeout:
        raise ResultsError(f"another run is writing to {folder}. {remedy}") from None
    except OSError as error:
        raise ResultsError(f"cannot write to {folder}: {error.strerror}. Use another --out.") from None
    try:
        yield
    finally:
        lock.release()
