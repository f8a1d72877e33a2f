"""A ridge whose features come in blocks. The evidence sets the prior variance of each block's weights."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import LinAlgError, get_blas_funcs, get_lapack_funcs
from scipy.special import logsumexp

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.classification import shared_curvature
from elmbench.numerics.hidden import spans
from elmbench.numerics.partitions import rows_by_group
from elmbench.numerics.probabilities import softmax

# The log variance that each kind of block starts from. Its features have a variance of 1 together.
_STARTS = {
    **{"line": -3.5, "raw": -4.5, "curve": -5.0, "steps": -5.5, "heaps": -6.5, "level": -4.0},
    **{"pair": -5.0, "kernel": -2.0},
}
_SPREAD = 1.5  # the prior deviation of a block's log variance around the mean of its kind
_BIAS_PENALTY, _FIRST_NOISE = 0.01, 0.3
_LEAST_NOISE = 1e-6  # with less, rounding would make a fit through every row seem to predict those left out
_ROUNDING = 1e-9
_CHUNK = 4096  # rows


class BlockRidge:
    """It fits numbers by squared error, or classes by log loss with one curvature for each row.

    Blocks can be added between fits, and each fit goes on from the last.
    """

    def __init__(self, targets: Matrix) -> None:
        """`targets` is a vector of numbers, or has a column of shares for each class."""
        self.has_classes, self.targets = targets.ndim == 2, targets.reshape(len(targets), -1)
        # Labels are too coarse for rounding to matter, and single precision is twice as fast.
        self.features = np.ones((len(targets), 1), np.float32 if self.has_classes else np.float64)
        self.kinds, self.log_variances, self.noise = list[str](), np.zeros(0), _FIRST_NOISE
        self._centres, self._units = list[Vector](), list[float]()
        means = self.targets.mean(axis=0, keepdims=True)
        self.weights = np.log(means + 1e-3) - np.log(means + 1e-3).mean() if self.has_classes else means
        self.scores = self.features @ self.weights

    def add(self, blocks: Iterable[tuple[str, Matrix]]) -> None:
        parts = [self.features]
        for kind, features in blocks:
            centre = features.mean(axis=0)
            # Centring a constant leaves its rounding, which must not be scaled up.
            centred = (features - centre) * (np.ptp(features, axis=0).max() > _ROUNDING)
            self.kinds.append(kind)
            self._centres.append(centre)
            self._units.append(np.sqrt(np.sum(centred**2) / len(centred)) or 1.0)
            parts.append((centred / self._units[-1]).astype(self.features.dtype))
        self.features = np.hstack(parts)
        self.log_variances = np.r_[
            self.log_variances, [_STARTS[k] for k in self.kinds[len(self.log_variances) :]]
        ]
        self.weights = np.pad(self.weights, ((0, self.features.shape[1] - len(self.weights)), (0, 0)))
        self._blocks = np.repeat(np.arange(len(self.kinds)), [len(centre) for centre in self._centres])

    @property
    def curvatures(self) -> Vector:
        if self.has_classes:
            return shared_curvature(softmax(self.scores))
        return np.full(len(self.scores), 1 / self.noise)

    @property
    def residuals(self) -> Matrix:
        """The slope of each row's log-likelihood in its scores."""
        if self.has_classes:
            return self.targets - softmax(self.scores)
        return (self.targets - self.scores) / self.noise

    @property
    def _penalties(self) -> Vector:
        return np.r_[_BIAS_PENALTY, np.exp(-self.log_variances)[self._blocks]]

    def _loss(self, weights: Matrix, scores: Matrix) -> float:
        misfit = logsumexp(scores, axis=1).sum() - np.vdot(scores, self.targets)
        return float(misfit + self._penalties @ np.sum(weights**2, axis=1) / 2)

    def _gram(self, row_weights: Vector) -> Matrix:
        syrk, roots = (
            get_blas_funcs("syrk", [self.features]),
            np.sqrt(row_weights).astype(self.features.dtype),
        )
        parts = ((self.features[rows] * roots[rows, None]).T for rows in spans(len(roots), _CHUNK))
        return sum((syrk(1.0, part, lower=1) for part in parts), np.zeros(1, self.features.dtype))

    def _factorise(self, gram: Matrix) -> None:
        """Set `_root`, the inverse of the Hessian's Cholesky factor. A jitter makes up for rounding."""
        potrf, trtri = get_lapack_funcs(("potrf", "trtri"), [gram])
        for jitter in np.finfo(gram.dtype).eps * np.array([20, 1000, 50_000]):
            hessian = gram.copy(order="F")
            hessian.flat[:: len(gram) + 1] += self._penalties + jitter * gram.diagonal()
            factor, failed = potrf(hessian, lower=1, clean=1, overwrite_a=1)
            if not failed:
                self._root = trtri(factor, lower=1, overwrite_c=1)[0]
                return
        raise LinAlgError("the readout's Hessian is not positive definite")

    def _newton_step(self) -> None:
        kind = self.features.dtype
        slope = self.features.T @ self.residuals.astype(kind) - self._penalties[:, None] * self.weights
        step = self._root.T @ (self._root @ slope.astype(kind))
        moved, share = self.features @ step, 1.0
        if self.has_classes:
            before = self._loss(self.weights, self.scores)
            while (
                share > 0.1 and self._loss(self.weights + share * step, self.scores + share * moved) > before
            ):
                share /= 2
        self.weights, self.scores = self.weights + share * step, self.scores + share * moved

    def _move_variances(self) -> None:
        """Take a Newton step on each block's log variance, towards the greatest evidence times prior."""
        determined = np.maximum(1 - self._penalties * np.einsum("ij,ij->j", self._root, self._root), 0)
        used = max(self.targets.shape[1] - 1, 1) * np.bincount(self._blocks, determined[1:])
        sizes = np.bincount(self._blocks, (self._penalties * np.sum(self.weights**2, axis=1))[1:])
        kinds, which = np.unique(self.kinds, return_inverse=True)
        usual = (np.bincount(which, self.log_variances) + [_STARTS[k] for k in kinds]) / (
            np.bincount(which) + 1
        )
        slopes = (sizes - used) / 2 - (self.log_variances - usual[which]) / _SPREAD**2
        self.log_variances = self.log_variances + slopes / ((sizes + used) / 4 + 1 / _SPREAD**2)
        if not self.has_classes:
            freedom = max(len(self.scores) - determined.sum(), 1)
            self.noise = max(float(np.sum((self.targets - self.scores) ** 2)) / freedom, _LEAST_NOISE)

    def fit(self, tunings: Iterable[int]) -> None:
        """Make a round for each of `tunings`, which says how often the variances move in that round.

        For classes the Gram matrix is the costly part, so a round's steps share the one of its start.
        """
        plain = None if self.has_classes else self._gram(np.ones(len(self.scores)))
        for moves in tunings:
            self._row_weights = self.curvatures
            gram = self._gram(self._row_weights) if plain is None else plain
            for move in range(max(moves, 1)):
                self._factorise(gram if self.has_classes else gram / self.noise)
                for _ in range(1 + self.has_classes):
                    self._newton_step()
                if move < moves:
                    self._move_variances()

    def left_out(self, groups: Indices | None) -> Matrix:
        """Return each row's scores without it or its group: exactly for numbers, and nearly for classes.

        The last round must have left the variances as they were.
        """
        trmm, weights, residuals = get_blas_funcs("trmm", [self._root]), self._row_weights, self.residuals
        changes, least = np.empty_like(self.scores), 0.05 if self.has_classes else 1e-9
        for rows in spans(len(weights), _CHUNK) if groups is None else rows_by_group(groups):
            whitened = trmm(1.0, self._root, self.features[rows].T, lower=1).astype(np.float64)
            if groups is None:
                variances = np.einsum("ij,ij->j", whitened, whitened)
                changes[rows] = (
                    residuals[rows] * (variances / np.maximum(1 - weights[rows] * variances, least))[:, None]
                )
                continue
            roots = np.sqrt(weights[rows])[:, None]
            axes, values, _ = np.linalg.svd(whitened.T * roots, full_matrices=False)
            gains = values**2 / np.maximum(1 - values**2, 1e-4 if self.has_classes else least)
            changes[rows] = axes @ (gains[:, None] * (axes.T @ (residuals[rows] / roots))) / roots
        return self.scores - changes

    def block_weights(self) -> tuple[list[Matrix], Vector]:
        """Return each block's weights, and the bias, for the features as they were given."""
        found = [self.weights[1:][self._blocks == at] / unit for at, unit in enumerate(self._units)]
        return found, self.weights[0] - sum(
            centre @ own for centre, own in zip(self._centres, found, strict=True)
        )
