"""The data, the peers and the stopwatch of the kernel benchmarks."""

import io
import os
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout

import hpelm
import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.data.load import load_dataset
from elmbench.experiment.load import load_experiment
from elmbench.numerics.jit import has_avx512
from elmbench.protocol.prepared_split import Split, make_split
from elmbench.protocol.splitters import splitter_for
from elmbench.runner.provenance import environment
from elmbench.runner.threads import ALLOCATOR

# Makes NumPy 2.4, OpenBLAS and Numba treat a processor with AVX-512 as one without.
_AVX2_ONLY = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma",
}


def first_split(config: str, dataset: str) -> Split:
    experiment = load_experiment(config)
    entry = next(entry for entry in experiment.datasets if entry.name == dataset)
    dataset = load_dataset(entry, experiment.base)
    return make_split(splitter_for(entry.name, dataset, experiment.protocol_for(entry), 0), 1)


def by_hpelm(weights: Matrix, x: Matrix, y: Vector, *to_predict: Matrix) -> list[Vector]:
    model = hpelm.ELM(x.shape[1], 1)
    model.add_neurons(len(weights), "tanh", weights[:, :-1].T, weights[:, -1])
    model.train(x, y[:, None], "r")
    return [model.predict(rows).ravel() for rows in to_predict]


def by_pinv(weights: Matrix, x: Matrix, y: Vector, *to_predict: Matrix) -> list[Vector]:
    def outputs(rows: Matrix) -> Matrix:
        return np.tanh(rows @ weights[:, :-1].T + weights[:, -1])

    fitted = outputs(x)
    solution = np.linalg.pinv(fitted) @ y
    return [(fitted if rows is x else outputs(rows)) @ solution for rows in to_predict]


def best_seconds(
    contenders: Mapping[str, Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """The contenders take turns, so that a slow spell of the machine falls on all alike."""
    best = dict.fromkeys(contenders, np.inf)
    with redirect_stdout(io.StringIO()):  # hpelm prints when a layer is badly conditioned
        for _ in range(rounds):
            for name, work in contenders.items():
                start = clock()
                work()
                best[name] = min(best[name], clock() - start)
    return best


def as_in_a_worker() -> None:
    """Start again with a worker's allocator settings, which then hold for every contender."""
    wanted = ALLOCATOR | (_AVX2_ONLY if "--without-avx512" in sys.argv else {})
    if not wanted.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, os.environ | wanted)


def print_machine() -> None:
    facts = environment()
    avx512 = has_avx512()
    print(f"{facts['cpu']}, AVX-512: {'yes' if avx512 else 'no'}; {facts['libraries']}; one thread")


def print_ratios(title: str, seconds: Mapping[str, float], count: int = 1) -> None:
    print(title)
    for name, taken in seconds.items():
        ratio = "" if name == "elmbench" else f"  elmbench is {taken / seconds['elmbench']:.2f} times as fast"
        print(f"  {name:16}{1000 * taken / count:9.3f} ms{ratio}")
