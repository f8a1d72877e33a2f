"""What a member is, and the members that are made of others."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.warps import AsinhWarp
from elmbench.stored import RenamedFields

_TARGET_WIDTHS = (30.0, 3.0, 1.0, 0.3, 0.1)
_REACH = 0.3  # how far a warped prediction may pass the training targets, in their deviations
_ERRORS = 64


class Member(ABC):
    def mean(self, x: Matrix) -> Vector:
        """Return the mean alone, which some members can do with less work."""
        return self.moments(x)[0]

    @abstractmethod
    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        """Return the mean and the variance of a new observation at each row."""


@dataclass(frozen=True)
class Candidate:
    """A member, with what it would have said of each training row had that row, or its group, been absent."""

    member: Member
    means: Vector
    variances: Vector
    relevance: Vector
    """The share of the member's attention that each input has."""


def shares(sizes: Vector) -> Vector:
    return sizes / (sizes.sum() or 1.0)


@dataclass(frozen=True)
class Constant(Member):
    """Predicts one value, where the rows are too few or too alike to learn more from."""

    value: float

    def mean(self, x: Matrix) -> Vector:
        return np.full(len(x), self.value)

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return self.mean(x), np.ones(len(x))


def constant(sample: Sample) -> Candidate:
    y = sample.y
    others = (y.sum() - y) / (len(y) - 1) if len(y) > 1 else y
    return Candidate(Constant(float(y.mean())), others, np.ones(len(y)), np.zeros(sample.x.shape[1]))


@dataclass(frozen=True)
class Average(Member):
    members: list[Member]

    def mean(self, x: Matrix) -> Vector:
        return np.mean([member.mean(x) for member in self.members], axis=0)

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        mean, variance = np.mean([member.moments(x) for member in self.members], axis=0)
        return mean, variance


def averaged(tunings: Sequence[Candidate], unseen: Sequence[Indices] = ()) -> Candidate:
    """Average several tunings of a member. The rows `unseen` by a tuning are judged by that tuning alone."""
    means, variances = np.mean([(tuning.means, tuning.variances) for tuning in tunings], axis=0)
    for tuning, rows in zip(tunings, unseen, strict=False):
        means[rows], variances[rows] = tuning.means[rows], tuning.variances[rows]
    relevance = np.mean([tuning.relevance for tuning in tunings], axis=0)
    return Candidate(Average([tuning.member for tuning in tunings]), means, variances, relevance)


def _by_precision(means: Matrix, variances: Matrix) -> tuple[Vector, Vector]:
    precisions = 1 / (variances + 1e-300)
    return np.average(means, axis=0, weights=precisions), 1 / precisions.mean(axis=0)


@dataclass(frozen=True)
class PrecisionWeighted(Member):
    """At each row, it follows those of its members that are surest there."""

    members: list[Member]

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return _by_precision(*np.swapaxes([member.moments(x) for member in self.members], 0, 1))


def precision_weighted(first: Candidate, second: Candidate) -> Candidate:
    moments = _by_precision(
        np.array([first.means, second.means]), np.array([first.variances, second.variances])
    )
    return Candidate(PrecisionWeighted([first.member, second.member]), *moments, first.relevance)


def target_warp(y: Vector) -> AsinhWarp:
    """Find the warp that makes a target most nearly normal."""
    return AsinhWarp.towards_normal(y[:, None], _TARGET_WIDTHS)


@dataclass(frozen=True)
class WarpedTarget(Member, RenamedFields):
    """A member of the warped target. Its errors are added before unwarping, or it would give a median."""

    member: Member
    warp: AsinhWarp
    errors: Vector
    """Evenly spaced quantiles of its left-out errors."""
    usual_variance: float
    limits: tuple[float, float]

    def unwarp(self, mean: Vector, variance: Vector) -> tuple[Vector, Vector]:
        outcomes = self.warp.undo(np.clip(mean[:, None] + self.errors, *self.limits))
        return outcomes.mean(axis=1), outcomes.var(axis=1) * variance / self.usual_variance

    def mean(self, x: Matrix) -> Vector:
        return self.unwarp(self.member.mean(x), np.zeros(len(x)))[0]

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return self.unwarp(*self.member.moments(x))


def unwarped(candidate: Candidate, warp: AsinhWarp, warped: Vector) -> Candidate:
    errors = np.quantile(warped - candidate.means, (np.arange(_ERRORS) + 0.5) / _ERRORS)
    limits = float(warped.min() - _REACH), float(warped.max() + _REACH)
    member = WarpedTarget(candidate.member, warp, errors, float(candidate.variances.mean()), limits)
    return Candidate(member, *member.unwarp(candidate.means, candidate.variances), candidate.relevance)
