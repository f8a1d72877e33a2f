import numpy as np

from elmbench.arrays import Vector
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Votes
from elmbench.models.training import Training


class MeanCommittee(Committee):
    """The plain average of the members."""

    def combine(self, votes: Votes, training: Training) -> Vector:
        return np.full(self.members, 1 / self.members)
