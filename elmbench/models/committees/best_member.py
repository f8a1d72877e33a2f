"""Two readings of the committee paper's "Min.". Both choose by test error, so neither is a usable method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model, NeedsTestRowsError
from elmbench.models.committees.committee import Committee
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction


@dataclass(frozen=True)
class _Undecided(Fitted):
    """Every member, since the choice among them needs all the repetitions."""

    members: Sequence[Fitted]

    def predict(self, x: Matrix) -> Prediction:
        raise NeedsTestRowsError("the choice of a best member")

    def candidates(self) -> Sequence[Fitted]:
        return self.members


class OracleMember(Committee):
    """The member with the least test MAE in each repetition. Looks at the test set."""

    @property
    def looks_at_test(self) -> bool:
        return True

    def for_classes(self) -> Model:
        raise ValueError("is for a numeric target")

    def fit(self, training: Training) -> Fitted:
        if training.context.test is None:
            raise NeedsTestRowsError("the choice of a best member")
        members = (training.context.shared or self.share([self], training)).by_size[self.neurons]
        return self._choose(members.singles[: self.members], *training.context.test)

    def _choose(self, members: Sequence[Fitted], x_test: Matrix, y_test: Vector) -> Fitted:
        return min(members, key=lambda member: np.abs(member.predict_mean(x_test) - y_test).mean())


class BestMember(OracleMember):
    """The member position with the least median test MAE: the paper's "Min.". Looks at the test set."""

    def _choose(self, members: Sequence[Fitted], x_test: Matrix, y_test: Vector) -> Fitted:
        return _Undecided(members)
