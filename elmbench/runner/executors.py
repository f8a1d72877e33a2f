"""Where tasks run. An executor hands back futures, and the coordinator saves them as they complete."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, Protocol

from elmbench.experiment.tasks import Task
from elmbench.process_state import on_one_thread, printing_to_stderr
from elmbench.results.records import TaskRecord
from elmbench.runner.any_task import AnyTask, run_any_task
from elmbench.runner.pool import WorkerPool
from elmbench.runner.provenance import environment
from elmbench.runner.task import load_code


class Executor(Protocol):
    def capacity(self) -> int:
        """How many tasks may be in flight now."""

    def environments(self) -> list[dict[str, Any]]: ...

    def submit(self, task: AnyTask, progress: Callable[[float], None]) -> "Future[TaskRecord]": ...

    def close(self) -> None:
        """Stop at once, whatever is running."""


class LocalExecutor:
    """Runs tasks in `jobs` worker processes, with `payloads` at hand and `timeout` seconds for each."""

    def __init__(self, payloads: Mapping[str, Any], jobs: int, timeout: float | None) -> None:
        self._pool = WorkerPool(payloads, timeout)
        self._threads = ThreadPoolExecutor(jobs)
        self._jobs = jobs

    def capacity(self) -> int:
        return 2 * self._jobs  # one waits behind each, so no worker idles while a record is saved

    def environments(self) -> list[dict[str, Any]]:
        return [environment()]

    def submit(self, task: AnyTask, progress: Callable[[float], None]) -> "Future[TaskRecord]":
        return self._threads.submit(self._pool.run, task, progress)

    def close(self) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)


class InProcessExecutor:
    """Runs tasks in this process, for a debugger. A model's error is raised, not recorded."""

    def __init__(self, payloads: Mapping[str, Any]) -> None:
        self._payloads, self._limits = payloads, ExitStack()
        self._limits.enter_context(on_one_thread())  # held for the run, which halves its cost for each task

    def capacity(self) -> int:
        return 1

    def environments(self) -> list[dict[str, Any]]:
        return [environment()]

    def submit(self, task: AnyTask, progress: Callable[[float], None]) -> "Future[TaskRecord]":
        future: Future[TaskRecord] = Future()
        with printing_to_stderr:
            if isinstance(task, Task):  # the limit below reaches only the libraries already loaded
                load_code(task)
            with on_one_thread():
                future.set_result(run_any_task(task, self._payloads, progress, raise_errors=True))
        return future

    def close(self) -> None:
        self._limits.close()
