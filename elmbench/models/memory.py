"""How much memory a fit needs, and how much there is."""

import math
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from elmbench.errors import ConfigError

FLOAT = 8
_GIGABYTE = 1e9
_MAPPED_LIBRARIES = 0.9 * _GIGABYTE  # address space that Python, BLAS and Numba take before any data
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def gigabytes(count: float) -> str:
    return f"{count / _GIGABYTE:,.{1 if count > _GIGABYTE else 2}f} GB"


def shared_memory() -> float:
    """The bytes that all our processes may use together."""
    if given := os.environ.get("ELMBENCH_MEMORY_GB"):
        try:
            return float(given) * _GIGABYTE
        except ValueError:
            raise ConfigError(f"ELMBENCH_MEMORY_GB should be a number, such as 6; found {given!r}") from None
    import psutil

    limits = (path.read_text().strip() for path in map(Path, _CONTAINER_LIMITS) if os.access(path, os.R_OK))
    return min([psutil.virtual_memory().available, *(int(limit) for limit in limits if limit.isdecimal())])


def process_memory() -> float:
    """The bytes that one process may use, as under `ulimit -v`."""
    if sys.platform == "win32":
        return math.inf
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min((max(limit - _MAPPED_LIBRARIES, 0) for limit in limits if limit > 0), default=math.inf)


@dataclass(frozen=True, order=True)
class Need:
    bytes: float
    """At the peak, beyond the data itself."""
    advice: str = ""
    """What to change to need less, as a sentence."""
    limit: float = math.inf
    """The most that the model allows itself, however much there is."""

    def check(self, what: str = "this fit") -> None:
        """Raises ValueError if it would not fit."""
        room = min(shared_memory(), process_memory(), self.limit)
        if self.bytes > room:
            there = "its limit is" if room == self.limit else "there is room for"
            message = f"{what} needs about {gigabytes(self.bytes)} of memory, and {there} {gigabytes(room)}."
            raise ValueError(f"{message} {self.advice}".rstrip())
