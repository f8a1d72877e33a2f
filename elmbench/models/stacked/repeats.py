"""New rows whose inputs equal a training row's, in data where such repeats occur."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.sample import Sample


@dataclass(frozen=True)
class Repeats:
    """The mean and deviation of one more observation at each training input."""

    x: Matrix
    means: Vector
    deviations: Vector

    def find(self, x: Matrix) -> tuple[Indices, Indices]:
        """Return the rows of `x` that are known, and their places here. Adding 0 makes −0 and 0 one key."""
        known = {row.tobytes(): place for place, row in enumerate(self.x + 0.0)}
        places = np.array([known.get(row.tobytes(), -1) for row in x + 0.0], dtype=np.intp)
        return np.flatnonzero(places >= 0), places[places >= 0]


def fit_repeats(
    sample: Sample, places: Indices, y: Vector, means: Vector, deviations: Vector, copies: int
) -> Repeats:
    """Weigh the mean of each input's replicates against the committee's left-out prediction.

    A left-out error has a part that replicates share and a part that is fresh each time, which their scatter
    measures. The more is shared, the more their own mean counts.

    Args:
        sample: The merged rows.
        places: The merged row that each observation went into.
        y: The observations.
        means: Each merged row's left-out prediction.
        deviations: The deviation of that prediction's error.
        copies: How many copies were removed. They draw the mean towards the known target, but are no proof
            that a new measurement will equal it, and so narrow no interval.
    """
    counts, scatter = np.bincount(places), (y - sample.y[places]) / deviations[places]

    def weighed(pairs: int) -> tuple[Vector, Vector]:
        # Three imagined pairs that share nothing keep a few close replicates from narrowing every interval.
        fresh = (float(scatter @ scatter) + 3) / (pairs + 3)
        shared = max(1 - fresh, 0.0)
        trust = shared / (shared + fresh / counts)
        return means + trust * (sample.y - means), deviations * np.sqrt(fresh + shared * (1 - trust))

    replicates = len(y) - len(counts)
    (measured, deviation), (recalled, _) = weighed(replicates), weighed(replicates + copies)
    return Repeats(sample.x, recalled, np.hypot(deviation, recalled - measured))
