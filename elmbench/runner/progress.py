"""Progress on standard error: a bar on a terminal or in a notebook, a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

LOG_SECONDS = 10.0
_FORMAT = "{percentage:3.0f}% {bar} {desc}{elapsed} gone, {remaining} left"


class Progress:
    """Counts finished tasks out of `total`, and draws the count if it is to be `shown`."""

    def __init__(self, total: int, shown: bool = True) -> None:
        self._total, self._shown, self._done = total, shown, 0
        self._shares: dict[int, float] = {}
        self._live = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._start = self._drawn = time.monotonic()

    def advance(self, task: int, share: float) -> None:
        """Note that this share of a task is done. Any thread may call it."""
        self._shares[task] = share

    def finish(self, task: int) -> None:
        self._shares.pop(task, None)
        self._done += 1

    def draw(self, last: bool = False) -> None:
        now = time.monotonic()
        if not self._shown or (not last and now - self._drawn < (0.1 if self._live else LOG_SECONDS)):
            return
        self._drawn = now
        position = min(self._done + sum(self._shares.copy().values()), self._total)
        counts = f"{self._done}/{self._total} tasks, " if self._total != 1 else ""
        line = tqdm.format_meter(
            position,
            self._total,
            now - self._start,
            ncols=78,
            prefix=counts,
            bar_format=_FORMAT,
            ascii=" .:#",
        )
        print(
            f"\r{line}" if self._live else line, end="" if self._live and not last else "\n", file=sys.stderr
        )
        sys.stderr.flush()


@contextmanager
def share_bar(shown: bool = True) -> Iterator[Callable[[float], None]]:
    """Show a bar for one piece of work, which tells the function that is yielded what share of it is done."""
    bar = Progress(1, shown)

    def advance(share: float) -> None:
        bar.advance(0, share)
        bar.draw()

    yield advance
    bar.finish(0)
    bar.draw(last=True)
