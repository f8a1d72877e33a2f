"""CPU time, divided among the phases of a piece of work."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Phase = Literal["fit", "select", "predict", "untimed"]


def _cpu_seconds() -> float:
    """Ours, and that of the processes that a model started and has ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[Phase, float] = defaultdict(float)
        self._phase: Phase = "untimed"
        self._since = _cpu_seconds()

    @contextmanager
    def timing(self, phase: Phase) -> Iterator[None]:
        """A phase inside another is taken out of the outer one."""
        outer = self._phase
        self._switch(phase)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, phase: Phase) -> None:
        now = _cpu_seconds()
        self.seconds[self._phase] += now - self._since
        self._phase, self._since = phase, now
