"""Models and fits that stand in front of another, and pass on to it whatever they do not change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from elmbench.arrays import Matrix, Vector
from elmbench.models.base import Fitted, Model, OutOfFold, Refit
from elmbench.models.memory import Need
from elmbench.models.training import Training
from elmbench.numerics.prediction import Prediction


class Wrapper(Model):
    """It defines `inner`, and `fit`."""

    @property
    def inner(self) -> Model:
        raise NotImplementedError

    def warm_up(self) -> None:
        self.inner.warm_up()

    def memory(self, rows: int, inputs: int) -> Need:
        return self.inner.memory(rows, inputs)

    @classmethod
    def shared_bytes(cls, models: Sequence[Self], rows: int, test_rows: int) -> float:
        return models[0].inner.shared_bytes([one.inner for one in models], rows, test_rows)

    def options(self) -> dict[str, Any]:
        return self.inner.options()

    @property
    def informed_encoding(self) -> bool:
        return self.inner.informed_encoding

    @property
    def weighs_forecasts(self) -> bool:
        return self.inner.weighs_forecasts

    @property
    def has_state(self) -> bool:
        return self.inner.has_state

    @property
    def spreads_work(self) -> bool:
        return self.inner.spreads_work

    @property
    def looks_at_test(self) -> bool:
        return self.inner.looks_at_test

    @property
    def note(self) -> str | None:
        return self.inner.note


@dataclass(frozen=True)
class FittedWrapper(Fitted):
    """One that gives the inner fit other inputs or units defines the first three methods."""

    fitted: Fitted

    def inner_inputs(self, x: Matrix) -> Matrix:
        return x

    def inner_training(self, training: Training) -> Training:
        return training

    def outer_prediction(self, prediction: Any, x: Matrix) -> Any:
        """Turn what the inner fit says of the rows `x` into this fit's answer."""
        return prediction

    def predict(self, x: Matrix) -> Any:
        return self.outer_prediction(self.fitted.predict(self.inner_inputs(x)), x)

    def predict_mean(self, x: Matrix) -> Vector:
        return self.outer_prediction(Prediction(self.fitted.predict_mean(self.inner_inputs(x))), x).mean

    def after(self, x: Matrix) -> Self:
        return replace(self, fitted=self.fitted.after(self.inner_inputs(x)))

    def loss(self, rows: Training) -> float:
        inner = self.inner_training(rows)
        return self.fitted.loss(inner) * (inner.units.unit / rows.units.unit) ** 2

    def out_of_fold(self, training: Training) -> OutOfFold | None:
        if (found := self.fitted.out_of_fold(self.inner_training(training))) is None:
            return None
        return OutOfFold(found.rows, self.outer_prediction(found.prediction, training.x[found.rows]))

    def stand_ins(self, training: Training) -> Sequence[Refit[Fitted]]:
        found = self.fitted.stand_ins(self.inner_training(training))
        return [Refit(replace(self, fitted=one), rows) for one, rows in found]

    def candidates(self) -> Sequence[Fitted]:
        return [replace(self, fitted=one) for one in self.fitted.candidates()]

    def details(self) -> dict[str, Any]:
        return self.fitted.details()

    def learnt(self) -> dict[str, Any]:
        return self.fitted.learnt()

    def ignored_rows(self) -> tuple[int, ...]:
        return self.fitted.ignored_rows()
