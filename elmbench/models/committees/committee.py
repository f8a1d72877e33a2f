"""What all committees of least-squares ELMs share. A committee adds only its rule for combining."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted
from elmbench.models.committees.members import Members, Votes, fit_members
from elmbench.models.external import FittedEstimator
from elmbench.models.folds import judging_folds
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.network import RandomNetworks
from elmbench.models.one_vs_rest import OneVsRest
from elmbench.models.options import Count
from elmbench.models.out_of_fold import SharedFolds, calibrator_of
from elmbench.models.training import Training
from elmbench.numerics.evidence import Posterior
from elmbench.numerics.hidden import HiddenLayer, columns_of
from elmbench.numerics.least_squares import solver_bytes
from elmbench.numerics.prediction import Prediction

Combination = Vector | Posterior | Fitted
"""The members' weights, a distribution over them, or a model whose inputs are the members' predictions."""


@dataclass(frozen=True)
class FittedCommittee(Fitted):
    layers: list[HiddenLayer]
    output_weights: list[Vector]
    combination: Combination
    std_factor: float = field(default=1.0, kw_only=True)
    """What calibration multiplies the standard deviation by."""

    def member_predictions(self, x: Matrix) -> Matrix:
        """Return the members' predictions, with a row for each member."""
        columns, members = columns_of(x), zip(self.layers, self.output_weights, strict=True)
        return np.array([layer.predict(weights, columns) for layer, weights in members])

    def predict(self, x: Matrix) -> Prediction:
        if isinstance(self.combination, Posterior):
            found = self.combination.predict(self.member_predictions(x))
            return replace(found, std=self.std_factor * np.asarray(found.std))
        if isinstance(self.combination, Fitted):
            return self.combination.predict(self.member_predictions(x).T)
        return Prediction(self.predict_mean(x))

    def predict_mean(self, x: Matrix) -> Vector:
        predictions, rule = self.member_predictions(x), self.combination
        votes = predictions.reshape(len(predictions), -1)  # the classes share each member's weight
        if isinstance(rule, Fitted):
            return rule.predict_mean(votes.T).reshape(predictions.shape[1:])
        return ((rule.mean if isinstance(rule, Posterior) else rule) @ votes).reshape(predictions.shape[1:])

    def learnt(self) -> dict[str, Any]:
        if isinstance(self.combination, FittedEstimator):
            return {"rule": self.combination.estimator}
        return (
            self.combination.learnt()
            if isinstance(self.combination, Posterior)
            else {"coef": self.combination}
        )


@dataclass(frozen=True)
class _CachedCommittee(FittedCommittee):
    """One of a grid, whose members' predictions are worked out once for all its committees."""

    shared: Members

    def member_predictions(self, x: Matrix) -> Matrix:
        return self.shared.predict(x)[: len(self.layers)]


@dataclass(frozen=True)
class SharedMembers:
    """What the committees of a grid share."""

    by_size: dict[int, Members]
    folds: SharedFolds
    """The same members without each fold. It has no folds unless some committee needs them."""


class Committee(OneVsRest, RandomNetworks):
    members: Count = 100
    """Networks in the committee."""

    def combine(self, votes: Votes, training: Training) -> Combination:
        """Return the weights of the first `self.members` members."""
        raise NotImplementedError(f"{type(self).__name__} defines no combine method")

    @property
    def uses_leave_one_out(self) -> bool:
        return False

    @property
    def calibrates(self) -> bool:
        """Whether its intervals are scaled to the errors of refits."""
        return False

    @property
    def shared_work(self) -> Hashable:
        return ("members", self.activation, self.weights, self.bias)

    def memory(self, rows: int, inputs: int) -> Need:
        networks = FLOAT * self.members * self.neurons * (inputs + 1)
        needed = networks + solver_bytes(rows, self.neurons) + solver_bytes(rows, self.members)
        return Need(
            needed, "Lower `members` or `neurons`, or use fewer rows with `subsample` and `max_test`."
        )

    @classmethod
    def shared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        passes = 2 if any(model.uses_leave_one_out for model in models) else 1
        networks = len({model.neurons for model in models}) * max(model.members for model in models)
        refits = (
            min(9 * rows, 4 * rows + 5000, 2 * rows + 10_000)
            if any(model.calibrates for model in models)
            else 0
        )
        return FLOAT * networks * (passes * (rows + refits) + test_rows)

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> SharedMembers:
        """Fit enough members for the largest committee, at each number of neurons."""
        widest = max(models, key=lambda model: model.neurons)
        count = max(model.members for model in models)
        layers = (HiddenLayer(widest.draw_weights(training, at), widest.activation) for at in range(count))
        sizes = sorted({model.neurons for model in models})
        wants_unseen = any(model.uses_leave_one_out for model in models)
        is_forwards = wants_unseen and training.folds.ordered
        found = fit_members(layers, count, sizes, training, wants_unseen and not is_forwards)
        if is_forwards:
            found = cls._with_forward_votes(found, models, training)
        calibrated = [model for model in models if model.calibrates and training.context.needs_intervals]
        folds = SharedFolds.of(calibrated, training, judging_folds(training) if calibrated else [])
        return SharedMembers(found, folds)

    @staticmethod
    def _with_forward_votes(
        by_size: dict[int, Members], models: Sequence["Committee"], training: Training
    ) -> dict[int, Members]:
        """Rows in order cannot be left out singly, so the members vote on rows later than their own."""
        plain = [Committee(**{name: getattr(one, name) for name in Committee.model_fields}) for one in models]
        folds = SharedFolds.of(plain, training, judging_folds(training, enough=len(training.y) // 2))

        def with_votes(size: int, members: Members) -> Members:
            found = folds.out_of_fold(
                lambda fold, x: Prediction(fold.context.shared.by_size[size].predict(x))
            )
            return replace(members, left_out=Votes.of(found.prediction.mean, training.subset(found.rows)))

        return (
            {size: with_votes(size, members) for size, members in by_size.items()} if folds.folds else by_size
        )

    def fit(self, training: Training) -> Fitted:
        shared = training.context.shared or self.share([self], training)
        members, factor = shared.by_size[self.neurons], 1.0
        votes = members.left_out if self.uses_leave_one_out and members.left_out else members.fitted
        own = members.layers[: self.members], members.output_weights[: self.members]
        if self.calibrates and shared.folds.folds:
            unseen = shared.folds.out_of_fold(lambda fold, x: self.fit(fold).predict(x))
            factor = calibrator_of(unseen, training).gaussian_factor()
        if training.context.shared:
            return _CachedCommittee(*own, self.combine(votes, training), members, std_factor=factor)
        return FittedCommittee(*own, self.combine(votes, training), std_factor=factor)
