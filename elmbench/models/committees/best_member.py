"""Two readings of the first paper's "Min.". Both choose by test error, so neither is a usable method."""

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Outcome, Trial
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Members
from elmbench.numerics.prediction import Prediction


class OracleMember(Committee):
    """The member with the least test MAE in each repetition. Looks at the test set."""

    @property
    def looks_at_test(self) -> bool:
        return True

    def evaluate(self, trial: Trial, prepared: dict[int, Members]) -> Outcome:
        pool = prepared[self.neurons]
        test_mae: Vector = np.array([np.abs(row - trial.y_test).mean() for row in pool.test[: self.members]])
        best = test_mae.argmin()
        return Outcome(pool.fitted.predictions[best], Prediction(pool.test[best]))


class BestMember(OracleMember):
    """The member position with the least median test MAE: the paper's "Min.". Looks at the test set."""

    def evaluate(self, trial: Trial, prepared: dict[int, Members]) -> Outcome:
        """Every member is a candidate, since the choice needs all repetitions."""
        pool = prepared[self.neurons]
        return Outcome(pool.fitted.predictions[: self.members], Prediction(pool.test[: self.members]))

    @staticmethod
    def pick_candidate(test_mae: Matrix) -> int:
        return int(np.median(test_mae, axis=0).argmin())
