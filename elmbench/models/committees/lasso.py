from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Votes
from elmbench.models.folds import training_folds
from elmbench.models.out_of_fold import refits
from elmbench.models.training import Training
from elmbench.numerics.lasso import lasso_path

PENALTIES = np.logspace(0, -5, 51)  # as shares of the least penalty that makes every weight zero


def penalised_weights(predictions: Matrix, target: Vector, penalties: Vector, ridge: float) -> Matrix:
    """Minimisers of ½ mean(error²) + penalty · ‖w‖₁ + ½ ridge · ‖w‖², a row for each penalty."""
    gram = predictions @ predictions.T / len(target) + ridge * np.eye(len(predictions))
    return lasso_path(gram, predictions @ target / len(target), penalties)


class LassoCommittee(Committee):
    """Members chosen and weighted by the lasso, its penalty by cross-validation."""

    revision: ClassVar[int] = 2

    folds: Annotated[int, Field(ge=2, le=100)] = 5
    """Folds of the cross-validation."""

    def ridge_shares(self) -> tuple[float, ...]:
        """The squared penalties to try, as shares of the members' mean square."""
        return (0.0,)

    def combine(self, votes: Votes, training: Training) -> Vector:
        predictions, target = votes.predictions[: self.members], votes.target
        penalties = PENALTIES * np.abs(predictions @ target).max() / len(target)
        if not penalties[0] > 0:
            return np.zeros(self.members)
        ridges = np.mean(predictions**2) * np.array(self.ridge_shares())

        def paths(own: Votes) -> Matrix:
            known = own.predictions[: self.members]
            return np.array([penalised_weights(known, own.target, penalties, ridge) for ridge in ridges])

        errors = np.zeros((len(ridges), len(penalties)))
        for weights, held in refits(paths, votes, training_folds(training, self.folds)):
            errors += votes.subset(held).squared_errors(weights)
        ridge, penalty = np.unravel_index(errors.argmin(), errors.shape)
        return penalised_weights(predictions, target, penalties[[penalty]], ridges[ridge])[0]
