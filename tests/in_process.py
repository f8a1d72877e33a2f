"""Stand-ins for new processes, each of which would cost a test seconds of imports."""

import io
import json
import logging
import os
import pickle
import signal
import sys
import warnings
from concurrent.futures import Future
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from elmbench.cli import main
from elmbench.runner import coordinator
from elmbench.runner.any_task import pack_task, run_packed_task
from elmbench.runner.executors import InProcessExecutor

REAL_EXECUTOR = coordinator._executor


def _show_warning(message, category, filename, lineno, file=None, line=None):
    sys.stderr.write(warnings.formatwarning(message, category, filename, lineno, line))


@contextmanager
def _own_imports():
    """Forget the folders that the code adds to the search path, and the modules that it finds there."""
    path, known = sys.path.copy(), set(sys.modules)
    try:
        yield
    finally:
        added = tuple(os.path.join(folder, "") for folder in sys.path if folder not in path)  # noqa: PTH118
        sys.path[:] = path
        for name in sys.modules.keys() - known:
            file = getattr(sys.modules[name], "__file__", None) or ""
            if file.startswith(added) and not file.startswith(sys.prefix):
                del sys.modules[name]


@contextmanager
def as_a_new_process(argv, cwd=None, env=None, input=""):
    """Give the code the streams and settings that a new process has, and then put the test's own back.

    Yields:
        A `CompletedProcess`, which has the exit status and the two streams' text once the block ends.
    """
    done = CompletedProcess(argv, 0)
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", errors) for errors in ("strict", "backslashreplace"))
    logger = logging.getLogger("elmbench")
    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.getsignal(number))
        stack.callback(logger.setLevel, logger.level)
        for change in (
            chdir(cwd or "."),
            patch.dict(os.environ, env or {}, clear=env is not None),
            patch.multiple(sys, argv=argv, stdin=io.TextIOWrapper(io.BytesIO(input.encode()), "utf-8")),
            patch.multiple(logger, handlers=[], propagate=False),
            redirect_stdout(out),
            redirect_stderr(err),
            warnings.catch_warnings(),
            _own_imports(),
        ):
            stack.enter_context(change)
        warnings.showwarning = _show_warning
        for hidden in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", hidden)
        try:
            yield done
        except SystemExit as end:
            done.returncode = end.code or 0
    for name, stream in {"stdout": out, "stderr": err}.items():
        stream.flush()
        setattr(done, name, io.StringIO(stream.buffer.getvalue().decode(), newline=None).read())


def run_command(arguments, **options):
    """Run `elmbench` with these arguments. The options are `cwd`, `env` and `input`."""
    with as_a_new_process(["elmbench", *arguments], **options) as done:
        main()
    return done


class _WorkerHere(InProcessExecutor):
    """Does what a worker does: it gets copies of the task and the data, and records a model's errors."""

    def __init__(self, payloads):
        super().__init__(pickle.loads(pickle.dumps(dict(payloads))))

    def submit(self, task, progress):
        with redirect_stdout(sys.stderr):
            record = run_packed_task(self._payloads, progress, pack_task(task))
        future = Future()
        future.set_result(json.loads(record))
        return future


def executor_here(plan, options, jobs):
    """Choose a run's executor. Only a run that asks for several jobs, a timeout or Dask gets processes."""
    if options.in_process or options.timeout or options.scheduler or (options.jobs or 1) > 1:
        return REAL_EXECUTOR(plan, options, jobs)
    return _WorkerHere(plan.payloads)
