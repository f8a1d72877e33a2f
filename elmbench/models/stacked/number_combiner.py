"""Combining the members' answers for a numeric target: weights, a second stage, bounds and intervals."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy  # it imports its optimisers on first use, which prediction never makes

from elmbench.arrays import Matrix, Vector
from elmbench.models.stacked.answers import Answers, UnseenAnswers
from elmbench.models.stacked.extrapolation import Bound, Extrapolation
from elmbench.models.stacked.intervals import Intervals, fit_intervals
from elmbench.models.stacked.member_table import shares
from elmbench.models.stacked.noise import SMALLEST_ERROR, Opinion
from elmbench.models.stacked.recall import Recall, recall_numbers
from elmbench.models.stacked.second_stage import SecondStage, fit_second_stage
from elmbench.models.stacked.tidy_rows import means_by_code
from elmbench.models.training import Training
from elmbench.numerics.calibrator import independent_share
from elmbench.numerics.prediction import Heaps, Prediction
from elmbench.numerics.repeats import first_rows

_LATE_PARAMETERS = 4  # about as many weights and scales are fitted to the very errors that set the width
PULL_ROWS = 20.0


def stacking_weights(errors: Matrix) -> Vector:
    """Find weights, none negative and with a sum of one, from errors that have a row for each member.

    They are drawn towards equal weights as if by 20 more rows on which the members erred independently.
    A row with more than the mean error counts by its error, and not by its square.
    """
    members, rows = errors.shape
    sizes = np.abs(errors).mean(axis=0)
    if not sizes.any():
        return np.full(members, 1 / members)
    errors = errors / np.sqrt(np.maximum(sizes / sizes.mean(), 1.0))
    unit = np.sqrt(np.mean(errors**2, axis=1).min()) or 1.0
    system = np.r_[errors.T / unit, np.sqrt(PULL_ROWS) * np.eye(members)] / np.sqrt(rows)
    # The loss is homogeneous, so asking softly for a sum of one changes the solution's scale alone.
    weights = scipy.optimize.nnls(np.r_[system, np.ones((1, members))], np.r_[np.zeros(len(system)), 1.0])[0]
    return weights / weights.sum()


def _opinion(mean: Vector, weights: Vector, even_share: float, answers: Answers) -> Opinion:
    weights = (1 - even_share) * weights + even_share / len(weights)
    disagreement = weights @ (answers.means - weights @ answers.means) ** 2
    variance = weights @ np.asarray(answers.variances) + disagreement + 1e-30
    return mean, variance, disagreement / variance


def target_bounds(training: Training) -> tuple[Bound, Bound]:
    """Return the floor and the ceiling. Rows in order may drift past any bound but a firm floor."""
    y, zero = training.y, training.units.zero
    skew = np.mean((y - y.mean()) ** 3) / (y.std() ** 3 or 1.0)
    floor, ceiling = Bound.of(y, zero, skew > 1), Bound.of(-y, -zero, skew < -1)
    return (floor if floor.firm else Bound(), Bound()) if training.folds.ordered else (floor, ceiling)


@dataclass(frozen=True)
class NumberCombiner:
    weights: Vector
    intervals: Intervals
    floor: Bound
    ceiling: Bound
    even_share: float = 0.0
    """The share of the variance's weights that all members have alike."""
    second_stage: SecondStage | None = None
    recall: Recall | None = None
    extrapolation: Extrapolation | None = None
    stops_at_bounds: bool = True
    """The intervals of stacks that version 0.3.0 fitted to rows in order did not."""
    heaps: Heaps | None = None

    needs_variances = True

    @property
    def used(self) -> np.ndarray:
        """Whether each member has a part in the mean or in the variance."""
        return self.weights + self.even_share > 0

    def weights_alone(self) -> Self:
        return replace(self, second_stage=None, recall=None)

    def inside(self, x: Matrix) -> Matrix:
        """Return the rows that the members are asked about."""
        return x if self.extrapolation is None else self.extrapolation.nearest_inside(x)

    def _mean(self, answers: Answers) -> Vector:
        mean = self.weights @ answers.means
        if self.second_stage and answers.neighbours is not None:
            mean += self.second_stage.correction(answers.neighbours, answers.means[self.used], mean)
        return mean.clip(self.floor.value, -self.ceiling.value)

    def _bounds(self, mean: Vector, change: Vector, deviation: Vector | float = 0.0) -> tuple[Vector, Vector]:
        return self.floor.at(mean, change, deviation), -self.ceiling.at(-mean, -change, deviation)

    def points(self, x: Matrix, answers: Answers) -> Vector:
        mean = self._mean(answers)
        if self.recall:
            rows, places = self.recall.find(x)
            mean[rows] = self.recall.means[places]
        change = np.zeros(len(x)) if self.extrapolation is None else self.extrapolation.beyond(x)[0]
        return np.clip(mean + change, *self._bounds(mean, change))

    def predict(self, x: Matrix, answers: Answers) -> Prediction:
        opinion = _opinion(self._mean(answers), self.weights, self.even_share, answers)
        found = self.intervals.around(self.inside(x), opinion)
        mean, std = found.mean.copy(), np.array(found.std)
        if self.recall:
            rows, places = self.recall.find(x)
            mean[rows] = self.recall.means[places]
            std[rows] = np.maximum(np.asarray(self.recall.deviations)[places], SMALLEST_ERROR)
        found = replace(found, mean=mean, std=std, heaps=self.heaps)
        if self.extrapolation is None:
            return (
                replace(found, bounds=(self.floor.value, -self.ceiling.value))
                if self.stops_at_bounds
                else found
            )
        change, growth = self.extrapolation.beyond(x)
        found = found.widened(growth + self.extrapolation.remoteness(x) * std**2)
        bounds = self._bounds(mean, change, np.asarray(found.std))
        return replace(found, mean=np.clip(mean + change, *bounds), bounds=bounds)


def _recall(unseen: UnseenAnswers, mean: Vector, deviations: Vector, widening: float) -> Recall | None:
    training, specimens = unseen.training, unseen.specimens
    if len(mean) == len(specimens):
        return None
    found = recall_numbers(training.x, training.y, mean[specimens], deviations[specimens])
    return replace(found, deviations=widening * np.asarray(found.deviations))


def fit_number_combiner(
    unseen: UnseenAnswers,
    *,
    relevances: Matrix,
    bounds: tuple[Bound, Bound],
    extrapolation: Extrapolation | None,
    tuning_price: float,
    has_forecasts: bool,
) -> NumberCombiner:
    """Weigh the members, and fit all that follows them, by their answers for rows that they had not seen.

    Args:
        unseen: Those rows and answers.
        relevances: For each member, the share of its attention that each input has.
        bounds: The target's floor and ceiling.
        extrapolation: What is to happen beyond the training range, unless the answers include it.
        tuning_price: The share by which new errors should exceed these, if tuning saw these rows.
        has_forecasts: Whether the members include a series' naive forecasts.
    """
    training, first = unseen.training, first_rows(unseen.specimens)
    answers, y = unseen.answers.subset(first), means_by_code(training.y, unseen.specimens)
    weights = stacking_weights(answers.means - y)
    mean, stage = weights @ answers.means, None
    if answers.neighbours is not None:
        rng = training.streams.rng("stage")
        stage, mean = fit_second_stage(answers.neighbours, answers.means[weights > 0], mean, y, rng)
    mean = mean.clip(bounds[0].value, -bounds[1].value)

    rows = training.subset(first)  # a specimen's mean would understate the error of one new measurement
    row_weight, even_share = rows.independent_rows / len(y), 0.0
    if training.folds.ordered:
        row_weight = independent_share(y - mean)
        # Without lags the inputs drift, and a member that lost on a few stretches may be right on the next.
        even_share = 0.0 if has_forecasts else len(weights) / (len(weights) + row_weight * len(y))
    relevance = shares(weights @ relevances)
    intervals, deviations = fit_intervals(
        rows, _opinion(mean, weights, even_share, answers), relevance, row_weight
    )
    late_price = _LATE_PARAMETERS / (row_weight * len(y))
    widening = 1 + tuning_price + (min(late_price, 0.5) if training.folds.ordered else late_price)

    recall = _recall(unseen, mean, deviations, widening) if rows.independent_rows == len(y) else None
    intervals = replace(intervals, factor=widening * intervals.factor)
    extrapolation = extrapolation and replace(extrapolation, relevance=relevance)
    heaps = None if has_forecasts else Heaps.of(training.y)  # with lags, the targets here are changes
    return NumberCombiner(weights, intervals, *bounds, even_share, stage, recall, extrapolation, heaps=heaps)
