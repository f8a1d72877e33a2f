"""A Gaussian process classifier, fitted by a simplified expectation propagation.

Put as an ELM, it is a weighted kernel ELM whose row weights and targets, the *sites*, are estimated again and
again from its own leave-one-out predictions.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import blas, lapack

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.covariance import Covariance, inverse_of_triangle
from elmbench.models.gp.expansion import Expansion
from elmbench.models.gp.kernels.base import Features, Kernel, Prior, StagedKernel
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.partition import partition_points
from elmbench.models.gp.regression import VARIANCE_REGIONS, mean_regions, solve_region
from elmbench.models.gp.sample import Sample
from elmbench.numerics.probabilities import softmax

_BIAS = 4.0  # the prior variance of a class's constant score
_FIRST_PRECISION, _DAMPING = 0.15, 0.7
_ROUGH_SWEEPS, _FULL_SWEEPS = 3, 2
_REGION_ROWS, _RATE = 350, 0.35
_VARIANCES_PRIOR = Prior.of((1, -1.5, 2.0, 1.0), (1, 2.5, 1.5, 1.0))  # of ln group effect and ln amplitude


def shared_curvature(p: Matrix) -> Vector:
    """Let tr H² / tr H stand for a row's Hessian H = diag(p) − ppᵀ. The mean one fails with many classes."""
    squares, cubes = np.sum(p**2, axis=1), np.sum(p**3, axis=1)
    return np.maximum((squares - 2 * cubes + squares**2) / (1 - squares + 1e-12), 1e-4)


@dataclass
class Sites:
    """Each row's stand-in for its label: a weight, and a target for each class times that weight."""

    labels: Matrix
    """Each row has the share of its observations that are of each class."""
    precisions: Vector
    weighted_targets: Matrix

    @classmethod
    def first(cls, labels: Matrix) -> "Sites":
        shares = labels.mean(axis=0) + 0.001
        targets = np.log(shares) - np.log(shares).mean() + 3 * (labels - shares)
        return cls(labels, np.full(len(labels), _FIRST_PRECISION), _FIRST_PRECISION * targets)

    def as_sample(self, sample: Sample, amplitude: float) -> Sample:
        """Return the regression problem that the sites stand for. Its noise is 1 times the amplitude."""
        return replace(
            sample, y=self.weighted_targets / self.precisions[:, None], weights=amplitude * self.precisions
        )

    def update(self, rows: Indices, scores: Matrix, variances: Vector) -> Matrix:
        """Move these rows' sites, given their left-out `scores` and the `variances` of their targets.

        Returns how much each class is in doubt at each row, which the evidence's gradient needs.
        """
        variances = np.maximum(variances - 1 / self.precisions[rows], 1e-9)
        spread = np.sqrt(1 + math.pi / 4 * variances)[:, None]
        p = softmax(scores / spread)
        curvature = shared_curvature(p)
        bend = curvature / spread[:, 0] ** 2
        precisions = bend / np.maximum(1 - variances * bend, 0.3)
        targets = scores + (self.labels[rows] - p) / spread / bend[:, None]
        self.precisions[rows] += _DAMPING * (precisions - self.precisions[rows])
        self.weighted_targets[rows] += _DAMPING * (
            precisions[:, None] * targets - self.weighted_targets[rows]
        )
        return np.sqrt(p * (1 - p) / curvature[:, None])


def _prior(kernel: Kernel, inputs: int) -> Prior:
    """Return a narrower prior than numbers get, since a label tells less than a number does."""
    if not isinstance(kernel, EuclideanKernel):
        slopes = len(kernel.parameters) - inputs
        return Prior.of((inputs, -np.log(inputs) - 1, 0.7, 1.0), (slopes, 0.0, 0.7, 0.7))
    mixing = 0.2 / np.sqrt(max(len(kernel.mixed), 1))
    return Prior.of(
        (inputs, -0.5 * np.log(inputs) - 0.5, 0.5, 1.0),
        (inputs, 0.5, 0.3, 0.3),
        (len(kernel.mixed) ** 2, 0.0, mixing, mixing),
        (1, -1.5, 2.0, 1.0),
        (1, -0.5, 1.0, 0.5),
    )


@dataclass(frozen=True)
class SoftmaxKernel:
    kernel: Kernel
    log_variances: Vector
    """The logarithms of the group effect, which is in units of the amplitude, and of the amplitude."""

    @property
    def amplitude(self) -> float:
        return math.exp(self.log_variances[1])

    @property
    def covariance(self) -> Covariance:
        return Covariance(self.kernel, math.exp(self.log_variances[0]), 1.0, _BIAS / self.amplitude)

    def gradient(self, sample: Sample, sites: Sites, regions: list[Indices], features: Features) -> Vector:
        """Sweep each region once, and return the negative log evidence's gradient with the sites held."""
        kernel, amplitude, covariance = self.kernel, self.amplitude, self.covariance
        problem = sites.as_sample(sample, amplitude)
        ends = np.cumsum([len(rows) for rows in regions])
        by_points, by_profiles, by_variances = [], [], np.zeros(2)
        for rows, points in zip(regions, np.split(kernel.points(features), ends[:-1]), strict=True):
            own, (values, gram_gradient) = problem.subset(rows), kernel.gram(points)
            factor = covariance.factor(values.copy(), own)
            precision = lapack.dlauum(inverse_of_triangle(factor), lower=1, overwrite_c=True)[0]
            coefficients = blas.dsymm(1.0, precision, own.y, lower=1)
            diagonal = precision.diagonal()
            doubts = sites.update(rows, own.y - coefficients / diagonal[:, None], amplitude / diagonal)
            by_value = np.triu(precision.T * (doubts @ doubts.T) - coefficients @ coefficients.T / amplitude)
            half_trace = by_value.trace() / 2
            by_variances[1] += np.vdot(by_value, values) - half_trace
            if own.groups is not None:
                by_variances += covariance.group_effect * (
                    by_value[own.groups[:, None] == own.groups].sum() - half_trace
                )
            by_point, by_profile = gram_gradient(by_value)
            by_points.append(by_point)
            by_profiles.append(by_profile)
        return np.r_[
            kernel.points_gradient(features, np.concatenate(by_points)),
            np.sum(by_profiles, axis=0),
            by_variances,
        ]


@dataclass(frozen=True)
class SoftmaxTuner:
    """Tunes a kernel by Adam, since the objective moves with the sites.

    Args:
        sample: All the rows, with a column of targets for each class.
        rows: Those to tune on.
        sites: The sites of all the rows, which are updated in place.
        most_rows: Regions are drawn at random until they hold this many rows.
        rng: The source of that draw.
        is_round: Whether all inputs keep one scale, and half of their warp.
    """

    sample: Sample
    rows: Indices
    sites: Sites
    most_rows: int
    rng: np.random.Generator
    is_round: bool = False

    def _with_prior(self, model: SoftmaxKernel, gradient: Vector) -> tuple[Vector, Vector]:
        """Add the prior's gradient. Also return the unit in which each parameter moves."""
        inputs = self.sample.x.shape[1]
        mean, deviation, units = np.c_[np.array(_prior(model.kernel, inputs)), np.array(_VARIANCES_PRIOR)]
        offsets = np.r_[model.kernel.parameters, model.log_variances] - mean
        total = gradient + offsets / deviation**2
        if self.is_round:
            total[:inputs], units[inputs : 2 * inputs] = gradient[:inputs].sum() + offsets[0], 0.0
        elif isinstance(model.kernel, EuclideanKernel):  # the scales share a part, whose variance is 1
            total[:inputs] -= 4 * offsets[:inputs].sum() / (inputs + 0.25)
        return total, units

    def _descend(self, model: SoftmaxKernel, rates: Vector) -> SoftmaxKernel:
        x = self.sample.x
        found = partition_points(model.kernel.place(x[self.rows]), min(_REGION_ROWS, self.most_rows)).regions
        chosen = self.rng.permutation(len(found))[: self.most_rows // min(region.own for region in found)]
        regions = [self.rows[found[at].rows] for at in chosen]
        features = model.kernel.features(x[np.concatenate(regions)])
        model.gradient(self.sample, self.sites, regions, features)  # a sweep for the sites to catch up
        first = second = np.zeros(1)
        for step, rate in enumerate(rates, start=1):
            gradient, units = self._with_prior(
                model, model.gradient(self.sample, self.sites, regions, features)
            )
            first, second = 0.6 * first + 0.4 * units * gradient, 0.9 * second + 0.1 * (units * gradient) ** 2
            move = rate * units * first / (1 - 0.6**step) / (np.sqrt(second / (1 - 0.9**step)) + 0.3)
            kernel = replace(model.kernel, parameters=model.kernel.parameters - move[:-2])
            model = SoftmaxKernel(kernel, model.log_variances - move[-2:])
        return model

    def tune(self, coarse: StagedKernel, steps: int) -> SoftmaxKernel:
        """Take half as many steps on the coarse kernel, and then `steps` on the refined one."""
        model = self._descend(
            SoftmaxKernel(coarse, _VARIANCES_PRIOR.mean), np.full(max(steps // 2, 1), _RATE)
        )
        if not self.is_round:
            model = replace(
                model,
                kernel=replace(coarse, parameters=model.kernel.parameters).refined(
                    self.sample.x, restart=False
                ),
            )
        return self._descend(model, _RATE * np.minimum(1, 2 * (1 - np.arange(steps) / steps)))


def solve_softmax(model: SoftmaxKernel, sample: Sample, sites: Sites) -> tuple[Expansion, Matrix]:
    """Return the fit, and its scores for each row or group left out.

    The sites settle in sweeps over small regions, which are cheap, and then over those of the fit.
    """
    covariance, points = model.covariance, model.kernel.place(sample.x)
    partition, scores = mean_regions(points), np.empty_like(sample.y)
    sweeps = [partition_points(points, *VARIANCE_REGIONS)] * _ROUGH_SWEEPS + [partition] * _FULL_SWEEPS
    for sweep, swept in enumerate(sweeps, start=1):
        problem = sites.as_sample(sample, model.amplitude)
        coefficients = []
        is_last = sweep == len(sweeps)
        for region in swept.regions:
            solved = solve_region(covariance, points, problem, problem.y, region, by_group=is_last)
            rows = region.own_rows
            scores[rows] = problem.y[rows] - solved.errors
            coefficients.append(solved.coefficients)
            if not is_last:
                sites.update(rows, scores[rows], model.amplitude * solved.variances)
    bias = [covariance.bias * own.sum(axis=0) for own in coefficients]
    return Expansion(model.kernel, sample.x, partition, coefficients, bias), scores
