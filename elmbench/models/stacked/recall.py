"""Recalling a specimen: a new row whose inputs equal a training row's is drawn towards its known targets."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy.special import gammaln

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.stacked.tidy_rows import means_by_code, totals_by_code
from elmbench.numerics.repeats import first_rows, row_codes

_LOG_ROWS_MEAN, _LOG_ROWS_DEVIATION = 2.0, 3.0  # the prior of how many rows the committee's opinion is worth


@dataclass(frozen=True)
class Recall:
    """What one more observation is expected to be at each of the training rows' inputs."""

    x: Matrix
    means: Matrix
    """For classes, a row holds their probabilities."""
    deviations: Vector | None = None

    def find(self, x: Matrix) -> tuple[Indices, Indices]:
        """Return the rows of `x` that are known, and their places here. Adding 0 makes −0 and 0 one key."""
        known = {row.tobytes(): place for place, row in enumerate(self.x + 0.0)}
        places = np.array([known.get(row.tobytes(), -1) for row in x + 0.0], dtype=np.intp)
        return np.flatnonzero(places >= 0), places[places >= 0]


def recall_numbers(x: Matrix, y: Vector, means: Vector, deviations: Vector) -> Recall:
    """Weigh the mean of the measurements at each input against the committee's left-out prediction.

    A left-out error has a part that the measurements share and a part that is fresh each time, which their
    scatter shows. The more is shared, the more their own mean counts. A copy of a whole row draws the mean
    towards the known target too, but narrows no interval, since a new measurement need not equal it.

    Args:
        x: The inputs of every observation.
        y: Their targets.
        means: The prediction for each, with its specimen left out.
        deviations: The deviation of that prediction's error.
    """
    measured = first_rows(row_codes(x, y))
    copies, places = len(y) - len(measured), row_codes(x[measured])
    own, counts, first = means_by_code(y[measured], places), np.bincount(places), measured[first_rows(places)]
    scatter = (y[measured] - own[places]) / deviations[measured]

    def weighed(pairs: int) -> tuple[Vector, Vector]:
        # Three imagined pairs that share nothing keep a few close measurements from narrowing every interval.
        fresh = (float(scatter @ scatter) + 3) / (pairs + 3)
        shared = max(1 - fresh, 0.0)
        trust = shared / (shared + fresh / counts)
        mean = means[first] + trust * (own - means[first])
        return mean, deviations[first] * np.sqrt(fresh + shared * (1 - trust))

    pairs = len(measured) - len(counts)
    (expected, deviation), (recalled, _) = weighed(pairs), weighed(pairs + copies)
    return Recall(x[first], recalled, np.hypot(deviation, recalled - expected))


def recall_classes(x: Matrix, labels: Matrix, probabilities: Matrix) -> Recall:
    """Add the counts of the one-hot `labels` at each input to the committee's left-out `probabilities`.

    Those count as so many rows as make the repeated inputs' labels likeliest, under a Dirichlet prior.
    """
    places = row_codes(x)
    counts, first = totals_by_code(labels, places), first_rows(places)
    prior, repeated = np.maximum(probabilities[first], 1e-12), np.bincount(places) > 1

    def loss(log_rows: float) -> float:
        imagined, seen = np.exp(log_rows) * prior[repeated], counts[repeated]
        evidence = np.sum(gammaln(imagined + seen) - gammaln(imagined))
        evidence -= np.sum(gammaln((imagined + seen).sum(axis=1)) - gammaln(imagined.sum(axis=1)))
        return float(((log_rows - _LOG_ROWS_MEAN) / _LOG_ROWS_DEVIATION) ** 2 / 2 - evidence)

    totals = np.exp(scipy.optimize.minimize_scalar(loss, bounds=(-6, 10)).x) * prior + counts
    return Recall(x[first], totals / totals.sum(axis=1, keepdims=True))
