"""Processes that paint figures, up to one for each core.

The standard pools import the caller's script again, and finish their queue after Ctrl-C.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import cloudpickle
from matplotlib.figure import Figure

from elmbench.errors import RunError
from elmbench.processes import search_path, usable_cores
from elmbench.report.figures.painter import Painting, paint_for_report

_PAINTED_HERE = 3  # a process takes as long to start as so many panels take to paint


class Painters:
    def __init__(self, cores: int | None = None) -> None:
        self._cores, self._panels = cores or usable_cores(), 0
        self._threads = ThreadPoolExecutor(self._cores)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock, self._closed = threading.Lock(), False

    def submit(self, figure: Figure) -> "Future[Painting]":
        self._panels += len(figure.axes)
        if self._cores > 1 and self._panels > _PAINTED_HERE:
            return self._threads.submit(self._ask, cloudpickle.dumps(figure))
        done: Future[Painting] = Future()
        done.set_result(paint_for_report(figure))
        return done

    def _own_process(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise RunError("the drawing was stopped")
            if threading.get_ident() not in self._processes:
                self._processes[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-P", "-m", "elmbench.report.figures.painter"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | search_path(),
                    start_new_session=True,  # Ctrl-C then reaches the parent alone
                )
            return self._processes[threading.get_ident()]

    def _ask(self, figure: bytes) -> Painting:
        process = self._own_process()
        assert process.stdin and process.stdout
        try:
            pickle.dump(figure, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise RunError(f"a process that draws figures ended with status {process.wait()}") from None

    def close(self) -> None:
        """At once, whatever is being painted."""
        with self._lock:
            self._closed = True
        for process in self._processes.values():
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            with suppress(OSError), process:  # closes its pipes, and waits for it
                pass
