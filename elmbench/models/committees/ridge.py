import numpy as np

from elmbench.arrays import Vector
from elmbench.models.base import Training
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Votes

PENALTIES = np.logspace(-9, 0, 46)  # as shares of the largest eigenvalue of SᵀS


class RidgeCommittee(Committee):
    """Members weighted by ridge regression, its penalty by leave-one-out cross-validation."""

    def combine(self, votes: Votes, training: Training) -> Vector:
        spectrum = votes.spectrum(self.members)
        values = spectrum.singular_values
        if not values.size:
            return np.zeros(self.members)
        left = spectrum.directions @ votes.predictions[: self.members] / values[:, None]
        kept = values**2 / (values**2 + PENALTIES[:, None] * values[0] ** 2)
        left_out = (votes.target - (kept * spectrum.projections) @ left) / (1 - kept @ left**2)
        best = np.sum(left_out**2, axis=1).argmin()
        return (kept[best] * spectrum.projections / values) @ spectrum.directions
