"""What a member is, and the members that are made of others."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.stacked.bends import Bend
from elmbench.models.stacked.sample import Sample

_TARGET_WIDTHS = (30.0, 3.0, 1.0, 0.3, 0.1)
_STRAIGHT = 0.98  # a bend that correlates better than this with the target is not worth more members
_REACH = 0.3  # how far a bent prediction may pass the training targets, in their deviations
_ERRORS = 64


class Member(ABC):
    @abstractmethod
    def mean(self, x: Matrix) -> Vector: ...

    @abstractmethod
    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        """The mean and variance of a new observation."""


@dataclass(frozen=True)
class Candidate:
    """A member, with what it would have said of each training row had that row, or its group, been absent."""

    member: Member
    means: Vector
    variances: Vector
    relevance: Vector
    """A share for each input."""


def shares(sizes: Vector) -> Vector:
    return sizes / (sizes.sum() or 1.0)


@dataclass(frozen=True)
class Constant(Member):
    """For rows that are too few, or too alike, to learn more from."""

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


def averaged(parts: Sequence[Candidate], unseen: Sequence[Indices] = ()) -> Candidate:
    """Where a part was tuned without some rows, given in `unseen`, it alone speaks for them."""
    means, variances = np.mean([(part.means, part.variances) for part in parts], axis=0)
    for part, rows in zip(parts, unseen, strict=False):
        means[rows], variances[rows] = part.means[rows], part.variances[rows]
    relevance = np.mean([part.relevance for part in parts], axis=0)
    return Candidate(Average([part.member for part in parts]), means, variances, relevance)


def target_bend(y: Vector) -> Bend | None:
    """A bend that makes a skewed or heavy-tailed target more normal, if this is one."""
    bend = Bend.towards_normal(y[:, None], _TARGET_WIDTHS)
    return bend if np.corrcoef(y, bend.apply(y))[0, 1] < _STRAIGHT else None


@dataclass(frozen=True)
class Unbent(Member):
    """A member of the bent target. Unbending its mean would give a median, so its errors are added first."""

    member: Member
    bend: Bend
    errors: Vector
    """Evenly spaced quantiles of its left-out errors."""
    usual_variance: float
    limits: tuple[float, float]

    def unbend(self, mean: Vector, variance: Vector) -> tuple[Vector, Vector]:
        outcomes = self.bend.undo(np.clip(mean[:, None] + self.errors, *self.limits))
        return outcomes.mean(axis=1), outcomes.var(axis=1) * variance / self.usual_variance

    def mean(self, x: Matrix) -> Vector:
        return self.unbend(self.member.mean(x), np.zeros(len(x)))[0]

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return self.unbend(*self.member.moments(x))


def unbent(candidate: Candidate, bend: Bend, bent: Vector) -> Candidate:
    errors = np.quantile(bent - candidate.means, (np.arange(_ERRORS) + 0.5) / _ERRORS)
    limits = float(bent.min() - _REACH), float(bent.max() + _REACH)
    member = Unbent(candidate.member, bend, errors, float(candidate.variances.mean()), limits)
    return Candidate(member, *member.unbend(candidate.means, candidate.variances), candidate.relevance)
