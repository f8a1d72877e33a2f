"""The worker processes of `run`, `fit` and `forecast`, which can be timed out and replaced one by one.

The standard pools break for good when a worker dies, cannot stop a task, and re-import the caller's script.
"""

import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from typing import IO, Any

from elmbench.errors import RunError
from elmbench.models.training import ignore_progress
from elmbench.processes import search_path
from elmbench.results.records import TaskRecord
from elmbench.runner.any_task import AnyTask, crash_record, pack_task, run_packed_task
from elmbench.runner.threads import ALLOCATOR, ONE_THREAD
from elmbench.runner.worker import received, send

ATTEMPTS = 2


class WorkerDiedError(Exception):
    """A worker process ended during a task. The message gives its signal or exit status."""


class Worker:
    """One process, which one thread at a time may call."""

    def __init__(self, payloads: Mapping[str, Any]) -> None:
        self._payloads = payloads
        self._lifeline = os.pipe() if sys.platform == "linux" else ()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "elmbench.runner.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=dict(os.environ) | ALLOCATOR | ONE_THREAD | search_path(),
            pass_fds=self._lifeline[:1],
            # Ctrl-C must reach the coordinator alone. POSIX needs the session, and Windows the group.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        if self._lifeline:
            _kill_on_close(self._lifeline[0], self._process.pid)
        self._holds: set[str] = set()
        self._stopping = threading.Lock()
        self._stopped = False
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(self._process.stdout,), daemon=True).start()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            for reply in received(stream):
                self._replies.put(reply)
        self._replies.put(b"")

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        needs: Set[str] = frozenset(),
        timeout: float | None = None,
        progress: Callable[[float], None] = ignore_progress,
    ) -> Any:
        """Have the worker call a function, as `worker.py` describes, and return its result.

        Args:
            function: A function that the worker can import.
            arguments: Its arguments, after the payloads and the function that reports progress.
            needs: The names of the payloads that it uses. Those that this worker lacks are sent.
            timeout: The seconds from its first report of progress until `TimeoutError` is raised.
            progress: Hears those reports.
        """
        lacking = {name: self._payloads[name] for name in needs - self._holds}
        self._holds |= lacking.keys()
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a dead worker is noticed below
            send(self._process.stdin, (function, arguments, lacking))
        deadline = None
        while deadline is None or time.monotonic() < deadline:
            try:
                reply = self._replies.get(timeout=0.1)
            except queue.Empty:
                if self.alive:
                    continue
                reply = b""  # a child of the model still holds the pipe
            if not reply:
                raise WorkerDiedError(self._cause_of_death())
            kind, value = pickle.loads(reply)
            if kind == "result":
                return value
            progress(value)
            if deadline is None and timeout is not None:  # starting and importing are not the task's time
                deadline = time.monotonic() + timeout
        raise TimeoutError

    def check_alive(self) -> None:
        if not self.alive:
            raise WorkerDiedError(self._cause_of_death())

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        status = self._process.returncode or 0
        return (signal.strsignal(-status) or f"signal {-status}") if status < 0 else f"exit status {status}"

    def stop(self) -> None:
        with self._stopping:
            if self._stopped:
                return
            self._stopped = True
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()  # type: ignore[union-attr]
            for descriptor in self._lifeline:
                os.close(descriptor)


def _kill_on_close(read_end: int, group: int) -> None:
    """Have the kernel kill the group when we die, even if a worker is stuck in code that holds the GIL."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # the worker also watches its standard input
            fcntl.fcntl(read_end, fcntl.F_SETOWN, -group)
            fcntl.fcntl(read_end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(read_end, fcntl.F_SETFL, os.O_ASYNC)


class WorkerPool:
    """A thread-safe pool: each call of `run` takes an idle worker, or starts one."""

    def __init__(self, payloads: Mapping[str, Any], timeout: float | None) -> None:
        self._payloads, self._timeout = payloads, timeout
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._closed = False

    def run(self, task: AnyTask, progress: Callable[[float], None] = ignore_progress) -> TaskRecord:
        """Return the task's record, which holds an error if it timed out or its worker died twice."""
        for _ in range(ATTEMPTS):
            worker = self.take()
            try:
                record = worker.call(
                    run_packed_task,
                    pack_task(task),
                    needs=task.needs,
                    timeout=self._timeout,
                    progress=progress,
                )
            except WorkerDiedError as death:
                self._retire(worker)
                error = f"the worker died {ATTEMPTS} times in this task ({death})"
            except TimeoutError:
                self._retire(worker)
                error = f"timed out after {self._timeout:g} s"
                break
            else:
                self._idle.append(worker)
                return json.loads(record)
        self._check_open()
        return crash_record(task, error)

    def _check_open(self) -> None:
        if self._closed:
            raise RunError("the run was stopped")

    def take(self) -> Worker:
        """Return an idle worker, or a new one. It is stopped when the pool is closed."""
        with self._lock:
            self._check_open()
            while self._idle:
                if (worker := self._idle.pop()).alive:
                    return worker
                self._retire(worker)
            try:
                worker = Worker(self._payloads)
            except OSError as error:
                raise RunError(
                    f"cannot start a worker process: {error.strerror}. Try fewer --jobs."
                ) from error
            self._all.add(worker)
            return worker

    def _retire(self, worker: Worker) -> None:
        worker.stop()
        self._all.discard(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in list(self._all):
                self._retire(worker)
