"""Starting, watching and ending real runs."""

import subprocess
import time
from contextlib import contextmanager, suppress

import psutil

from tests.helpers import COMMAND


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


@contextmanager
def started(*arguments, command=COMMAND, **options):
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *map(str, arguments)], **streams | options) as process:
        try:
            yield process
        finally:
            process.kill()
