"""The loss by which `select` judges a candidate on held-out rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction, error_count, fit_gain, softmax
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.evaluation.metrics import Metric

_TIE_BREAK = 1e-9  # scores of classes often tie, and the usual loss then decides


@dataclass(frozen=True)
class Judge:
    """Its losses are sums over the rows, so that those of several folds add up.

    Args:
        rows: The held-out rows.
        metric: What to score. Without it, the loss is the squared error, or for classes the rows got wrong.
    """

    rows: Training
    metric: Metric | None

    @classmethod
    def of(cls, rows: Training, metric: Metric | None) -> "Judge":
        is_usual = metric and not metric.part and metric.name in ("rmse", "r2", "accuracy")
        return cls(rows, None if is_usual and rows.weights is None else metric)

    def __call__(self, outputs: Matrix) -> Matrix:
        """Judge a network's class-major outputs, keeping any axes in front of those."""
        if self.rows.classes:
            signs = 2 * np.eye(self.rows.classes)[:, self.rows.labels] - 1
            losses = error_count(outputs, signs, self.rows.weights)
        else:
            losses = np.sum((outputs - self.rows.y) ** 2, axis=-1)
        losses = np.where(np.isnan(losses), np.inf, losses)
        for at in np.ndindex(losses.shape) if self.metric else ():
            if np.isfinite(losses[at]):
                losses[at] = self._by_metric(self._prediction(outputs[at]), float(losses[at]))
        return losses

    def of_fitted(self, fitted: Fitted) -> float:
        usual = fitted.loss(self.rows)
        if self.metric is None or not np.isfinite(usual):
            return usual
        return self._by_metric(fitted.predict(self.rows.x), usual)

    def _prediction(self, outputs: Matrix) -> AnyPrediction:
        if not self.rows.classes:
            return Prediction(outputs)
        if self.metric and not self.metric.needs_probabilities:
            return ClassPrediction(outputs.argmax(axis=0))
        return ClassPrediction.of(softmax(fit_gain(outputs.T, self.rows.labels) * outputs.T))

    def _by_metric(self, prediction: Any, usual: float) -> float:
        assert self.metric
        target = self.rows.y
        needed = "probabilities" if self.metric.name == "log_loss" else "rankings"
        if self.metric.needs_probabilities and getattr(prediction, needed) is None:
            raise ValueError(f"select_by: {self.metric.name} needs probabilities, and this model gives none")
        if self.rows.units.original is not None:
            errors = Prediction(prediction.mean - target, prediction.std, prediction.shape)
            errors, target = errors.unscaled(Scaler(0.0, self.rows.units.unit)), self.rows.units.original
            prediction = replace(errors, mean=errors.mean + target)
        score = self.metric.score(target, prediction, self.rows.streams.integer("metric")) or 0.0
        loss = len(target) * (-score if self.metric.greater_is_better else score)
        return loss + (_TIE_BREAK * usual if self.rows.classes else 0.0)
