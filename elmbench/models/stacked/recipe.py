"""Fitting the stacked committee: tidy the rows, fit the members, weigh them, and fit the intervals."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.models.base import Fitted, Training
from elmbench.models.stacked import second_stage
from elmbench.models.stacked.copies import near_copy_codes, telling_copies, without_copies
from elmbench.models.stacked.extrapolation import Bound, Extrapolation
from elmbench.models.stacked.fitted import Stack
from elmbench.models.stacked.intervals import calibrate
from elmbench.models.stacked.kernel_member import GaussianProcess
from elmbench.models.stacked.member import Average, Candidate, constant, shares
from elmbench.models.stacked.members import Members, tuning_folds
from elmbench.models.stacked.outliers import wild_rows
from elmbench.models.stacked.repeats import fit_repeats
from elmbench.models.stacked.sample import Sample, first_rows, merged, row_codes
from elmbench.models.stacked.stacking import mixture, stacking_weights
from elmbench.models.standardised import Rescaled, fit_standardised
from elmbench.numerics.scaling import Scaler
from elmbench.seeds import Streams

FEWEST_ROWS = 3  # with fewer, the only member is their mean
FEWEST_TO_MERGE = 10  # distinct inputs: with fewer, leaving one out says little, so replicates stay apart
STRETCHES = 20  # of rows in time order, each left out as a group
_LATE_PARAMETERS = 4  # about as many weights and scales are fitted to the left-out errors themselves


def groups_to_leave_out(training: Training) -> Indices | None:
    """None where groups would change nothing, or where there is only one."""
    rows, groups = len(training.y), training.groups
    if groups is not None and row_codes(groups, training.x, training.y).max() == row_codes(groups).max():
        groups = None  # each holds only copies of one row
    if groups is None and training.ordered:
        groups = np.arange(rows) * STRETCHES // rows
    return None if groups is None or np.ptp(groups) == 0 else row_codes(groups)


@dataclass(frozen=True)
class TidyRows:
    """The training rows as the members get them."""

    sample: Sample
    observed: Vector
    """The targets that went into the sample, without copies."""
    places: Indices
    """The row of the sample that each of those went into."""
    used: np.ndarray
    """Whether each input is in the sample."""
    copies: int
    """What `telling_copies` counts."""

    @classmethod
    def of(cls, training: Training) -> "TidyRows":
        used = np.ptp(training.x, axis=0) > 0
        used[0] |= not used.any()
        x, y, groups = training.x[:, used], training.y, groups_to_leave_out(training)
        rows = Sample(x, y, np.ones(len(y)), groups).subset(without_copies(x, y))
        places = row_codes(rows.x, rows.groups)
        if places.max() + 1 < FEWEST_TO_MERGE:
            return cls(rows, rows.y, np.arange(len(rows.y)), used, 0)
        distinct = merged(rows, places)
        kept = np.isin(places, first_rows(near_copy_codes(distinct.x, distinct.y)))
        rows, places = rows.subset(np.flatnonzero(kept)), row_codes(places[kept])
        return cls(merged(rows, places), rows.y, places, used, telling_copies(x, y))


@dataclass(frozen=True)
class Recipe:
    neurons: int
    iterations: int
    tuning_rows: int

    def fit(self, training: Training) -> Fitted:
        """Set wild targets aside before the rest are standardised, since they would decide the scale."""
        x, y = (Scaler.standard(values).apply(values) for values in (training.x, training.y))
        whole = row_codes(x, y)
        first = first_rows(whole)
        is_wild = np.isin(whole, wild_rows(x[first], y[first], training.streams.rng("stacked", "wild")))
        found: Rescaled = fit_standardised(self._fit, training.subset(np.flatnonzero(~is_wild)))
        stack = replace(cast(Stack, found.fitted), wild_rows=tuple(np.flatnonzero(is_wild).tolist()))
        return replace(found, fitted=stack)

    def _fit(self, training: Training) -> Stack:
        tidy, streams = TidyRows.of(training), training.streams.child("stacked")
        sample, candidates, optimism = tidy.sample, {}, 1.0
        rows, inputs = sample.x.shape
        if rows >= FEWEST_ROWS and np.ptp(sample.y) > 1e-12 and np.ptp(sample.x, axis=0).any():
            divisions = tuning_folds(sample, streams.rng("folds"))
            members = Members(sample, divisions, self.neurons, self.iterations, self.tuning_rows, streams)
            candidates = members.fit(training.progress)
            if not divisions:  # the tuning saw the left-out rows: Akaike's price for two parameters an input
                optimism += 2 * inputs / rows
        return stack(candidates or {"mean": constant(sample)}, tidy, optimism, training.zero, streams)


def stack(
    candidates: dict[str, Candidate], tidy: TidyRows, optimism: float, zero: float, streams: Streams
) -> Stack:
    """Weigh the members, and fit what follows them to their left-out predictions.

    Args:
        candidates: The members, by name.
        tidy: The rows that they were fitted to.
        optimism: The factor by which the members' new errors should exceed their left-out ones.
        zero: The standardised value of a target of 0.
        streams: The source of random numbers.
    """
    sample, rows = tidy.sample, len(tidy.sample.y)
    means, variances, relevances = (
        np.array([getattr(candidate, part) for candidate in candidates.values()])
        for part in ("means", "variances", "relevance")
    )
    weights = stacking_weights(means - sample.y)
    (mean, variance, disagreement), relevance = (
        mixture(weights, means, variances),
        shares(weights @ relevances),
    )
    by_name = dict(zip(candidates, weights.tolist(), strict=True))

    stage = None
    if rows > second_stage.FEWEST_ROWS and sample.groups is None and "euclidean" in candidates:
        space = cast(GaussianProcess, cast(Average, candidates["euclidean"].member).members[0])
        stage, mean = second_stage.fit_second_stage(space, means[weights > 0], mean, streams.rng("stage"))

    skewed = np.mean((sample.y - sample.y.mean()) ** 3) / (sample.y.std() ** 3 or 1.0)
    floor, ceiling = Bound.of(tidy.observed, zero, skewed > 1), Bound.of(-tidy.observed, -zero, skewed < -1)
    mean = mean.clip(floor.value, -ceiling.value)
    # One observation of each merged row: a mean of several would understate a new row's error.
    y, row_weight = tidy.observed[first_rows(tidy.places)], sample.independent_rows / rows
    found = calibrate(sample.x, (mean, variance, disagreement), y, relevance, row_weight, streams)
    repeats = None
    if sample.groups is None and (tidy.copies or rows < len(tidy.observed)):
        repeats = fit_repeats(
            sample, tidy.places, tidy.observed, mean, np.asarray(found.left_out.std), tidy.copies
        )
        repeats = replace(repeats, deviations=repeats.deviations / found.widening)

    trend = candidates.get("euclidean", next(iter(candidates.values()))).member
    by_input = np.zeros(len(tidy.used))
    by_input[tidy.used] = relevance
    return Stack(
        columns=np.flatnonzero(tidy.used),
        members={name: candidate.member for name, candidate in candidates.items() if by_name[name] > 0},
        weights=by_name,
        relevance=by_input,
        noise=found.noise,
        scale_to_deviation=found.scale_to_deviation,
        repeats=repeats,
        shape=found.shape,
        widening=found.widening * (optimism + _LATE_PARAMETERS / sample.independent_rows),
        skew=found.skew,
        second_stage=stage,
        extrapolation=Extrapolation.of(sample.x, trend, relevance),
        floor=floor,
        ceiling=ceiling,
    )
