"""Any model as a forecaster: what it sees of a series' lags, and the two naive forecasts."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.base import Fitted, Model
from elmbench.models.out_of_fold import with_shared_work
from elmbench.models.training import ColumnRoles, SeriesColumns, Training
from elmbench.models.wrapper import FittedWrapper, Wrapper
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
        assert training.roles.series
        floor = training.units.zero if training.y.min() >= training.units.zero else -np.inf
        plain = cls(training.roles.series, form == "changes", with_forecasts, Scaler(), Scaler(), floor)
        if not plain.is_changes:
            return plain
        x = plain._formed(training.x)
        inputs = Scaler.standard(x).holding_constants(x)
        return replace(plain, inputs=inputs, target=Scaler.standard(training.y - plain.base(training.x)))

    def base(self, x: Matrix) -> Vector:
        """Return what the model's answer is added to."""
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
        zero = np.nan if self.is_changes else training.units.zero
        units = replace(training.units, zero=zero, unit=training.units.unit * float(self.target.unit))
        formed = replace(training, x=x, y=y, units=units, roles=ColumnRoles(forecasts=forecasts))
        return formed.with_context(
            test=training.context.test and self.rows(*training.context.test), shared=None
        )

    def levels(self, prediction: Prediction, base: Vector) -> Prediction:
        if not self.is_changes:
            return prediction
        found = prediction.unscaled(self.target)
        mean = found.mean + base
        return replace(found, mean=mean, bounds=(np.where(mean < self.floor, -np.inf, self.floor), np.inf))


@dataclass(frozen=True)
class Forecaster(FittedWrapper):
    form: Form

    def inner_inputs(self, x: Matrix) -> Matrix:
        return self.form.features(x)

    def inner_training(self, training: Training) -> Training:
        return self.form.training(training)

    def outer_prediction(self, prediction: Prediction, x: Matrix) -> Prediction:
        return self.form.levels(prediction, self.form.base(x))


class Lagged(Wrapper):
    """A model that is given the lags in one form."""

    model: Model
    form: LagForm

    @property
    def inner(self) -> Model:
        return self.model

    def form_of(self, training: Training) -> Form:
        return Form.fit(training, self.form, self.weighs_forecasts)

    def fit(self, training: Training) -> Fitted:
        form, shared = self.form_of(training), training.context.shared
        # Shared work knows its rows by their identity, so it comes with them already formed.
        is_shared = shared and training.context.test is None
        return Forecaster(self.model.fit(shared if is_shared else form.training(training)), form)

    @classmethod
    def share(cls, models: Sequence[Self], training: Training) -> Training:
        return with_shared_work([one.model for one in models], models[0].form_of(training).training(training))

    @property
    def shared_work(self) -> Hashable | None:
        return self.model.shared_work and (self.model.shared_work, self.form)


@dataclass(frozen=True)
class Repetition(Fitted):
    column: int

    def predict(self, x: Matrix) -> Prediction:
        return Prediction(x[:, self.column].copy())


class SeriesModel(Model):
    """A model that is for series alone. It takes the lags as they are, and so has no `lag_form`."""


class Naive(SeriesModel):
    """For a series with lags: the last known value."""

    def _column(self, columns: SeriesColumns) -> int | Indices:
        return columns.lags[0]

    def fit(self, training: Training) -> Repetition:
        assert training.roles.series, "the data set has no lags"
        return Repetition(int(self._column(training.roles.series)))


class SeasonalNaive(Naive):
    """For a series with lags: the last known value from the same point of the season."""

    def _column(self, columns: SeriesColumns) -> int:
        return columns.seasonal
