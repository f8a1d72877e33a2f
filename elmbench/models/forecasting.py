"""Any model as a forecaster: what it sees of a series' lags, and the two naive forecasts."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted, HeldOut, Model, SeriesColumns, Training
from elmbench.models.wrapper import Wrapper
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler

LagForm = Literal["changes", "levels"]


@dataclass(frozen=True)
class Form:
    """What a model sees of rows whose lags are in the target's scaled units."""

    columns: SeriesColumns
    is_changes: bool
    with_forecasts: bool
    """Whether the naive and the seasonal naive forecast follow as the last two inputs."""
    inputs: Scaler
    target: Scaler
    floor: float
    """The scaled 0 of a series that has never been below it. Otherwise minus infinity."""

    @classmethod
    def fit(cls, training: Training, form: LagForm, with_forecasts: bool) -> "Form":
        assert training.series
        floor = training.zero if training.y.min() >= training.zero else -np.inf
        plain = cls(training.series, form == "changes", with_forecasts, Scaler(), Scaler(), floor)
        if not plain.is_changes:
            return plain
        x = plain._formed(training.x)
        inputs = Scaler.standard(x).holding_constants(x)
        return replace(plain, inputs=inputs, target=Scaler.standard(training.y - plain.base(training.x)))

    def base(self, x: Matrix) -> Vector:
        """What the model's answer is added to."""
        return x[:, self.columns.lags[0]] * self.is_changes

    def _formed(self, x: Matrix) -> Matrix:
        own, lags = self.columns, x[:, self.columns.lags]
        if self.is_changes:
            return np.c_[x[:, np.r_[own.others, own.calendar]], -np.diff(lags, axis=1), lags[:, 0]]
        return x[:, np.r_[own.others, own.lags]]

    def features(self, x: Matrix) -> Matrix:
        formed = self.inputs.apply(self._formed(x))
        if not self.with_forecasts:
            return formed
        return np.c_[
            formed,
            self.target.apply(x[:, [self.columns.lags[0], self.columns.seasonal]] - self.base(x)[:, None]),
        ]

    def rows(self, x: Matrix, y: Vector) -> tuple[Matrix, Vector]:
        return self.features(x), self.target.apply(y - self.base(x))

    def training(self, training: Training) -> Training:
        x, y = self.rows(training.x, training.y)
        forecasts = {"naive": x.shape[1] - 2, "seasonal naive": x.shape[1] - 1} if self.with_forecasts else {}
        # A change has no natural zero that it could be bounded by.
        zero = np.nan if self.is_changes else training.zero
        test = training.test and self.rows(*training.test)
        unit = training.unit * float(self.target.unit)
        return replace(training, x=x, y=y, zero=zero, unit=unit, test=test, series=None, forecasts=forecasts)

    def levels(self, prediction: Prediction, base: Vector) -> Prediction:
        if not self.is_changes:
            return prediction
        found = prediction.unscaled(self.target)
        mean = found.mean + base
        return replace(found, mean=mean, bounds=(np.where(mean < self.floor, -np.inf, self.floor), np.inf))


@dataclass(frozen=True)
class Forecaster(Fitted):
    form: Form
    fitted: Fitted

    def predict(self, x: Matrix) -> Prediction:
        return self.form.levels(self.fitted.predict(self.form.features(x)), self.form.base(x))

    def predict_mean(self, x: Matrix) -> Vector:
        return self.form.levels(
            Prediction(self.fitted.predict_mean(self.form.features(x))), self.form.base(x)
        ).mean

    def held_out(self, training: Training) -> HeldOut | None:
        if (found := self.fitted.held_out(self.form.training(training))) is None:
            return None
        return HeldOut(found.rows, self.form.levels(found.prediction, self.form.base(training.x[found.rows])))

    def details(self) -> dict[str, Any]:
        return self.fitted.details()

    def candidates(self) -> Sequence[Fitted]:
        return [Forecaster(self.form, one) for one in self.fitted.candidates()]

    def ignored_rows(self) -> tuple[int, ...]:
        return self.fitted.ignored_rows()


class Lagged(Wrapper):
    """A model that is given the lags in one form."""

    form: LagForm

    def _form(self, training: Training) -> Form:
        return Form.fit(training, self.form, self.model.weighs_forecasts)

    def fit(self, training: Training) -> Fitted:
        form = self._form(training)
        if training.shared and training.test is None:  # shared work knows its rows by their identity
            return Forecaster(form, self.model.fit(training.shared))
        return Forecaster(form, self.model.fit(replace(form.training(training), shared=None)))

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> Training:
        formed = models[0]._form(training).training(training)
        inner = [one.model for one in models]
        return replace(formed, shared=inner[0].share(inner, formed))

    @property
    def shared_work(self) -> Hashable | None:
        return self.model.shared_work and (self.model.shared_work, self.form)


@dataclass(frozen=True)
class Repetition(Fitted):
    column: int

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(x[:, self.column].copy())


class Naive(Model):
    """For a series with lags: the last known value."""

    def _column(self, columns: SeriesColumns) -> int | Indices:
        return columns.lags[0]

    def fit(self, training: Training) -> Repetition:
        assert training.series, "the data set has no lags"
        return Repetition(int(self._column(training.series)))


class SeasonalNaive(Naive):
    """For a series with lags: the last known value from the same point of the season."""

    def _column(self, columns: SeriesColumns) -> int:
        return columns.seasonal
