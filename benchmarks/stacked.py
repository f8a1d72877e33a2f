"""The stacked committee: how it scales with rows, and its scores without the test rows that are repeats.

Name the parts to run, or none for both.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

from elmbench.data.load import load_dataset
from elmbench.experiment.load import load_experiment
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction
from elmbench.protocol.prepared_split import Split, make_split
from elmbench.protocol.splitters import repetition_streams, splitter_for


def predicted(name: str, repetition: int, every: int = 1) -> tuple[Split, Prediction, float]:
    """A split of `uci`, the prediction from one row in `every`, and the CPU seconds taken."""
    experiment, model = load_experiment("uci"), StackedCommittee()
    entry = next(entry for entry in experiment.datasets if entry.name == name)
    dataset = load_dataset(entry, experiment.base)
    split = make_split(splitter_for(entry.name, dataset, experiment.protocol_for(entry), 0), repetition)
    training = Training(
        split.training.x[::every], split.training.y[::every], repetition_streams(0, dataset, repetition)
    )
    model.warm_up()
    with threadpool_limits(1):
        start = time.process_time()
        prediction = model.fit(training).predict(split.x_test[::every])
    return split, prediction, time.process_time() - start


def _with_peak_memory(every: int) -> tuple[Split, Prediction, float, float]:
    outcome, peak = predicted("protein", 1, every), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return *outcome, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


@cache
def protein(every: int) -> tuple[Split, Prediction, float, float]:
    """In a process of its own, so that the peak, in MB, is this fit's."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_with_peak_memory, every).result()


def rows() -> None:
    for name, every in (("A tenth of protein", 10), ("All of protein", 1)):
        _, _, seconds, peak = protein(every)
        print(
            f"{name}: {seconds:.1f} s, {seconds / protein(10)[2]:.1f} times the tenth's; peak {peak:.0f} MB"
        )


def _scores(split: Split, prediction: Prediction) -> list[float]:
    """The share of test rows that are repeats; RMSE and log-likelihood of all rows, and of the others."""
    known = {row.tobytes() for row in split.training.x}
    new = np.array([row.tobytes() not in known for row in split.x_test])
    squares = (split.error_unit * (prediction.mean - split.y_test)) ** 2
    densities = prediction.log_density(split.y_test) - np.log(split.error_unit)
    return [
        1 - new.mean(),
        squares.mean() ** 0.5,
        squares[new].mean() ** 0.5,
        densities.mean(),
        densities[new].mean(),
    ]


def repeats() -> None:
    wine = [_scores(*predicted("wine_red", repetition)[:2]) for repetition in range(1, 21)]
    for name, scores in (("wine_red, 20 splits", wine), ("protein, split 1", [_scores(*protein(1)[:2])])):
        share, rmse, new_rmse, likelihood, new_likelihood = np.mean(scores, axis=0)
        print(f"{name}: {share:.1%} of test rows repeat a training row's inputs")
        print(f"  RMSE {rmse:.3f}, without them {new_rmse:.3f}")
        print(f"  log-likelihood {likelihood:.2f}, without them {new_likelihood:.2f}")


if __name__ == "__main__":
    parts = {"rows": rows, "repeats": repeats}
    for part in sys.argv[1:] or parts:
        parts[part]()
