"""The processes among which one fit shares out its members."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any

from threadpoolctl import threadpool_limits

from elmbench.errors import ConfigError
from elmbench.models.base import Model
from elmbench.processes import usable_cores

# a smaller fit is done before workers could start, and no fit has more pieces
_FEWEST_ROWS = 200
_MOST_JOBS = 6


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)


def _start_worker() -> None:
    import scipy.linalg  # noqa: F401 - its BLAS must be loaded to be limited

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and the parent reports
    threading.Thread(target=_end_with_parent, daemon=True).start()


@contextmanager
def parallel_map(jobs: int | None, model: Model, rows: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Yield a function like `map`, which uses `jobs` processes, or by default one for each usable core."""
    if jobs is not None and jobs < 1:
        raise ConfigError(f"--jobs must be 1 or more, not {jobs}")
    count = min(jobs or usable_cores(), _MOST_JOBS)
    # Only a fork starts at once and leaves the caller's script alone, and only Linux forks safely.
    if count == 1 or rows < _FEWEST_ROWS or not model.spreads_work or sys.platform != "linux":
        yield map
        return
    model.warm_up()  # so that each worker starts with the compiled code
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_worker)
    try:
        yield pool.map
    finally:
        pool.shutdown(wait=sys.exception() is None, cancel_futures=True)
