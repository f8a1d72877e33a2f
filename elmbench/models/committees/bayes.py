from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from elmbench.models.committees.committee import Committee
from elmbench.models.committees.members import Votes
from elmbench.models.options import Positive
from elmbench.models.training import Training
from elmbench.numerics.evidence import Posterior, maximise_evidence

_HELD_TO_PRIOR = 1e12


class BayesCommittee(Committee):
    """Members weighted by Bayesian linear regression, with intervals (Martínez-Martínez et al.)."""

    prior_mean: Literal["zero", "equal"] | tuple[float, ...] = "zero"
    """Prior mean of the members' weights: zero, equal, or a nested list with a value for each member."""
    alpha: Positive | None = None
    """Fix the prior precision of the weights; by default the evidence sets it."""
    noise_variance: Positive | None = None
    """Fix the noise variance, in scaled units; by default the evidence sets it."""
    leave_one_out: bool = False
    """Learn the weights from the members' leave-one-out predictions."""
    intervals: Literal["calibrated", "paper"] = "calibrated"
    """Scale the intervals to the errors of refits, or keep equation 13 of the paper, which covers less."""

    @model_validator(mode="after")
    def _check_prior_length(self) -> Self:
        if isinstance(self.prior_mean, tuple) and len(self.prior_mean) != self.members:
            raise ValueError(f"prior_mean has {len(self.prior_mean)} values for {self.members} members")
        return self

    @property
    def uses_leave_one_out(self) -> bool:
        return self.leave_one_out

    @property
    def calibrates(self) -> bool:
        return self.intervals == "calibrated"

    def combine(self, votes: Votes, training: Training) -> Posterior:
        posterior = self._posterior(votes)
        # Members that have learnt nothing predict the mean of the other rows, which gives the row left out
        # away with its sign turned. A committee that bets against its members has found that leak.
        if self.leave_one_out and self.alpha is None and posterior.mean.sum() < 0:
            prior = "equal" if self.prior_mean == "zero" else self.prior_mean
            return self.model_copy(update={"prior_mean": prior, "alpha": _HELD_TO_PRIOR})._posterior(votes)
        return posterior

    def _posterior(self, votes: Votes) -> Posterior:
        if self.prior_mean == "zero":
            return maximise_evidence(votes.spectrum(self.members), self.alpha, self.noise_variance)
        equal = self.prior_mean == "equal"
        prior = np.full(self.members, 1 / self.members) if equal else np.array(self.prior_mean)
        predictions = votes.predictions[: self.members]
        remainder = Votes(predictions, votes.target - prior @ predictions).spectrum(self.members)
        return maximise_evidence(remainder, self.alpha, self.noise_variance).shifted(prior)
