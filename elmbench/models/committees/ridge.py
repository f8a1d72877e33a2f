import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Votes
from elmbench.models.folds import training_folds
from elmbench.models.out_of_fold import FOLDS, refits
from elmbench.models.training import Training

PENALTIES = np.logspace(-9, 0, 46)  # as shares of the largest eigenvalue of SᵀS


def _kept_shares(values: Vector) -> Matrix:
    """Return how much of each singular direction a ridge keeps, with a row for each penalty."""
    return values**2 / (values**2 + PENALTIES[:, None] * values[:1] ** 2)


class RidgeCommittee(Committee):
    """Members weighted by ridge regression, its penalty by leave-one-out or by the error on later rows."""

    def _path(self, votes: Votes) -> Matrix:
        spectrum = votes.spectrum(self.members)
        values = spectrum.singular_values
        return (_kept_shares(values) * spectrum.projections / values) @ spectrum.directions

    def _left_out_errors(self, votes: Votes) -> Vector:
        spectrum = votes.spectrum(self.members)
        left = spectrum.directions @ votes.predictions[: self.members] / spectrum.singular_values[:, None]
        kept = _kept_shares(spectrum.singular_values)
        errors = (votes.target - (kept * spectrum.projections) @ left) / (1 - kept @ left**2)
        return np.sum(errors**2, axis=1)

    def combine(self, votes: Votes, training: Training) -> Vector:
        if training.folds.ordered and training.independent_rows > 1:
            each = refits(self._path, votes, training_folds(training, FOLDS))
            errors = np.sum([votes.subset(held).squared_errors(path) for path, held in each], axis=0)
        else:
            errors = self._left_out_errors(votes)
        return self._path(votes)[errors.argmin()]
