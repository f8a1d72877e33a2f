"""One committee member at five sizes, each side predicting the training and the test rows."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from subprocess import PIPE
from unittest.mock import patch

import numpy as np

from benchmarks.common import (
    as_in_a_worker,
    best_seconds,
    by_hpelm,
    by_pinv,
    first_split,
    print_machine,
    print_ratios,
)
from benchmarks.released import VERSION_0_1, checked_out
from elmbench.arrays import Matrix
from elmbench.models.committees.members import fit_member
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import HiddenLayer, with_ones

SIZES = [20, 40, 60, 80, 100]
_RELEASED = """
import sys, numpy as np
from elmbench.numerics.hidden import HiddenLayer, with_ones
from elmbench.models.committees.members import fit_member
work = dict(np.load("work.npz"))
for _ in sys.stdin:
    layer = HiddenLayer(work["weights"])
    weights, train, _ = fit_member(layer, with_ones(work["x"]), work["y"], work["sizes"].tolist())
    layer.predict(weights, with_ones(work["x_test"]))
    print()
"""


@contextmanager
def first_release(**arrays: object) -> Iterator[Callable[[], None]]:
    """The same work by the first release, in a process that does it once for each line it is sent."""
    with checked_out(VERSION_0_1) as folder:
        np.savez(folder / "work.npz", **arrays)
        with subprocess.Popen(
            [sys.executable, "-uc", _RELEASED], cwd=folder, stdin=PIPE, stdout=PIPE, bufsize=0
        ) as process:

            def work() -> None:
                process.stdin.write(b"\n")
                assert process.stdout.readline(), "the first release failed"

            yield work


def measure(dataset: str, rounds: int) -> None:
    split = first_split("bayes_committee", dataset)
    x, y, x_test = split.training.x, split.training.y, split.x_test
    weights = np.random.default_rng(0).standard_normal((SIZES[-1], x.shape[1] + 1))

    def ours() -> tuple[Matrix, Matrix]:
        layer = HiddenLayer(weights)
        output_weights, train, _ = fit_member(layer, with_ones(x), y, SIZES)
        return train, layer.predict(output_weights, with_ones(x_test))

    def by_helped_hpelm() -> object:
        """Shows how much of the gain is sharing, and how much the faster tanh."""
        with patch.object(np, "tanh", lambda stimuli: activate(np.ascontiguousarray(stimuli))):
            return contenders["hpelm"]()

    contenders = {
        "elmbench": ours,
        "hpelm": lambda: [by_hpelm(weights[:size], x, y, x, x_test) for size in SIZES],
        "hpelm, our tanh": by_helped_hpelm,
        "pinv": lambda: [by_pinv(weights[:size], x, y, x, x_test) for size in SIZES],
    }
    for peer in ("hpelm", "pinv"):  # a race means something only if all give the same answer
        np.testing.assert_allclose(np.hstack(ours()), [np.hstack(p) for p in contenders[peer]()], atol=1e-6)
    with first_release(weights=weights, x=x, y=y, x_test=x_test, sizes=SIZES) as released:
        seconds = best_seconds(contenders | {"first release": released}, rounds)
    print_ratios(f"A member at five sizes on {dataset}", seconds)


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    measure("add10", rounds=40)
    measure("housing", rounds=200)
