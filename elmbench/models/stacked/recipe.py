"""Fitting the stacked committee: tidy the rows, fit the members, weigh them, and fit the intervals."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import numpy as np

from elmbench.models.base import Fitted, HeldOut, Training
from elmbench.models.gp.regression import GaussianProcess
from elmbench.models.gp.sample import Sample, first_rows, row_codes
from elmbench.models.stacked import second_stage
from elmbench.models.stacked.extrapolation import Bound, Extrapolation
from elmbench.models.stacked.fitted import Stack
from elmbench.models.stacked.forward import ForwardRecipe, forward_divisions
from elmbench.models.stacked.intervals import calibrate
from elmbench.models.stacked.member import Average, Candidate, constant, shares
from elmbench.models.stacked.members import Members, tuning_folds
from elmbench.models.stacked.outliers import wild_rows
from elmbench.models.stacked.repeats import fit_repeats
from elmbench.models.stacked.stacking import mixture, stacking_weights
from elmbench.models.stacked.tidy import TidyRows, varying_inputs
from elmbench.models.standardised import fit_standardised
from elmbench.numerics.partitions import Division
from elmbench.numerics.scaling import Scaler
from elmbench.seeds import Streams

FEWEST_ROWS = 3  # with fewer, the only member is their mean
_LATE_PARAMETERS = 4  # about as many weights and scales are fitted to the left-out errors themselves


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
        if training.forecasts:  # a series' leap may be a new level, and stays among the lags in any case
            is_wild[:] = False
        kept = np.flatnonzero(~is_wild)
        found = fit_standardised(partial(self._fit, training.subset(kept)), training.subset(kept))
        stack = cast(Stack, found.fitted)
        judged = stack.judged and HeldOut(kept[stack.judged.rows], stack.judged.prediction)
        return replace(
            found, fitted=replace(stack, wild_rows=tuple(np.flatnonzero(is_wild).tolist()), judged=judged)
        )

    def _fit_forwards(self, unscaled: Training, training: Training, divisions: list[Division]) -> Stack:
        inputs, target, lines = Scaler.standard(unscaled.x), Scaler.standard(unscaled.y), {}
        for name, column in training.forecasts.items():  # standardising has put each in units of its own
            weights = np.eye(training.x.shape[1])[column] * inputs.unit[column] / target.unit
            lines[name] = weights, float((inputs.origin[column] - target.origin) / target.unit)

        def members(sample: Sample, tunings: dict[str, Any]) -> Members:
            streams = training.streams.child("stacked")
            return Members(sample, [], self.neurons, self.iterations, self.tuning_rows, streams, tunings)

        return ForwardRecipe(members, lines).fit(training, divisions)

    def _fit(self, unscaled: Training, training: Training) -> Stack:
        if training.ordered and (divisions := forward_divisions(training)):
            return self._fit_forwards(unscaled, training, divisions)
        tidy = TidyRows.of(training, varying_inputs(training.x))
        streams = training.streams.child("stacked")
        sample, candidates, optimism = tidy.sample, {}, 1.0
        rows, inputs = sample.x.shape
        if rows >= FEWEST_ROWS and np.ptp(sample.y) > 1e-12 and np.ptp(sample.x, axis=0).any():
            divisions = tuning_folds(sample, streams.rng("folds"))
            members = Members(sample, divisions, self.neurons, self.iterations, self.tuning_rows, streams)
            candidates = members.fit(training.progress, training.map)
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
    (mean, variance, disagreement) = mixture(weights, means, variances)
    relevance = shares(weights @ relevances)
    by_name = dict(zip(candidates, weights.tolist(), strict=True))

    stage = None
    if rows > second_stage.FEWEST_ROWS and sample.groups is None and "euclidean" in candidates:
        space = cast(GaussianProcess, cast(Average, candidates["euclidean"].member).members[0])
        stage, mean = second_stage.fit_second_stage(space, means[weights > 0], mean, streams.rng("stage"))

    skewed = np.mean((sample.y - sample.y.mean()) ** 3) / (sample.y.std() ** 3 or 1.0)
    floor = Bound.of(tidy.observed, zero, skewed > 1)
    ceiling = Bound.of(-tidy.observed, -zero, skewed < -1)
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
    optimism += _LATE_PARAMETERS / sample.independent_rows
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
        widening=found.widening * optimism,
        skew=found.skew,
        second_stage=stage,
        extrapolation=Extrapolation.of(sample.x, trend, relevance),
        floor=floor,
        ceiling=ceiling,
        judged=HeldOut(tidy.sources[first_rows(tidy.places)], found.left_out),
    )
