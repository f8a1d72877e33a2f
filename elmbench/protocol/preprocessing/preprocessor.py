"""From a data set's values to what a model sees, and back."""

from dataclasses import dataclass, field, replace

import numpy as np

from elmbench.arrays import Indices, Matrix
from elmbench.data.dataset import Dataset
from elmbench.models.base import Fitted, SeriesColumns, Training
from elmbench.models.held_out import training_folds
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.preprocessing.encoding import Encoder, most_levels
from elmbench.protocol.preprocessing.gaps import Copula, KnownLevels
from elmbench.protocol.preprocessing.level_effects import (
    LevelEffects,
    cross_fitted,
    effect_sources,
    linear_residuals,
)
from elmbench.protocol.rules import Protocol
from elmbench.protocol.targets import NumericTarget, Target, target_kind
from elmbench.seeds import Streams

_EFFECT_FOLDS = 10


def _with_season_filled(inputs: Matrix, lags: int) -> Matrix:
    """Before a whole season has passed, the last known value stands in for the one a season before."""
    if not lags:
        return inputs
    return np.c_[inputs[:, :-1], np.where(np.isnan(inputs[:, -1]), inputs[:, -1 - lags], inputs[:, -1])]


@dataclass(frozen=True)
class Preprocessor:
    encoder: Encoder
    inputs: Scaler
    target: Target
    effects: list[LevelEffects] = field(default_factory=list)
    """For the text inputs with many levels. Their columns come last."""
    copula: Copula | None = None
    """Without one, a gap in a new row is filled with the median, and widens no interval."""
    lags: int = 0
    """How many inputs before the last are lags. They and the last are scaled as the target is."""
    known_levels: list[KnownLevels] = field(default_factory=list)
    """Without them, a category that training lacked counts as none of the known ones."""

    def __post_init__(self) -> None:
        if isinstance(self.target, Scaler):  # as saved models of format 1 hold it
            object.__setattr__(self, "target", NumericTarget(self.target))

    @classmethod
    def fit(
        cls, dataset: Dataset, protocol: Protocol, train: Indices, scale_rows: Indices, informed: bool = False
    ) -> "Preprocessor":
        """The encoding is learnt from the rows `train`, and the scaling from `scale_rows`."""
        target = target_kind(dataset).fit(dataset, scale_rows, protocol)
        lags = len(dataset.series.lags) if dataset.series else 0
        filled = replace(dataset, inputs=_with_season_filled(dataset.inputs, lags))
        found = cls(Encoder.fit(filled, train, informed), Scaler(), target, lags=lags)
        counts = {at: len(np.unique(dataset.inputs[train, at])) for at in dataset.levels}
        if many := [at for at, count in counts.items() if count > most_levels(informed)]:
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
        return replace(self, copula=Copula.fit(dataset, train), known_levels=known)

    @property
    def sources(self) -> Indices:
        """The input that each of a model's columns comes from."""
        return np.r_[self.encoder.sources, effect_sources(self.effects)]

    def _residuals(self, dataset: Dataset, rows: Indices) -> Matrix:
        targets = self.target.columns(self.target.encode(dataset.target[rows]))
        return linear_residuals(self.encoder.apply(dataset.inputs[rows]), targets)

    def _encoded(self, inputs: Matrix) -> Matrix:
        encoded = self.encoder.apply(_with_season_filled(inputs, self.lags))
        return np.hstack([encoded, *(one.apply(inputs) for one in self.effects)]) if self.effects else encoded

    def training(
        self, dataset: Dataset, rows: Indices, streams: Streams, groups: Indices | None, ordered: bool
    ) -> Training:
        """What a model is given to learn from these rows. `groups` has a code for every row of `dataset`."""
        inputs = dataset.inputs[rows]
        found = self.target.training(self.features(inputs), dataset.target[rows], streams)
        found = replace(found, groups=None if groups is None else groups[rows], ordered=ordered)
        found = replace(
            found,
            gap=dataset.series.horizon - 1 if dataset.series else 0,
            series=self._series_columns(dataset),
        )
        if not self.effects:
            return found
        divisions = training_folds(found, _EFFECT_FOLDS)
        residuals = self._residuals(dataset, rows)
        effects = (cross_fitted(one.position, inputs, residuals, divisions) for one in self.effects)
        return replace(
            found,
            x=self._scaled(np.hstack([self.encoder.apply(_with_season_filled(inputs, self.lags)), *effects])),
        )

    def features(self, inputs: Matrix) -> Matrix:
        encoded = self._encoded(inputs)
        return self._scaled(encoded)

    def _scaled(self, encoded: Matrix) -> Matrix:
        if not self.lags:
            return self.inputs.apply(encoded, out=encoded)
        scaled = self.inputs.apply(encoded)
        past = self.sources >= len(self.encoder.fills) - self.lags - 1
        scaled[:, past] = self.target.encode(encoded[:, past])
        return scaled

    def _series_columns(self, dataset: Dataset) -> SeriesColumns | None:
        if not self.lags or dataset.time is None:
            return None
        sources, inputs = self.sources, len(self.encoder.fills)
        past = np.flatnonzero(sources >= inputs - self.lags - 1)
        is_time = sources == dataset.input_names.index(dataset.time.name)
        others = np.setdiff1d(np.flatnonzero(~is_time), past)
        # The time's first column is the time elapsed, for which the last known value stands in.
        return SeriesColumns(past[:-1], int(past[-1]), np.flatnonzero(is_time)[1:], others)

    def predict(self, fitted: Fitted, inputs: Matrix) -> Prediction:
        """Ask `fitted` about rows as a data set has them, and answer in the data set's units."""
        return self.target.decode(
            self.with_gaps_allowed_for(fitted.predict(self.features(inputs)), fitted, inputs)
        )

    def with_gaps_allowed_for(self, found: Prediction, fitted: Fitted, inputs: Matrix) -> Prediction:
        """Amend what `fitted` has predicted for `inputs` by what it says for other fillings of their gaps."""
        if self.copula is None or (found.std is None and not self.encoder.informed):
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
        fillings = [fitted.predict(self.features(own)) for own in filled]
        return found.over_fillings(
            rows, fillings, (has_new_gap | has_new_level[rows]) & self.encoder.informed
        )
