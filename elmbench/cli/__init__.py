"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import gc
import io
import logging
import os
import signal
import sys
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from elmbench.errors import ElmbenchError

INTERRUPTED = 130
_received: set[int] = set()


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        return prefix + record.getMessage()


def _interrupt(number: int, frame: FrameType | None) -> NoReturn:
    _received.add(number)
    raise KeyboardInterrupt


def _set_up() -> None:
    gc.set_threshold(100_000)  # by default a fifth of the start-up goes to collecting among the imports
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logger = logging.getLogger("elmbench")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python drops the rest of a write that a full disk cuts short.
        sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
    # Tables hold † and ±, which a redirected stream on Windows could not take.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Models run on one BLAS thread, and idle ones would only compete with the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")  # Apple's BLAS cannot be limited once it is loaded


def _flush_output() -> None:
    """Raise OSError if the output cannot be written. At exit, Python would only note it, with status 120."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
        raise


def main() -> None:
    """Run the command that the arguments name, and turn any error into a message and an exit status."""
    _set_up()
    try:
        from elmbench.cli.app import app

        try:
            app(prog_name="elmbench")
        finally:
            if signal.SIGTERM in _received:  # a scheduler may have sent it, unknown to the user
                print("Stopped by SIGTERM.", file=sys.stderr)
            _flush_output()
    except BrokenPipeError:  # a reader such as `head` has had enough
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        expected = isinstance(error, ElmbenchError)
        if "--debug" in sys.argv:
            sys.excepthook(type(error), error, error.__traceback__)
        elif expected:
            print(f"error: {error}" if "\n" not in str(error) else str(error), file=sys.stderr)
        elif isinstance(error, OSError):
            print(f"error: {error.filename or 'output'}: {error.strerror or error}", file=sys.stderr)
        else:
            print(f"error: {type(error).__name__}: {error}. --debug gives a traceback.", file=sys.stderr)
        sys.exit(error.exit_status if isinstance(error, ElmbenchError) else 1)
