"""This project's own model: adapt the hidden layer, as ANHNA does, but by the evidence."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model
from elmbench.models.folds import at_most, judging_folds
from elmbench.models.memory import FLOAT, Need
from elmbench.models.networks.bayesian_network import BayesianNetwork, fit_weighted
from elmbench.models.options import Count, Neurons, RowLimit
from elmbench.models.out_of_fold import calibrator_of, out_of_fold
from elmbench.models.standardised import fit_standardised
from elmbench.models.training import Training
from elmbench.numerics.activations import activate
from elmbench.numerics.calibrator import Calibrator
from elmbench.numerics.hidden import HiddenLayer, columns_of, with_ones
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scale_evidence import ScaleEvidence, scaled_layer

HUBER = 1.345  # the usual constant: 95% efficient under Gaussian noise
MAD_TO_STD = 1.4826


def mixture(parts: list[Prediction]) -> tuple[Vector, Vector]:
    means = np.array([part.mean for part in parts])
    stds = np.array([part.std for part in parts])
    return means.mean(axis=0), np.sqrt(np.mean(stds**2, axis=0) + means.var(axis=0))


def huber_weights(residuals: Vector) -> Vector:
    sizes = np.abs(residuals)
    # The floor matters when most targets are equal, and so most residuals next to nothing.
    limit = HUBER * max(MAD_TO_STD * np.median(sizes), 0.5 * sizes.mean())
    return limit / np.maximum(sizes, limit) if limit > 0 else np.ones_like(sizes)


@dataclass(frozen=True)
class CalibratedCommittee(Fitted):
    members: list[BayesianNetwork]
    std_factor: float

    def predict(self, x: Matrix) -> Prediction:
        mean, std = mixture([member.predict(x) for member in self.members])
        # Far from the training rows a tuned network can swing widely, and its variance says so. Where that
        # passes the variance of the standardised target itself, trust the prediction less in proportion.
        own_variance = std**2 - np.mean([member.posterior.noise_variance for member in self.members])
        return Prediction(mean / np.maximum(own_variance, 1.0), self.std_factor * std)

    def learnt(self) -> dict[str, Any]:
        """A row, or a value, for each member."""
        members = [member.posterior.learnt() for member in self.members]
        return {name: np.array([member[name] for member in members]) for name in members[0]}


class TunedCommittee(Model):
    """Bayesian networks whose input scales are tuned by the evidence, averaged, with calibrated intervals."""

    revision = 2

    neurons: Neurons = 500
    """Hidden neurons of a member."""
    members: Count = 5
    """Networks in the committee."""
    iterations: Annotated[int, Field(ge=1, le=10_000)] = 20
    """L-BFGS steps on each member's input scales."""
    tuning_neurons: Neurons = 200
    """The scales are tuned on the first so many neurons."""
    tuning_rows: RowLimit = 5000
    """The scales are tuned on at most this many training rows. The output weights use all."""
    robust: bool = True
    """Refit once with Huber weights on the rows, so that outliers pull less."""

    def warm_up(self) -> None:
        import scipy.optimize  # noqa: F401

        activate(np.zeros((1, 1)))

    def memory(self, rows: int, inputs: int) -> Need:
        tuning = min(rows, self.tuning_rows) * (3 * min(self.neurons, self.tuning_neurons) + 2 * inputs)
        networks = (2 * self.members + 4) * self.neurons * (self.neurons + inputs)
        return Need(
            FLOAT * (rows * inputs + tuning + networks), "Lower `neurons`, `members` or `tuning_rows`."
        )

    def fit(self, training: Training) -> Fitted:
        return fit_standardised(self._fit_for_new_rows, training)

    def _draw_weights(self, training: Training, member: int) -> Matrix:
        """Heavy tails at unit variance: many neurons then lean on one or two inputs, as real effects do."""
        rng = training.streams.rng("tuned member", member)
        draws = rng.standard_normal((self.neurons, 2, training.x.shape[1] + 1))
        weights, gains = draws[:, 0].copy(), np.exp(draws[:, 1] - 1)
        weights[:, :-1] *= gains[:, :-1]
        return weights

    def tuned_layers(self, training: Training) -> list[HiddenLayer]:
        sample, layers = at_most(training, self.tuning_rows), []
        columns = with_ones(sample.x)
        for member in range(self.members):
            weights = self._draw_weights(training, member)
            evidence = ScaleEvidence(weights[: self.tuning_neurons], columns, sample.y)
            layers.append(scaled_layer(weights, evidence.maximise(self.iterations)))
            training.context.progress((member + 1) / (self.members + 1))
        return layers

    def _fit_for_new_rows(self, training: Training) -> CalibratedCommittee:
        """Where rows come in groups or in order, a row left out has neighbours that a new row will lack."""
        found, rule = self._fit(training), training.folds
        needs_refits = training.context.needs_intervals and (rule.groups is not None or rule.ordered)
        if not (divisions := judging_folds(training) if needs_refits else []):
            return found
        unseen = out_of_fold(
            lambda fold: replace(self._fit(fold), std_factor=1.0), training.for_refits(), divisions
        )
        return replace(found, std_factor=calibrator_of(unseen, training).gaussian_factor())

    def _fit(self, training: Training) -> CalibratedCommittee:
        """Fit the members, and calibrate their intervals by the closed form for each row left out."""
        layers, columns, y = self.tuned_layers(training), columns_of(training.x), training.y
        fits = [fit_weighted(layer, columns, y, np.ones(len(y))) for layer in layers]
        mean, std = mixture([fit.left_out for fit in fits])
        if self.robust:
            row_weights = huber_weights(y - mean)
            fits = [fit_weighted(layer, columns, y, row_weights) for layer in layers]
            mean, std = mixture([fit.left_out for fit in fits])
        free_rows = len(y) - float(np.mean([fit.degrees_of_freedom for fit in fits]))
        # Leaving a row out does not undo its part in tuning the scales, so their degrees of freedom count.
        scales = training.x.shape[1]
        optimism = np.sqrt(1 + min(scales / max(free_rows - scales, 1e-9), 1.0))
        factor = Calibrator.of((y - mean) / std).gaussian_factor() * float(optimism)
        return CalibratedCommittee([fit.network for fit in fits], factor)
