"""What is needed to start worker processes."""

import os
import sys


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def search_path() -> dict[str, str]:
    """The environment variable with which a child imports what this process does."""
    return {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
