from elmbench.arrays import Vector
from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Votes
from elmbench.models.training import Training


class LsCommittee(Committee):
    """Members weighted by minimum-norm least squares on their training predictions."""

    def combine(self, votes: Votes, training: Training) -> Vector:
        return votes.spectrum(self.members).minimum_norm()
