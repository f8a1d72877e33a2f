"""Feeding tasks to an executor, a few at a time, and saving each record as it arrives."""

import queue
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice

from elmbench.results.records import TaskRecord
from elmbench.runner.any_task import AnyTask
from elmbench.runner.executors import Executor
from elmbench.runner.progress import Progress


def dispatch(
    tasks: Iterable[AnyTask], executor: Executor, save: Callable[[TaskRecord], None], progress: Progress
) -> None:
    """Run the `tasks` on the `executor`, pass each record to `save`, and keep `progress` up to date."""
    waiting = enumerate(tasks)
    in_flight: dict[Future[TaskRecord], int] = {}
    completed: queue.SimpleQueue[Future[TaskRecord]] = queue.SimpleQueue()
    try:
        while True:
            for number, task in islice(waiting, max(executor.capacity() - len(in_flight), 0)):
                future = executor.submit(task, partial(progress.advance, number))
                in_flight[future] = number
                future.add_done_callback(completed.put)
            if not in_flight:
                return
            with suppress(queue.Empty):
                future = completed.get(timeout=0.2)
                save(future.result())
                progress.finish(in_flight.pop(future))
            progress.draw()
    except KeyboardInterrupt:
        for future in in_flight:
            if future.done() and not future.cancelled() and future.exception() is None:
                save(future.result())
        raise
    finally:
        progress.draw(last=True)
