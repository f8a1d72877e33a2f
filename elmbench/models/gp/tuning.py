"""Tuning a kernel by the evidence, summed over small regions of neighbouring rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import LinAlgError, blas, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from elmbench.arrays import Indices, Vector
from elmbench.models.gp.covariance import Covariance, inverse_of_triangle
from elmbench.models.gp.kernels.base import Features, Kernel, Prior, StagedKernel
from elmbench.models.gp.partition import partition_points
from elmbench.models.gp.sample import Sample

NOISE_FLOOR = 1e-10  # of the amplitude: far above what rounding takes from the smallest eigenvalue
_VARIANCES_PRIOR = Prior.of((1, -2.0, 3.0, 1.0), (1, -2.5, 4.0, 1.0))
_BOUNDS = (-25.0, 8.0)
_COARSE_REGION, _FINE_REGION = 250, 500
_NEIGHBOURS_APART = 0.5  # in a kernel for fine detail
_CLASS_REGION, _CLASS_NOISE_FLOOR = 350, 1e-3


def covariance_at(kernel: Kernel, parameters: Vector, floor: float = NOISE_FLOOR) -> Covariance:
    """Return the covariance whose parameters are [the kernel's | ln group effect | ln noise]."""
    group_effect, noise = np.exp(parameters[-2:]).tolist()
    return Covariance(replace(kernel, parameters=parameters[:-2]), group_effect, noise + floor)


@dataclass(frozen=True)
class LocalEvidence:
    """The evidence as if regions were independent. Rows inform the kernel mostly through their neighbours."""

    kernel: Kernel
    features: Features
    regions: list[Sample]
    """The regions follow one another as the features' rows do."""
    noise_floor: float = NOISE_FLOOR
    weight: float = 1.0
    """How many targets' worth of evidence the targets' columns hold."""

    @classmethod
    def of(cls, kernel: Kernel, sample: Sample, regions: list[Indices]) -> "LocalEvidence":
        return cls(kernel, kernel.features(sample.x[np.concatenate(regions)]), [*map(sample.subset, regions)])

    def loss_and_gradient(self, parameters: Vector) -> tuple[float, Vector]:
        """Return the negative log evidence and its gradient at the best amplitude, a closed form."""
        covariance = covariance_at(self.kernel, parameters, self.noise_floor)
        kernel, ends = covariance.kernel, np.cumsum([len(region.y) for region in self.regions])
        solved, half_log_determinant, misfit = [], 0.0, 0.0
        for region, points in zip(
            self.regions, np.split(kernel.points(self.features), ends[:-1]), strict=True
        ):
            values, gram_gradient = kernel.gram(points)
            factor = covariance.factor(values.copy(), region)
            half_log_determinant += np.log(factor.diagonal()).sum()
            precision = lapack.dlauum(inverse_of_triangle(factor), lower=1, overwrite_c=True)[0]
            if region.y.ndim == 1:
                coefficients = blas.dsymv(1.0, precision, region.y, lower=1)
            else:
                coefficients = blas.dsymm(1.0, precision, region.y, lower=1)
            misfit += np.vdot(coefficients, region.y)
            solved.append((region, gram_gradient, precision, coefficients))
        amplitude = max(misfit / ends[-1], 1e-100)

        by_points, by_profiles, by_group_effect, by_noise = [], [], 0.0, 0.0
        for region, gram_gradient, precision, coefficients in solved:
            # P − ααᵀ / amplitude: the gradient in a pair's value, and twice that in a diagonal one.
            if coefficients.ndim == 1:
                by_value = blas.dsyr(-1 / amplitude, coefficients, a=precision, lower=1, overwrite_a=True).T
            else:
                by_value = blas.dsyrk(
                    -1 / amplitude, coefficients, 1.0, precision, lower=1, overwrite_c=True
                ).T
            by_noise += np.sum(by_value.diagonal() / region.weights) / 2
            if region.groups is not None:
                by_group_effect += (
                    by_value[region.groups[:, None] == region.groups].sum() - by_value.trace() / 2
                )
            by_point, by_profile = gram_gradient(by_value)
            by_points.append(by_point)
            by_profiles.append(by_profile)
        gradient = np.r_[
            kernel.points_gradient(self.features, np.concatenate(by_points)),
            np.sum(by_profiles, axis=0),
            np.exp(parameters[-2:]) * [by_group_effect, by_noise],
        ]
        return self.weight * (half_log_determinant + ends[-1] / 2 * np.log(amplitude)), self.weight * gradient

    def maximise(self, variances: Vector, steps: int) -> Vector:
        """Maximise evidence times prior by L-BFGS, starting from the kernel's parameters and `variances`."""
        own, rest = self.kernel.prior(), _VARIANCES_PRIOR
        mean, deviation = np.r_[own.mean, rest.mean], np.r_[own.deviation, rest.deviation]
        step = np.r_[own.step, rest.step]

        def objective(point: Vector) -> tuple[float, Vector]:
            parameters = point * step
            bounded, offsets = parameters.clip(*_BOUNDS), (parameters - mean) / deviation
            try:
                loss, gradient = self.loss_and_gradient(bounded)
            except LinAlgError:  # a trial step went too far, and the line search will come back
                return 1e10, np.zeros_like(point)
            gradient[bounded != parameters] = 0.0
            return loss + offsets @ offsets / 2, (gradient + offsets / deviation) * step

        start = np.r_[self.kernel.parameters, variances] / step
        options = {"maxiter": steps, "maxfun": steps + 3, "ftol": 1e-9, "maxcor": 20}
        found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
        return (found * step).clip(*_BOUNDS)


@dataclass(frozen=True)
class Tuner:
    """Tunes kernels to one sample.

    Args:
        sample: The rows to tune on.
        most_rows: Regions are drawn at random until they hold this many rows.
        rng: The source of that draw.
    """

    sample: Sample
    most_rows: int
    rng: np.random.Generator

    def _evidence(self, kernel: Kernel, regions: list[Indices]) -> LocalEvidence:
        return LocalEvidence.of(kernel, self.sample, regions)

    def _search(self, kernel: Kernel, variances: Vector, region_rows: int, steps: int) -> Vector:
        regions = partition_points(kernel.place(self.sample.x), min(region_rows, self.most_rows)).regions
        chosen = self.rng.permutation(len(regions))[: self.most_rows // min(region.own for region in regions)]
        return self._evidence(kernel, [regions[i].rows for i in chosen]).maximise(variances, steps)

    def _or_fine_detail(self, coarse: StagedKernel, found: Vector) -> Vector:
        """Return scales at which only neighbours are alike, if they have more evidence than those `found`.

        A search that starts smooth takes a quick wave for noise, and no gradient leads from there to it.
        """
        points = coarse.place(self.sample.x)
        rows = partition_points(points, _COARSE_REGION).regions[0].rows
        apart = cdist(points[rows], points[rows])
        nearest = np.median(np.where(apart > 0, apart, np.inf).min(axis=1))
        if not nearest < _NEIGHBOURS_APART:
            return found
        fine = np.r_[coarse.parameters, _VARIANCES_PRIOR.mean]
        fine[: self.sample.x.shape[1]] += min(np.log(_NEIGHBOURS_APART / nearest), _BOUNDS[1])
        loss = self._evidence(coarse, [rows]).loss_and_gradient
        try:
            return fine if loss(fine)[0] < loss(found)[0] else found
        except LinAlgError:  # those found leave no noise at all
            return found

    def tune(self, coarse: StagedKernel, steps: int) -> Covariance:
        """Tune a coarse kernel on small regions, then the refined one on larger regions of its space."""
        found = self._search(coarse, _VARIANCES_PRIOR.mean, _COARSE_REGION, max(steps // 2, 1))
        found = self._or_fine_detail(coarse, found)
        kernel = replace(coarse, parameters=found[:-2]).refined(self.sample.x)
        variances = found[-2:] + np.array([0.0, coarse.noise_restart])
        return covariance_at(kernel, self._search(kernel, variances, _FINE_REGION, steps))

    def retune(self, start: Covariance, steps: int) -> Covariance:
        """Go on from a covariance that is near the best already."""
        variances = np.log([start.group_effect, start.noise])
        return covariance_at(start.kernel, self._search(start.kernel, variances, _FINE_REGION, steps))


class ColumnTuner(Tuner):
    """Tunes a kernel to targets that have a column for each class."""

    def _evidence(self, kernel: Kernel, regions: list[Indices]) -> LocalEvidence:
        weight = min(self.sample.y.shape[1] - 1, 2)
        return replace(super()._evidence(kernel, regions), noise_floor=_CLASS_NOISE_FLOOR, weight=weight)

    def tune(self, coarse: StagedKernel, steps: int) -> Covariance:
        found = self._search(
            coarse, np.array([_VARIANCES_PRIOR.mean[0], -1.0]), _CLASS_REGION, steps // 2 + 1
        )
        kernel = replace(coarse, parameters=found[:-2]).refined(self.sample.x)
        return covariance_at(
            kernel, self._search(kernel, found[-2:], _CLASS_REGION, steps), _CLASS_NOISE_FLOOR
        )
