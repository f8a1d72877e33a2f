"""A function like `map`, which shares the pieces of a fit or a forecast among the pool's workers.

A worker takes a second or two to start. So the caller's process works on the pieces too, and a worker takes
one only when it is ready. Every piece gets copies of its function and arguments, and gives back a copy of its
result, so no number depends on where it ran.
"""

import ctypes
import logging
import queue
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from elmbench.errors import ConfigError, ConvergenceWarning, RunError
from elmbench.models.base import Model
from elmbench.parts import parts_in, using_parts
from elmbench.processes import usable_cores
from elmbench.runner.pickling import pack, unpack
from elmbench.runner.pieces import Outcome, in_piece, load_function, load_model, run_piece
from elmbench.runner.pool import Worker, WorkerDiedError, WorkerPool
from elmbench.seeds import Streams

_FEWEST_ROWS = 200  # a fit to fewer is done before a worker is ready
_USUAL_JOBS = 6  # no fit has more pieces at once
_PATIENCE_SECONDS = 1.0  # work that has taken this long is likely to outlast a worker's start


class _Abandoned(BaseException):
    """Ends the caller's piece when a worker has died. No model catches it, since it is no `Exception`."""


@dataclass
class _Batch:
    """The pieces of one call, which are known by their positions."""

    function: bytes
    arguments: list[bytes]
    waiting: deque[int]
    done: "queue.SimpleQueue[tuple[int, Outcome | None]]" = field(default_factory=queue.SimpleQueue)

    def take(self) -> int | None:
        with suppress(IndexError):
            return self.waiting.popleft()
        return None


def _built_in_map() -> Callable[..., Iterator[Any]]:
    return map


class _ParallelMap:
    def __init__(self, model: Model, seed: int, workers: int, started_at_once: int) -> None:
        self._model, self._streams, self._since = model, Streams((seed, "piece")), time.monotonic()
        self._codes = {part.code_id: part.code for part in parts_in(model)}
        self._packed_model = pack(model, self._codes)
        self._pool = WorkerPool(self._codes, None)
        self._closed, self._failure_lock = threading.Event(), threading.Lock()
        self._failure: RunError | None = None
        self._busy_thread: int | None = None
        self._inboxes = [queue.SimpleQueue[_Batch | None]() for _ in range(workers)]
        for rank in range(workers):
            threading.Thread(target=self._feed, args=(rank, rank < started_at_once), daemon=True).start()

    def __reduce__(self) -> tuple[Any, ...]:
        """A piece that has pieces of its own does them in turn."""
        return _built_in_map, ()

    def __call__(self, function: Callable[..., Any], *iterables: Iterable[Any]) -> Iterator[Any]:
        arguments = [pack(each, self._codes) for each in zip(*iterables, strict=False)]
        batch = _Batch(pack(function, self._codes), arguments, deque(range(len(arguments))))
        found: dict[int, Outcome | BaseException | None] = {}
        mine = batch.take()  # a lone piece is not worth a journey
        for inbox in self._inboxes:
            inbox.put(batch)
        try:
            for position in range(len(arguments)):
                while position not in found:
                    found.update(self._next_outcome(batch, mine))
                    mine = None
                yield self._delivered(batch, position, found.pop(position))
        finally:
            batch.waiting.clear()

    def close(self) -> None:
        self._closed.set()
        self._pool.close()
        for inbox in self._inboxes:
            inbox.put(None)

    # In the caller's thread.

    def _next_outcome(self, batch: _Batch, mine: int | None) -> dict[int, Outcome | BaseException | None]:
        """Collect a worker's piece, or do one that is waiting, or wait a moment."""
        if self._failure:
            raise self._failure
        if mine is None and batch.done.empty():
            mine = batch.take()
        if mine is None:
            with suppress(queue.Empty):
                position, outcome = batch.done.get(timeout=0.1)
                return {position: self._unpacked(outcome)}
            return {}
        try:
            return {mine: self._run_here(batch, mine)}
        except (Exception, SystemExit) as error:  # it is raised in its turn, as `map` would
            batch.waiting.clear()
            return {mine: error}

    def _unpacked(self, outcome: Outcome | None) -> Outcome | None:
        if outcome:
            with suppress(Exception), using_parts(self._model, 0):  # the value may be of a user's class
                return outcome._replace(value=unpack(outcome.value, self._codes))
        return None

    def _run_here(self, batch: _Batch, position: int) -> Outcome:
        with in_piece(self._model, self._streams.integer(position)) as unconverged:
            function = unpack(batch.function, self._codes)
            value = self._unless_a_worker_dies(function, unpack(batch.arguments[position], self._codes))
            with suppress(Exception):  # a user's fitted model may hold what cannot be pickled
                value = unpack(pack(value, self._codes), self._codes)
        return Outcome(value, unconverged, [])

    def _unless_a_worker_dies(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        with suppress(_Abandoned):
            try:
                self._busy_thread = threading.get_ident()
                if not self._failure:
                    return function(*arguments)
            finally:
                with self._failure_lock:
                    self._busy_thread = None
        assert self._failure
        raise self._failure

    def _delivered(self, batch: _Batch, position: int, outcome: Outcome | BaseException | None) -> Any:
        if isinstance(outcome, BaseException):
            raise outcome
        outcome = outcome or self._run_here(batch, position)  # it failed in a worker
        for message in outcome.unconverged:
            warnings.warn(message, ConvergenceWarning, stacklevel=1)
        for record in outcome.logged:
            if (logger := logging.getLogger(record.name)).isEnabledFor(record.levelno):
                logger.handle(record)
        return outcome.value

    # In one thread for each worker.

    def _feed(self, rank: int, at_once: bool) -> None:
        try:
            worker = self._ready_worker() if at_once else None
            while batch := self._next_batch(rank, worker):
                if not worker:
                    self._closed.wait(self._since + _PATIENCE_SECONDS - time.monotonic())
                    worker = self._ready_worker() if len(batch.waiting) > rank else None
                if worker and batch.waiting:
                    self._work(worker, batch)
        except WorkerDiedError as death:
            advice = "If memory ran short, use fewer --jobs."
            self._fail(RunError(f"a worker process died ({death}). {advice}"))
        except Exception as error:
            self._fail(RunError(str(error)))

    def _next_batch(self, rank: int, worker: Worker | None) -> _Batch | None:
        while True:
            with suppress(queue.Empty):
                return self._inboxes[rank].get(timeout=0.5)
            if worker:  # else the caller would learn of its death only after a long piece
                worker.check_alive()

    def _ready_worker(self) -> Worker:
        worker = self._pool.take()
        worker.call(load_model, self._packed_model, needs=self._codes.keys())
        return worker

    def _work(self, worker: Worker, batch: _Batch) -> None:
        worker.call(load_function, batch.function)
        while (position := batch.take()) is not None:
            outcome = worker.call(run_piece, batch.arguments[position], self._streams.integer(position))
            batch.done.put((position, outcome))

    def _fail(self, failure: RunError) -> None:
        """Stop the caller as Ctrl-C would, whatever its thread, since its own piece may take minutes."""
        with self._failure_lock:
            if not self._failure and not self._closed.is_set():
                self._failure = failure
                if thread := self._busy_thread:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread), ctypes.py_object(_Abandoned)
                    )


@contextmanager
def parallel_map(
    jobs: int | None, model: Model, rows: int, seed: int = 0
) -> Iterator[Callable[..., Iterator[Any]]]:
    """Yield a function like `map`. Its workers end with the block, and one that dies raises `RunError`.

    Args:
        jobs: The most processes to use, counting this one. Default: one for each usable core, up to six.
        model: The model that the pieces fit. Workers get its users' parts, and compile its code in advance.
        rows: The number of rows to be fitted, which decides whether workers start at once.
        seed: The seed of the global generators, from which users' parts may draw.
    """
    if jobs is not None and jobs < 1:
        raise ConfigError(f"--jobs must be 1 or more, not {jobs}")
    workers = (jobs or min(usable_cores(), _USUAL_JOBS)) - 1
    at_once = _USUAL_JOBS - 1 if model.spreads_work and rows >= _FEWEST_ROWS else 0
    with closing(_ParallelMap(model, seed, workers, at_once)) as spread:
        yield spread
