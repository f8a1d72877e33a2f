"""Worker processes that can be timed out, killed and replaced one by one.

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
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import IO, Any

from elmbench.errors import RunError
from elmbench.models.base import ignore_progress
from elmbench.processes import search_path
from elmbench.results.records import TaskRecord
from elmbench.runner.any_task import AnyTask, crash_record, pack_task
from elmbench.runner.threads import ALLOCATOR, ONE_THREAD

ATTEMPTS = 2


class WorkerDiedError(Exception):
    """A worker process ended during a task. The message gives its signal or exit status."""


class _Worker:
    def __init__(self) -> None:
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
            for line in stream:
                self._replies.put(line)
        self._replies.put(b"")

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(
        self,
        task: AnyTask,
        payloads: Mapping[str, Any],
        timeout: float | None,
        progress: Callable[[float], None],
    ) -> TaskRecord:
        """Send the task, with the payloads that this worker lacks, and wait for its record."""
        needs = task.needs
        message = pickle.dumps((pack_task(task), {name: payloads[name] for name in needs - self._holds}))
        self._holds |= needs
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a dead worker is noticed below
            self._process.stdin.write(len(message).to_bytes(8, "little") + message)
            self._process.stdin.flush()
        deadline = None
        while deadline is None or time.monotonic() < deadline:
            try:
                line = self._replies.get(timeout=0.1)
            except queue.Empty:
                if self.alive:
                    continue
                line = b""  # a child of the model still holds the pipe
            if not line.endswith(b"\n"):
                raise WorkerDiedError(self._cause_of_death())
            reply = json.loads(line)
            if "record" in reply:
                return reply["record"]
            progress(reply["progress"])
            if deadline is None and timeout is not None:  # starting and importing are not the task's time
                deadline = time.monotonic() + timeout
        raise TimeoutError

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
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()
        self._closed = False

    def run(self, task: AnyTask, progress: Callable[[float], None] = ignore_progress) -> TaskRecord:
        """Return the task's record, which holds an error if it timed out or its worker died twice."""
        for _ in range(ATTEMPTS):
            worker = self._take()
            try:
                record = worker.run(task, self._payloads, self._timeout, progress)
            except WorkerDiedError as death:
                self._retire(worker)
                error = f"the worker died {ATTEMPTS} times in this task ({death})"
            except TimeoutError:
                self._retire(worker)
                error = f"timed out after {self._timeout:g} s"
                break
            else:
                self._idle.append(worker)
                return record
        self._check_open()
        return crash_record(task, error)

    def _check_open(self) -> None:
        if self._closed:
            raise RunError("the run was stopped")

    def _take(self) -> _Worker:
        with self._lock:
            self._check_open()
            while self._idle:
                if (worker := self._idle.pop()).alive:
                    return worker
                self._retire(worker)
            try:
                worker = _Worker()
            except OSError as error:
                raise RunError(
                    f"cannot start a worker process: {error.strerror}. Try fewer --jobs."
                ) from error
            self._all.add(worker)
            return worker

    def _retire(self, worker: _Worker) -> None:
        worker.stop()
        self._all.discard(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in list(self._all):
                self._retire(worker)
