"""Scores of predictions against targets. A new built-in one is an entry of `METRICS`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np

from elmbench.arrays import Vector
from elmbench.numerics.prediction import Prediction
from elmbench.parts import Part, using_parts

ALWAYS_RECORDED = ("mae", "rmse", "r2", "seconds")


@dataclass(frozen=True)
class BuiltInMetric:
    """In the target's original units."""

    title: str
    function: Callable[[Vector, Prediction], SupportsFloat]
    greater_is_better: bool = False
    needs_intervals: bool = False
    mean_over_rows: bool = False
    """Then it can be pooled over folds without their predictions."""


def _mape(target: Vector, prediction: Prediction) -> SupportsFloat:
    """As in scikit-learn, a target of zero makes it huge and not infinite."""
    return np.mean(np.abs(prediction.mean - target) / np.maximum(np.abs(target), np.finfo(float).eps))


METRICS = {
    "mape": BuiltInMetric("MAPE", _mape, mean_over_rows=True),
    "medae": BuiltInMetric("median absolute error", lambda y, p: np.median(np.abs(p.mean - y))),
    "log_likelihood": BuiltInMetric(
        "log-likelihood",
        lambda y, p: np.mean(p.log_density(y)),
        greater_is_better=True,
        needs_intervals=True,
        mean_over_rows=True,
    ),
}


@dataclass(frozen=True)
class Metric:
    """One that a config asks for: a name in `METRICS`, or a user's function."""

    name: str
    part: Part | None = None

    @property
    def key(self) -> str:
        """Its name in a record. Editing a user's function changes it, and so leaves the old scores unused."""
        return f"test_{self.name}@{self.part.code_id[:12]}" if self.part else f"test_{self.name}"

    @property
    def title(self) -> str:
        return self.name if self.part else METRICS[self.name].title

    @property
    def greater_is_better(self) -> bool:
        return bool(
            getattr(self.part.load() if self.part else METRICS[self.name], "greater_is_better", False)
        )

    @property
    def needs_intervals(self) -> bool:
        return not self.part and METRICS[self.name].needs_intervals

    @property
    def mean_over_rows(self) -> bool:
        return not self.part and METRICS[self.name].mean_over_rows

    def score(self, target: Vector, prediction: Prediction, seed: int = 0) -> float:
        if self.part is None:
            with np.errstate(all="ignore"):
                value = float(METRICS[self.name].function(target, prediction))
            if not math.isfinite(value):
                raise ValueError(f"the {self.title} is {value}")
            return value
        with using_parts(self.part, seed):
            result = np.asarray(self.part.load()(target.copy(), prediction.mean.copy()))
        if result.size != 1 or result.dtype.kind not in "biuf" or not np.isfinite(result).all():
            found = repr(result.item())[:40] if result.size == 1 else f"the shape {result.shape}"
            raise self.part.broke(f"a metric must return one finite number; found {found}")
        return float(result.item())


def mae_and_rmse(predictions: Vector, target: Vector) -> tuple[float, float]:
    errors = predictions - target
    return float(np.abs(errors).sum()) / len(errors), math.sqrt(errors @ errors / len(errors))
