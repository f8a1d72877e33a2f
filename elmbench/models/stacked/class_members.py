"""The six members of the stacked committee for classes. Each gives a row a score for every class."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.classification import Sites, SoftmaxTuner, solve_softmax
from elmbench.models.gp.kernels.base import StagedKernel
from elmbench.models.gp.kernels.city_block import CityBlockKernel
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.regression import KernelScores, mean_regions, solve_region
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.tuning import ColumnTuner
from elmbench.models.gp.warps import AsinhWarp, soft_clip
from elmbench.models.networks.readout import layer_features
from elmbench.models.stacked.members import Spread
from elmbench.numerics.hidden import HiddenLayer, columns_of
from elmbench.numerics.partitions import Division
from elmbench.numerics.ridge import RidgeProblem
from elmbench.seeds import Streams

_NAMES = ("euclidean, softmax", "city-block, softmax", "round, softmax", "euclidean", "city-block", "tanh")
_HARDLY_TUNED = ("round, softmax", "tanh")  # they have too few parameters to need folds
_PENALTIES = 4.0 ** np.arange(-4, 6)
# The steps of each search's second stage, as a share of the option `iterations`.
_SOFTMAX_STEPS, _ROUND_STEPS, _LEAST_SQUARES_STEPS = 0.8, 0.4, 0.7


@dataclass(frozen=True)
class NetworkScores:
    warp: AsinhWarp
    layer: HiddenLayer
    output_weights: Matrix
    shares: Vector

    def scores(self, x: Matrix) -> Matrix:
        return (
            self.layer.predict(self.output_weights, columns_of(soft_clip(self.warp.apply(x)))).T + self.shares
        )


Tuning = tuple[KernelScores | NetworkScores, Matrix]
"""A member under one tuning, and its scores for each training row with that row or its group left out."""


@dataclass(frozen=True)
class ClassCandidate:
    tunings: list[KernelScores | NetworkScores]
    """A new row gets the mean of their scores."""
    left_out: Matrix


@dataclass(frozen=True)
class ClassMembers:
    """Fits the members to one sample, whose targets are one-hot. The arguments are those of `Members`."""

    sample: Sample
    divisions: list[Division]
    neurons: int
    iterations: int
    tuning_rows: int
    streams: Streams

    @cached_property
    def _euclidean(self) -> EuclideanKernel:
        return EuclideanKernel.coarse(self.sample.x)

    @cached_property
    def _shares(self) -> Vector:
        return self.sample.y.mean(axis=0)

    def _softmax(
        self, coarse: StagedKernel, rows: Indices, rng: np.random.Generator, is_round: bool = False
    ) -> Tuning:
        sites = Sites.first(self.sample.y)
        steps = (_ROUND_STEPS if is_round else _SOFTMAX_STEPS) * self.iterations
        tuned = SoftmaxTuner(self.sample, rows, sites, self.tuning_rows, rng, is_round).tune(
            coarse, math.ceil(steps)
        )
        return solve_softmax(tuned, self.sample, sites)

    def _least_squares(self, coarse: StagedKernel, rows: Indices, rng: np.random.Generator) -> Tuning:
        centred = replace(self.sample, y=self.sample.y - self._shares)
        scores = np.empty_like(self.sample.y)
        tuner = ColumnTuner(centred.subset(rows), self.tuning_rows, rng)
        covariance = tuner.tune(coarse, math.ceil(_LEAST_SQUARES_STEPS * self.iterations))
        points, coefficients = covariance.kernel.place(centred.x), []
        partition = mean_regions(points)
        for region in partition.regions:
            solved = solve_region(covariance, points, centred, centred.y, region)
            scores[region.own_rows] = self.sample.y[region.own_rows] - solved.errors
            coefficients.append(solved.coefficients)
        bias = [self._shares] * len(coefficients)
        return KernelScores(covariance.kernel, centred.x, partition, coefficients, bias), scores

    def _network(self, rows: Indices, rng: np.random.Generator) -> Tuning:
        (x, y), warp, inputs = (self.sample.x, self.sample.y), self._euclidean.warp, self.sample.x.shape[1]
        layer = HiddenLayer(
            rng.standard_normal((self.neurons, inputs + 1)) / np.r_[np.full(inputs, inputs**0.5), 1]
        )
        problem = RidgeProblem(layer_features(layer, soft_clip(warp.apply(x))), list(_PENALTIES))
        errors = problem.left_out_errors(y - self._shares, self.sample.groups)
        best = int(np.sum(errors**2, axis=(1, 2)).argmin())
        weights = problem.solve(y - self._shares, slice(best, best + 1))[0][0]
        return NetworkScores(warp, layer, weights, self._shares), y - errors[best].T

    def _tried(self, name: str) -> ClassCandidate | None:
        kernel = CityBlockKernel.coarse(self.sample.x) if name.startswith("city-block") else self._euclidean
        fit: Callable[..., Tuning] = partial(self._least_squares, kernel) if name != "tanh" else self._network
        if name.endswith("softmax"):
            fit = partial(self._softmax, kernel, is_round=name.startswith("round"))
        everything = np.arange(len(self.sample.y))
        divisions = (
            self.divisions if self.divisions and name not in _HARDLY_TUNED else [(everything, everything)]
        )
        tunings, left_out, rng = [], np.full_like(self.sample.y, np.nan), self.streams.rng(name)
        with suppress(ArithmeticError, ValueError):  # LinAlgError is a ValueError
            for rows, judged in divisions:
                member, scores = fit(rows, rng)
                tunings.append(member)
                left_out[judged] = scores[judged]
        return ClassCandidate(tunings, left_out) if np.isfinite(left_out).all() else None

    def fit(self, progress: Callable[[float], None], spread: Spread) -> dict[str, ClassCandidate]:
        """Fit all the members. One that fails is left out."""
        found = {}
        for done, (name, candidate) in enumerate(
            zip(_NAMES, spread(self._tried, _NAMES), strict=True), start=1
        ):
            progress(done / len(_NAMES))
            if candidate:
                found[name] = candidate
        return found
