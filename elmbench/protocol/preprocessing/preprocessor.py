"""From a data set's values to what a model sees, and back."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix
from elmbench.data.dataset import Dataset, Series
from elmbench.models.base import Fitted
from elmbench.models.training import Clock, ColumnRoles, FoldRule, SeriesColumns, Training
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.preprocessing.encoding import Encoder, most_levels
from elmbench.protocol.preprocessing.gaps import Copula, KnownLevels
from elmbench.protocol.preprocessing.level_effects import (
    LevelEffects,
    blurred,
    cross_fitted,
    effect_sources,
    linear_residuals,
)
from elmbench.protocol.rules import Protocol
from elmbench.protocol.targets import NumericTarget, Target, target_kind
from elmbench.seeds import Streams
from elmbench.stored import NOT_STORED


def _with_season_filled(inputs: Matrix, series: Series | None) -> Matrix:
    """Before a whole season has passed, the last known value stands in for the one a season before."""
    if series is None:
        return inputs
    filled, unknown = inputs.copy(), np.isnan(inputs[:, series.seasonal_input])
    filled[unknown, series.seasonal_input] = inputs[unknown, series.last_input]
    return filled


@dataclass(frozen=True)
class Preprocessor:
    encoder: Encoder
    inputs: Scaler
    target: Target
    effects: list[LevelEffects] = field(default_factory=list)
    """These encode the text inputs with many levels. Their columns come last."""
    copula: Copula | None = None
    """Without a copula, a gap in a new row is filled with the median, and widens no interval."""
    series: Series | None = field(default=None, metadata=NOT_STORED)
    """It names the inputs that are past values of the target, and so are scaled as the target is."""
    known_levels: list[KnownLevels] = field(default_factory=list)
    """Without these, a category that training lacked counts as none of the known ones."""

    def __post_init__(self) -> None:
        if isinstance(self.target, Scaler):  # as saved models of format 1 hold it
            object.__setattr__(self, "target", NumericTarget(self.target))

    @classmethod
    def fit(
        cls, dataset: Dataset, protocol: Protocol, train: Indices, scale_rows: Indices, informed: bool = False
    ) -> "Preprocessor":
        """The encoding is learnt from the rows `train`, and the scaling from `scale_rows`."""
        target = target_kind(dataset).fit(dataset, scale_rows, protocol)
        filled = replace(dataset, inputs=_with_season_filled(dataset.inputs, dataset.series))
        found = cls(Encoder.fit(filled, train, informed), Scaler(), target, series=dataset.series)
        counts = {at: len(np.unique(dataset.inputs[train, at])) for at in dataset.levels}
        if many := [at for at, count in counts.items() if count > most_levels(informed, len(train))]:
            inputs, residuals = dataset.inputs[train], found._residuals(dataset, train)
            found = replace(found, effects=[LevelEffects.fit(at, inputs, residuals) for at in many])
        encoded = found._encoded(dataset.inputs[scale_rows])
        return replace(
            found, inputs=protocol.scaler(encoded, protocol.input_range).holding_constants(encoded)
        )

    def expecting_gaps(self, dataset: Dataset, train: Indices) -> "Preprocessor":
        """Also learn from the rows `train` what a new row's missing numbers and new categories could be."""
        summarised = [one.position for one in self.effects]
        texts = [at for at in dataset.levels if at not in summarised and self.encoder.informed]
        known = [KnownLevels.fit(at, dataset.inputs[train, at]) for at in texts]
        copula = replace(Copula.fit(dataset, train), is_quick=self.encoder.informed)
        return replace(self, copula=copula, known_levels=known)

    @property
    def sources(self) -> Indices:
        """The input that each of a model's columns comes from."""
        return np.r_[self.encoder.sources, effect_sources(self.effects)]

    def _residuals(self, dataset: Dataset, rows: Indices) -> Matrix:
        targets = self.target.columns(self.target.encode(dataset.target[rows]))
        return linear_residuals(self.encoder.apply(dataset.inputs[rows]), targets)

    def _encoded(self, inputs: Matrix) -> Matrix:
        encoded = self.encoder.apply(_with_season_filled(inputs, self.series))
        return np.hstack([encoded, *(one.apply(inputs) for one in self.effects)]) if self.effects else encoded

    def training(
        self, dataset: Dataset, rows: Indices, streams: Streams, groups: Indices | None, ordered: bool
    ) -> Training:
        """Return these rows as a model is given them. `groups` has a code for every row of `dataset`."""
        inputs = dataset.inputs[rows]
        found = self.target.training(self.features(inputs), dataset.target[rows], streams)
        rule = FoldRule(groups, ordered, self.series.horizon - 1 if self.series else 0).subset(rows)
        found = replace(found, folds=rule, roles=ColumnRoles(self._series_columns(dataset)))
        if not self.effects:
            return found
        residuals = replace(found, x=inputs, y=self._residuals(dataset, rows))
        effects = [cross_fitted(one.position, residuals) for one in self.effects]
        if self.encoder.informed:
            effects = [
                blurred(own, one.position, residuals) for own, one in zip(effects, self.effects, strict=True)
            ]
        encoded = self.encoder.apply(_with_season_filled(inputs, self.series))
        return replace(found, x=self._scaled(np.hstack([encoded, *effects])))

    def features(self, inputs: Matrix) -> Matrix:
        return self._scaled(self._encoded(inputs))

    def _scaled(self, encoded: Matrix) -> Matrix:
        if self.series is None:
            return self.inputs.apply(encoded, out=encoded)
        scaled = self.inputs.apply(encoded)
        past = np.isin(self.sources, self.series.past_inputs)
        scaled[:, past] = self.target.encode(encoded[:, past])
        return scaled

    def _series_columns(self, dataset: Dataset) -> SeriesColumns | None:
        if self.series is None or dataset.time is None:
            return None
        sources = self.sources
        lags = np.flatnonzero(np.isin(sources, self.series.lag_inputs))
        seasonal = int(np.flatnonzero(sources == self.series.seasonal_input)[0])
        is_time = sources == dataset.input_names.index(dataset.time.name)
        others = np.setdiff1d(np.flatnonzero(~is_time), [*lags, seasonal])
        # The time's first column is the time elapsed, for which the last known value stands in.
        times, clock = np.flatnonzero(is_time), None
        if len(times):
            origin, after_one = self.inputs.undo(np.arange(2.0)[:, None] * is_time)[:, times[0]]
            clock = Clock(int(times[0]), origin, after_one - origin, dataset.time.are_dates)
        consecutive = sum(lag == at for at, lag in enumerate(self.series.lags, start=1))
        return SeriesColumns(lags, seasonal, times[1:], others, consecutive, self.series.season, clock)

    def predict(self, fitted: Fitted, inputs: Matrix) -> Any:
        """Ask `fitted` about rows as a data set has them, and answer in the data set's units."""
        return self.target.decode(
            self.with_gaps_allowed_for(fitted.predict(self.features(inputs)), fitted, inputs)
        )

    def with_gaps_allowed_for(self, found: Any, fitted: Fitted, inputs: Matrix) -> Any:
        """Amend what `fitted` has predicted for `inputs` by what it says for other fillings of their gaps."""
        if self.copula is None or (not found.has_intervals and not self.encoder.informed):
            return found
        has_new_level = np.any(
            [np.zeros(len(inputs)), *(one.is_new(inputs) for one in self.known_levels)], axis=0
        )
        if not (rows := np.flatnonzero(self.copula.has_gap(inputs) | has_new_level)).size:
            return found
        has_new_gap = np.delete(np.isnan(inputs[rows]), self.encoder.marked, axis=1).any(axis=1)
        filled = self.copula.fillings(inputs[rows])
        for one in self.known_levels:
            filled[:, one.is_new(inputs[rows]), one.position] = one.fillings[:, None]
        if self.copula.is_quick and found.has_intervals:
            fillings = self._with_one_deviation(fitted, filled)
        else:
            fillings = [fitted.predict(self.features(own)) for own in filled]
        return found.over_fillings(
            rows, fillings, (has_new_gap | has_new_level[rows]) & self.encoder.informed
        )

    def _with_one_deviation(self, fitted: Fitted, filled: Matrix) -> list[Prediction]:
        """Predict each filling's mean. All of a row's fillings take the deviation of its most usual one."""
        count, rows, _ = filled.shape
        means = fitted.predict_mean(self.features(np.concatenate(filled))).reshape(count, rows)
        usual = np.abs(means - means.mean(axis=0)).argmin(axis=0)
        std = fitted.predict(self.features(filled[usual, np.arange(rows)])).std
        return [Prediction(mean, std) for mean in means]
