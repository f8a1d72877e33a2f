"""The time and memory of a whole command."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    largest_mb: float
    """The peak resident memory of the largest process."""
    total_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, largest process {self.largest_mb:.0f} MB, all {self.total_mb:.0f} MB"


def command(*arguments: object) -> Cost:
    start, largest, total = time.perf_counter(), 0, 0
    line = [sys.executable, "-m", "elmbench", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                sizes = [each.memory_info().rss for each in [parent, *parent.children()]]
                largest, total = max(largest, *sizes), max(total, sum(sizes))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(line)}")
    return Cost(time.perf_counter() - start, largest / 1e6, total / 1e6)
