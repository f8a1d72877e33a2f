"""New rows whose inputs equal a training row's, in data where such repeats occur."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.stacked.sample import Sample


@dataclass(frozen=True)
class Repeats:
    """The mean and deviation of one more observation at each training input."""

    x: Matrix
    means: Vector
    deviations: Vector

    def find(self, x: Matrix) -> tuple[Indices, Indices]:
        """The rows of `x` that are known, and their places here. Adding 0 makes −0 and 0 one key."""
        known = {row.tobytes(): place for place, row in enumerate(self.x + 0.0)}
        places = np.array([known.get(row.tobytes(), -1) for row in x + 0.0], dtype=np.intp)
        return np.flatnonzero(places >= 0), places[places >= 0]


def fit_repeats(
    sample: Sample, merged: Indices, y: Vector, means: Vector, deviations: Vector
) -> tuple[Repeats, Vector]:
    """From each merged row's left-out mean and deviation. Also the standardised scatter among repeats.

    A left-out error has a part that repeats share and a part that is fresh each time, which their scatter
    measures. Where repeats are copies, a known row gets its target back; where they are independent
    measurements, their mean is weighed against the committee's.
    """
    counts, scatter = np.bincount(merged), (y - sample.y[merged]) / deviations[merged]
    # One imagined pair of independent measurements keeps the fresh share above 0.
    fresh = (float(scatter @ scatter) + 1) / (len(y) - len(counts) + 1)
    shared = max(1 - fresh, 0.0)
    trust = shared / (shared + fresh / counts)
    repeats = Repeats(
        sample.x, means + trust * (sample.y - means), deviations * np.sqrt(fresh + shared * (1 - trust))
    )
    varied = sample.weights[merged] > 1
    return repeats, scatter[varied] / np.sqrt(fresh * (1 - 1 / counts[merged][varied]))
