"""Scores of predictions against targets. A new built-in one is an entry of `METRICS`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, SupportsFloat

import numpy as np

from elmbench.arrays import Vector
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import AnyPrediction, ClassPrediction
from elmbench.numerics.scaling import ROUNDING
from elmbench.parts import Part, using_parts
from elmbench.protocol.evaluation import class_metrics

Unit = Literal["scaled", "target", "log_target", "share", "none"]
"""`scaled` is the protocol's scale of the target, and such a metric also has a column in the target's own
units. `log_target` means that a change of the target's unit only adds a constant. Tables show a `share` as a
percentage."""
Pooling = Literal["mean", "root_mean_square", "explained_variance", "predictions"]
"""How the scores of small folds become one. With `predictions`, the folds' predictions are scored anew."""
LEVEL = 0.95  # of the intervals that are scored
_NO_RANKINGS = "the model has neither predict_proba nor decision_function"


@dataclass(frozen=True)
class Metric:
    """A built-in metric or a user's. run.json describes each of a run's, so readers need no list of them."""

    name: str
    title: str
    function: Callable[..., SupportsFloat | None] | None = field(compare=False)
    """It takes the targets and the prediction, and returns None where the score is not defined."""
    greater_is_better: bool | None = False
    """It is None for a metric that describes a model and ranks none."""
    nominal: float | None = None
    """For the share of rows that intervals hold: the share that they claim to."""
    unit: Unit = "target"
    pooling: Pooling = "predictions"
    pooled_from: str | None = None
    """For `explained_variance`: the metric whose square is the variance that is left."""
    needs_distribution: bool = False
    """Such a metric is scored whether asked for or not, since saved predictions lack their shape."""
    needs_probabilities: bool = False
    scale_free: bool = False
    """It can be scored on the scaled target, which spares a large committee's grid the unscaling."""
    on_training: bool = False
    """It is scored on the training rows too."""
    always: bool = False
    """Every fit is scored by it as it is made, and one that cannot be has failed."""
    relative: bool = False
    """It is divided by the naive forecast's error before the test rows, and so needs a series with lags."""
    of_classes: bool = False
    """It scores classes, and not numbers. A user's function may do either."""
    of_positive: bool = False
    """It scores the positive class, whose code its function takes too. Without one, it is a mean."""
    positive: int | None = None
    """That code, for one data set. See `with_positive`."""
    undefined_where: str = ""
    """Why a fit may have no such score, for the note under a table."""
    part: Part | None = None
    """A user's function, in place of `function`."""

    @classmethod
    def of_part(cls, name: str, part: Part) -> "Metric":
        return cls(name, name, None, bool(getattr(part.load(), "greater_is_better", False)), part=part)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A built-in metric goes to a worker by its name, since a lambda cannot be pickled."""
        if self.part:
            return super().__reduce_ex__(protocol)
        return built_in_metric, (self.name, self.always, self.positive)

    def with_positive(self, positive: int | None) -> "Metric":
        """Return the metric as it scores a data set whose positive class has this code."""
        return replace(self, positive=positive) if self.of_positive else self

    @property
    def key(self) -> str:
        """Its name in a record. Editing a user's function changes it, and so leaves the old scores unused."""
        if self.part:
            return f"test_{self.name}@{self.part.code_id[:12]}"
        return self.name if self.greater_is_better is None else f"test_{self.name}"

    def score(self, target: Vector, prediction: AnyPrediction, seed: int = 0) -> float | None:
        """Return the score, or raise ValueError if it is not finite. `seed` is for a user's function."""
        if self.part:
            return _score_by_part(self.part, target, prediction, seed)
        assert self.function
        own = (self.positive,) if self.of_positive else ()
        if (value := self.function(target, prediction, *own)) is None:
            return None
        if not math.isfinite(value):
            raise ValueError(f"the {self.title} is {value}")
        return float(value)


def _score_by_part(part: Part, target: Vector, prediction: AnyPrediction, seed: int) -> float:
    kind = np.intp if isinstance(prediction, ClassPrediction) else np.float64
    with using_parts(part, seed):
        result = np.asarray(part.load()(target.astype(kind), prediction.points.astype(kind)))
    if result.size != 1 or result.dtype.kind not in "biuf" or not np.isfinite(result).all():
        found = repr(result.item())[:40] if result.size == 1 else f"the shape {result.shape}"
        raise part.broke(f"a metric must return one finite number; found {found}")
    return float(result.item())


def _mean_square(values: Vector) -> float:
    return float(values @ values) / len(values)


def _r2(target: Vector, prediction: Prediction) -> float | None:
    mean = target.sum() / len(target)
    variance = _mean_square(target - mean)
    if variance <= (ROUNDING * mean) ** 2:
        return None
    return 1 - _mean_square(prediction.mean - target) / variance


def _mape(target: Vector, prediction: Prediction) -> SupportsFloat:
    """As in scikit-learn, a target of zero makes it huge and not infinite."""
    return np.mean(np.abs(prediction.mean - target) / np.maximum(np.abs(target), np.finfo(float).eps))


def _smape(target: Vector, prediction: Prediction) -> SupportsFloat:
    """It runs from 0 to 2. A prediction of 0 for a target of 0 is no error."""
    sizes = np.abs(target) + np.abs(prediction.mean)
    return np.mean(2 * np.abs(prediction.mean - target) / np.where(sizes == 0, 1, sizes))


def _nrmse(target: Vector, prediction: Prediction) -> float | None:
    if _r2(target, prediction) is None:
        return None
    return math.sqrt(_mean_square(prediction.mean - target) / np.var(target))


def _coverage(target: Vector, prediction: Prediction) -> SupportsFloat:
    low, high = prediction.interval(LEVEL)
    rounding = ROUNDING * np.abs(target).max()  # a target may lie on the bound that an interval stops at
    return np.mean((low - rounding <= target) & (target <= high + rounding))


def _interval_width(target: Vector, prediction: Prediction) -> SupportsFloat:
    low, high = prediction.interval(LEVEL)
    return np.mean(high - low)


def _of_classes(name: str, title: str, **fields: Any) -> Metric:
    usual: dict[str, Any] = {
        "greater_is_better": True,
        "unit": "none",
        "scale_free": True,
        "of_classes": True,
    }
    return Metric(name, title, getattr(class_metrics, name), **usual | fields)


METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "mae",
            "MAE",
            lambda y, p: np.abs(p.mean - y).sum() / len(y),
            unit="scaled",
            pooling="mean",
            scale_free=True,
            on_training=True,
        ),
        Metric(
            "rmse",
            "RMSE",
            lambda y, p: math.sqrt(_mean_square(p.mean - y)),
            unit="scaled",
            pooling="root_mean_square",
            scale_free=True,
            on_training=True,
        ),
        Metric(
            "r2",
            "R²",
            _r2,
            greater_is_better=True,
            unit="none",
            pooling="explained_variance",
            pooled_from="rmse",
            undefined_where="the test targets are all equal",
            scale_free=True,
        ),
        Metric(
            "coverage",
            "95% coverage",
            _coverage,
            greater_is_better=None,
            nominal=LEVEL,
            unit="none",
            pooling="mean",
            needs_distribution=True,
            scale_free=True,
        ),
        Metric(
            "interval_width",
            "interval width",
            _interval_width,
            greater_is_better=None,
            unit="scaled",
            pooling="mean",
            needs_distribution=True,
            scale_free=True,
        ),
        Metric("mape", "MAPE", _mape, unit="none", pooling="mean"),
        Metric("smape", "sMAPE", _smape, unit="none", pooling="mean"),
        Metric("nrmse", "NRMSE", _nrmse, unit="none", undefined_where="the test targets are all equal"),
        Metric(
            "mase",
            "MASE",
            lambda y, p: np.mean(np.abs(p.mean - y)),
            unit="none",
            pooling="mean",
            relative=True,
            undefined_where="each earlier value equals the one a season before it, so the divisor is 0",
        ),
        Metric("medae", "median absolute error", lambda y, p: np.median(np.abs(p.mean - y))),
        Metric(
            "log_likelihood",
            "log-likelihood",
            lambda y, p: np.mean(p.log_density(y)),
            greater_is_better=True,
            unit="log_target",
            undefined_where="the model gives no intervals",
            pooling="mean",
            needs_distribution=True,
        ),
        _of_classes("accuracy", "accuracy", unit="share", pooling="mean", on_training=True),
        _of_classes("balanced_accuracy", "balanced accuracy", unit="share"),
        _of_classes("f1", "macro F1"),
        _of_classes(
            "auc",
            "AUC",
            needs_probabilities=True,
            undefined_where=f"the test rows hold one class, or {_NO_RANKINGS}",
        ),
        _of_classes("gmean", "G-mean"),
        _of_classes("mcc", "MCC"),
        _of_classes(
            "kappa", "Cohen's kappa", undefined_where="the test rows and their predictions hold one class"
        ),
        _of_classes("precision", "precision", of_positive=True),
        _of_classes("recall", "recall", of_positive=True, undefined_where="no test row is positive"),
        _of_classes(
            "specificity", "specificity", of_positive=True, undefined_where="all test rows are positive"
        ),
        _of_classes(
            "f1_positive",
            "F1",
            of_positive=True,
            undefined_where="no test row is positive or is predicted to be",
        ),
        _of_classes(
            "average_precision",
            "average precision",
            of_positive=True,
            needs_probabilities=True,
            undefined_where=f"no test row is positive, or {_NO_RANKINGS}",
        ),
        _of_classes(
            "log_loss",
            "log loss",
            greater_is_better=False,
            pooling="mean",
            needs_probabilities=True,
            undefined_where="the model gives no probabilities",
        ),
    )
}


def built_in_metric(name: str, always: bool = False, positive: int | None = None) -> Metric:
    return replace(METRICS[name], always=always, positive=positive)
