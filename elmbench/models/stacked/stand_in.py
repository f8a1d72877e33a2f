"""One tuned kernel solved on other rows: a quick stand-in for the stacked committee, to find what matters."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Training
from elmbench.models.gp.covariance import Covariance
from elmbench.models.gp.kernels.base import Kernel
from elmbench.models.gp.regression import (
    GaussianProcess,
    KernelScores,
    mean_regions,
    solve_kernel,
    solve_region,
)
from elmbench.models.gp.sample import Sample
from elmbench.models.held_out import at_most
from elmbench.models.stacked.member import Average, Member
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import ClassPrediction

_MOST_ROWS, _CLASS_NOISE = 1200, 0.3


@dataclass(frozen=True)
class OneMember(Fitted):
    columns: np.ndarray
    member: Member | KernelScores

    def predict(self, x: Matrix) -> Prediction:
        if isinstance(self.member, Member):
            return Prediction(self.member.mean(x[:, self.columns]))
        return ClassPrediction.of(self.member.scores(x[:, self.columns]).clip(0, 1))


def number_stand_in(members: list[Member], columns: np.ndarray, training: Training) -> Fitted | None:
    """Solve the first of `members` that is a kernel of the plain target."""
    firsts = (member.members[0] for member in members if isinstance(member, Average))
    if (kernel := next((one for one in firsts if isinstance(one, GaussianProcess)), None)) is None:
        return None
    rows = at_most(training, _MOST_ROWS)
    sample = Sample(rows.x[:, columns], rows.y, np.ones(len(rows.y)))
    return OneMember(columns, solve_kernel(kernel.covariance, sample, with_trend=True).member)


def class_stand_in(kernel: Kernel, columns: np.ndarray, training: Training) -> Fitted:
    rows = at_most(training, _MOST_ROWS)
    x, labels = rows.x[:, columns], np.eye(rows.classes)[rows.labels]
    sample, points = Sample(x, labels - labels.mean(axis=0), np.ones(len(x))), kernel.place(x)
    partition = mean_regions(points)
    solved = solve_region(
        Covariance(kernel, 0.0, _CLASS_NOISE), points, sample, sample.y, partition.regions[0]
    )
    return OneMember(
        columns, KernelScores(kernel, x, partition, [solved.coefficients], [labels.mean(axis=0)])
    )
