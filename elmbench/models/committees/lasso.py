from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Training
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Votes
from elmbench.models.held_out import training_folds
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

        def squared_errors(fit: Indices, score: Indices, ridge: float) -> Vector:
            weights = penalised_weights(predictions[:, fit], target[fit], penalties, ridge)
            return np.sum((weights @ predictions[:, score] - target[score]) ** 2, axis=1)

        starts = np.arange(0, len(target), len(training.y))[:, None]  # of each class's columns
        divisions = [
            [(starts + rows).ravel() for rows in both] for both in training_folds(training, self.folds)
        ]
        errors = np.array(
            [sum(squared_errors(fit, score, ridge) for fit, score in divisions) for ridge in ridges]
        )
        ridge, penalty = np.unravel_index(errors.argmin(), errors.shape)
        return penalised_weights(predictions, target, penalties[[penalty]], ridges[ridge])[0]
