"""Two readings of the committee paper's "Min.". Both choose by test error, so neither is a usable method."""

from dataclasses import replace
from typing import NoReturn

import numpy as np

from elmbench.arrays import Vector
from elmbench.models.base import NeedsTestRowsError, Outcome, Training, Trial
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Members


class OracleMember(Committee):
    """The member with the least test MAE in each repetition. Looks at the test set."""

    @property
    def looks_at_test(self) -> bool:
        return True

    def fit(self, training: Training) -> NoReturn:
        raise NeedsTestRowsError("the choice of a best member")

    def evaluate(self, trial: Trial, prepared: dict[int, Members]) -> Outcome:
        pool = prepared[self.neurons]
        test_mae: Vector = np.array([np.abs(row - trial.y_test).mean() for row in pool.test[: self.members]])
        return pool.outcomes[test_mae.argmin()]


class BestMember(OracleMember):
    """The member position with the least median test MAE: the paper's "Min.". Looks at the test set."""

    def evaluate(self, trial: Trial, prepared: dict[int, Members]) -> Outcome:
        """Every member is a candidate, since the choice needs all repetitions."""
        outcomes = prepared[self.neurons].outcomes[: self.members]
        return replace(outcomes[0], candidates=outcomes)
