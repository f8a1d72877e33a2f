"""The stacked committee for rows in time order. Its weights and intervals come from errors made forwards."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import HeldOut, Training
from elmbench.models.gp.sample import Sample
from elmbench.models.stacked.extrapolation import Bound, Extrapolation
from elmbench.models.stacked.fitted import Stack
from elmbench.models.stacked.intervals import calibrate
from elmbench.models.stacked.member import Member
from elmbench.models.stacked.members import Members
from elmbench.models.stacked.stacking import mixture, stacking_weights
from elmbench.models.stacked.tidy import TidyRows, varying_inputs
from elmbench.numerics.partitions import Division, forward_folds

_STRETCHES, _JUDGED, _FEWEST_TO_FIT = 5, 3, 6  # fits to the first 40%, 60% and 80% predict the next 20%
_PENALTIES = np.logspace(-3, 4, 29)
_LATE_PARAMETERS = 4


def forward_divisions(training: Training) -> list[Division]:
    """The rows to fit and the later rows to judge by. Empty if there are too few."""
    if (
        len(np.unique(np.arange(len(training.y)) if training.groups is None else training.groups))
        < _STRETCHES
    ):
        return []
    found = forward_folds(len(training.y), _STRETCHES - 1, training.groups, training.gap)[-_JUDGED:]
    return [(fit, judged) for fit, judged in found if len(fit) >= _FEWEST_TO_FIT]


@dataclass(frozen=True)
class Linear(Member):
    weights: Vector
    bias: float
    variance: float

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return x @ self.weights + self.bias, np.full(len(x), self.variance)


def fit_linear(x: Matrix, y: Vector) -> Linear:
    """Fit a ridge, with the penalty of greatest evidence."""
    centre, rows = x.mean(axis=0), len(y)
    left, values, right = np.linalg.svd(x - centre, full_matrices=False)
    projections, total = (y - y.mean()) @ left, np.sum((y - y.mean()) ** 2)
    kept = values**2 / (values**2 + _PENALTIES[:, None])
    misfits = np.maximum(total - kept @ projections**2, 1e-30)
    best = np.argmin((rows - 1) * np.log(misfits) + np.log1p(values**2 / _PENALTIES[:, None]).sum(axis=1))
    weights = (values * projections / (values**2 + _PENALTIES[best])) @ right
    return Linear(weights, float(y.mean() - centre @ weights), float(misfits[best] / (rows - 1)))


def _moments(members: dict[str, Member], edge: Extrapolation | None, x: Matrix) -> Matrix:
    """Return the members' means and variances. All but the linear ones answer at the edge, plus a trend."""
    found = np.empty((2, len(members), len(x)))
    inside, beyond = (x, 0.0) if edge is None else (edge.nearest_inside(x), np.array(edge.beyond(x)))
    for at, member in enumerate(members.values()):
        found[:, at] = (
            member.moments(x) if isinstance(member, Linear) else np.array(member.moments(inside)) + beyond
        )
    return found


def _evened(weights: Vector, share: float) -> Vector:
    return (1 - share) * weights + share / len(weights)


@dataclass(frozen=True)
class ForwardStack(Stack):
    edge: Extrapolation | None = None
    """It acts inside the members' answers, so that the forward errors include what it does."""
    even_share: float = 0.0
    """The share of the variance's weights that all members have alike."""

    def _variance_weights(self) -> Vector:
        return _evened(self._used_weights(), self.even_share)

    def _trend(self) -> list[Member]:
        return [self.edge.trend] if self.edge else []

    def _moments(self, x: Matrix) -> Matrix:
        return _moments(self.members, self.edge, x)

    def _means(self, x: Matrix) -> Matrix:
        return self._moments(x)[0]


@dataclass(frozen=True)
class ForwardRecipe:
    """Fits it to standardised rows.

    Args:
        members: Makes the members for a sample, given the tunings that they may reuse.
        forecasts: Further members that are straight lines in the inputs, each as its weights and bias.
    """

    members: Callable[[Sample, dict[str, Any]], Members]
    forecasts: dict[str, tuple[Vector, float]] = field(default_factory=dict)

    def _fit_members(
        self, training: Training, used: np.ndarray, names: list[str] | None, tunings: dict[str, Any]
    ) -> tuple[dict[str, Member], Extrapolation | None, Vector]:
        x, y = training.x[:, used], training.y
        sample = TidyRows.of(replace(training, groups=None), used).sample
        found = self.members(sample, tunings).fit_quickly(names, training.map) if np.ptp(y) > 1e-12 else {}
        members: dict[str, Member] = {name: one.member for name, one in found.items()} | {
            "linear": fit_linear(x, y)
        }
        for name, (weights, bias) in self.forecasts.items():
            members[name] = Linear(
                weights[used], bias, float(np.mean((x @ weights[used] + bias - y) ** 2)) + 1e-30
            )
        if (trend := found.get("euclidean")) is None:
            return members, None, np.full(x.shape[1], 1 / x.shape[1])
        return members, Extrapolation.of(sample.x, trend.member, trend.relevance), trend.relevance

    def fit(self, training: Training, divisions: list[Division]) -> ForwardStack:
        used = varying_inputs(training.x)
        kept, names, answers = {} if training.tunings is None else training.tunings, None, []
        for step, (fit, judged) in enumerate([*divisions, (np.arange(len(training.y)), np.arange(0))]):
            training.progress(step / (len(divisions) + 1))
            tunings = kept.setdefault((step, len(divisions), used.tobytes()), {})
            members, edge, relevance = self._fit_members(training.subset(fit), used, names, tunings)
            if edge and not names:  # the first rows decide which members there are
                names = list(members)
            if len(judged):
                found = _moments(members, edge, training.x[judged][:, used])
                answers.append(dict(zip(members, found.swapaxes(0, 1), strict=True)))
        members = {name: one for name, one in members.items() if all(name in own for own in answers)}
        means, variances = np.stack([np.hstack([own[name] for own in answers]) for name in members], axis=1)
        rows = np.concatenate([judged for _, judged in divisions])
        return self._stack(training, rows, used, members, edge, means, variances, relevance)

    def _stack(
        self,
        training: Training,
        rows: Indices,
        used: np.ndarray,
        members: dict[str, Member],
        edge: Extrapolation | None,
        means: Matrix,
        variances: Matrix,
        relevance: Vector,
    ) -> ForwardStack:
        y, weights = training.y[rows], stacking_weights(means - training.y[rows])
        skewed = np.mean((training.y - training.y.mean()) ** 3) / (training.y.std() ** 3 or 1.0) > 1
        floor = Bound.of(training.y, training.zero, skewed)
        floor = floor if floor.firm else Bound()  # a series may drift past any other
        mean = np.maximum(weights @ means, floor.value)
        # Errors that follow one another are alike, and so tell less than their number suggests.
        errors = y - mean
        likeness = float(np.clip(errors[1:] @ errors[:-1] / (errors @ errors + 1e-300), 0, 0.98))
        row_weight = max((1 - likeness) / (1 + likeness), min(3 / len(rows), 1))
        # Without lags the inputs drift, and a member that lost on a few stretches may be right on the next.
        even_share = 0.0 if self.forecasts else len(members) / (len(members) + row_weight * len(rows))
        _, variance, disagreement = mixture(_evened(weights, even_share), means, variances)
        found = calibrate(
            training.x[rows][:, used],
            (mean, variance, disagreement),
            y,
            relevance,
            row_weight,
            training.streams.child("stacked"),
            ordered=True,
        )
        by_name = dict(zip(members, weights.tolist(), strict=True))
        by_input = np.zeros(len(used))
        by_input[used] = relevance
        optimism = 1 + min(_LATE_PARAMETERS / (row_weight * len(rows)), 0.5)
        return ForwardStack(
            columns=np.flatnonzero(used),
            members={name: member for name, member in members.items() if by_name[name] or even_share},
            weights=by_name,
            relevance=by_input,
            noise=found.noise,
            scale_to_deviation=found.scale_to_deviation,
            repeats=None,
            shape=found.shape,
            widening=found.widening * optimism,
            skew=found.skew,
            floor=floor,
            edge=edge,
            even_share=even_share,
            judged=HeldOut(rows, found.left_out),
        )
