"""CatBoost, as a baseline. It is an optional dependency."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from elmbench.arrays import Matrix
from elmbench.models.base import Fitted, Model, Training
from elmbench.models.options import Count, Positive
from elmbench.models.standardised import fit_standardised
from elmbench.numerics.prediction import Prediction


def _regressor_class() -> Any:
    try:
        from catboost import CatBoostRegressor
    except ModuleNotFoundError:
        raise ModuleNotFoundError("it needs its extra: in a checkout, pip install '.[catboost]'") from None
    return CatBoostRegressor


@dataclass(frozen=True)
class FittedCatBoost(Fitted):
    regressor: Any

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(self.regressor.predict(x, thread_count=1))


class CatBoost(Model):
    """Gradient boosting by CatBoost, on one thread. Needs the extra `catboost`."""

    iterations: Count | None = None
    """Trees. Like the other options, it is by default left to CatBoost."""
    learning_rate: Positive | None = None
    """Shrinkage of each tree."""
    depth: Annotated[int, Field(ge=1, le=16)] | None = None
    """Levels of each tree."""
    l2_leaf_reg: Positive | None = None
    """The penalty on the leaves' values."""

    def warm_up(self) -> None:
        _regressor_class()

    def fit(self, training: Training) -> Fitted:
        return fit_standardised(self._fit, training)  # CatBoost holds its data in float32

    def _fit(self, training: Training) -> FittedCatBoost:
        regressor = _regressor_class()(
            **self.model_dump(exclude_none=True),
            random_seed=training.streams.integer("model"),
            thread_count=1,
            allow_const_label=True,
            allow_writing_files=False,
            verbose=False,
        )
        return FittedCatBoost(regressor.fit(training.x, training.y))
