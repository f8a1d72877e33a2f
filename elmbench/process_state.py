"""Changes to the whole process that last only while a model runs, even if several threads run one.

Saving a setting and putting it back fails when two threads overlap, since the second saves what the first
has changed. Here the first thread in makes the change, and the last one out undoes it.
"""

import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ContextDecorator, ExitStack, contextmanager
from typing import Any

from threadpoolctl import threadpool_limits


class SharedChange(ContextDecorator):
    """A context manager that keeps the one that `change` makes open for as long as any thread is inside."""

    def __init__(self, change: Callable[[], AbstractContextManager[Any]]) -> None:
        self._change, self._undo, self._lock = change, ExitStack(), threading.Lock()
        self.threads: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self.threads:
                self._undo.enter_context(self._change())
            self.threads.append(threading.get_ident())

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self.threads.remove(threading.get_ident())
            if not self.threads:
                self._undo.close()


class _Diverted:
    """Stands in for `sys.stdout`, so that a fit in the background does not divert what other threads print.

    A model on the main thread diverts all threads, since it may have started some of its own.
    """

    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def __getattr__(self, name: str) -> Any:
        diverted = {threading.get_ident(), threading.main_thread().ident} & {*printing_to_stderr.threads}
        return getattr(sys.stderr if diverted else self._usual, name)


@contextmanager
def _diverting() -> Iterator[None]:
    usual = sys.stdout
    sys.stdout = diverted = _Diverted(usual)
    try:
        yield
    finally:
        if sys.stdout is diverted:  # else another thread has set a stream of its own since
            sys.stdout = usual


def _in_a_new_thread(function: Callable[[], object]) -> None:
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()


@contextmanager
def _limiting() -> Iterator[None]:
    # threadpoolctl lets no other thread undo OpenBLAS's limit while the thread that set it lives.
    import scipy.linalg  # noqa: F401 - SciPy's own BLAS must be loaded to be limited

    undo = ExitStack()
    _in_a_new_thread(lambda: undo.enter_context(threadpool_limits(1)))
    try:
        yield
    finally:
        _in_a_new_thread(undo.close)


printing_to_stderr = SharedChange(_diverting)
"""Sends what a model prints to standard error, because standard output holds the results."""

keeping_warning_filters = SharedChange(warnings.catch_warnings)
"""Puts the warning filters back. Libraries change them for a moment, which overlapping threads make last."""

_shared_limits = SharedChange(_limiting)


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Limit BLAS and OpenMP to one thread, since a second changes the last bits of a result."""
    with _shared_limits, threadpool_limits(1):  # some libraries have a limit for each calling thread
        yield
