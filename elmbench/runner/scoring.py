"""From a model's predictions to its entry in a record."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.dataset import Dataset
from elmbench.experiment.user_code import error_line
from elmbench.models.base import Fitted
from elmbench.numerics.probabilities import AnyPrediction
from elmbench.protocol.evaluation.importance import alike_inputs, importance
from elmbench.protocol.evaluation.metrics import METRICS, Metric
from elmbench.protocol.prepared_split import Split
from elmbench.results.packing import pack_floats
from elmbench.results.records import CellEntry
from elmbench.seeds import Streams
from elmbench.stopwatch import Stopwatch

Caught = tuple[type[BaseException], ...]
ANY_ERROR: Caught = (Exception, SystemExit)
_UNSCORABLE = "the predictions are NaN, infinite, or too large to score"


def metric_seed(seed: int, repetition: int) -> int:
    return Streams((seed, repetition)).integer("metric")


def add_score(
    entry: CellEntry,
    metric: Metric,
    targets: Vector,
    prediction: AnyPrediction,
    seed: int,
    caught: Caught,
    *,
    key: str | None = None,
    unit: float = 1.0,
) -> None:
    """A metric that fails leaves its error, and the other scores stand, unless every fit must have it."""
    if metric.needs_distribution and not prediction.has_intervals:
        return
    try:
        if (value := metric.score(targets, prediction, seed)) is not None and unit:
            entry[key or metric.key] = value / unit
        elif not metric.always or metric.pooling == "predictions":
            entry[key or metric.key] = None  # it is not defined, so no later run need try again
    except caught if metric.part else (ValueError,) as error:  # noqa: B030
        if metric.always:
            raise ValueError(_UNSCORABLE) from None
        entry.setdefault("metric_errors", {})[metric.key] = error_line(error)


@dataclass
class Scorer:
    """Scores the cells of one task, which share a split."""

    split: Split
    targets: Vector
    """The test rows' targets, in their own units."""
    metrics: Sequence[Metric]
    save_predictions: bool = False
    seed: int = 0
    caught: Caught = ANY_ERROR
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    dataset: Dataset | None = None
    """With it, a model that can quickly say how much each input matters has that recorded."""
    _candidates: dict[int, tuple[Fitted, CellEntry]] = field(default_factory=dict)

    def entry(self, fitted: Fitted) -> CellEntry:
        """Predict the split's rows, and return the scores with the model's own details."""
        entry = dict(fitted.details())
        if self.dataset is not None and (quick := fitted.stand_ins(self.split.training)):
            shares = importance(
                quick, self.split.training, self.split.preprocessor, alike_inputs(self.dataset)
            )
            entry["importance"] = shares.round(4).tolist()
        if candidates := fitted.candidates():
            return entry | self._of_candidates(candidates)
        train, test = self._predictions(fitted)
        target = self.split.preprocessor.target
        entry |= self._scores(train, test) | target.details(self.split.y_test, test)
        if self.save_predictions:
            entry |= {name: pack_floats(values) for name, values in target.decode(test).arrays().items()}
        return entry

    def _predictions(self, fitted: Fitted) -> tuple[AnyPrediction, AnyPrediction]:
        """Return the predictions for the training rows, and for the test rows."""
        split, x = self.split, self.split.training.x
        points = (fitted if split.x_before is None else fitted.after(x[:0])).predict_mean(x)
        return split.preprocessor.target.restored({"predictions": points}), self.test_prediction(fitted)

    def test_prediction(self, fitted: Fitted) -> AnyPrediction:
        split = self.split
        fitted = fitted if split.x_before is None else fitted.after(split.x_before)
        with self.stopwatch.timing("predict"):
            test = fitted.predict(split.x_test)
            return split.preprocessor.with_gaps_allowed_for(test, fitted, split.test_inputs)

    def in_units_of(self, metric: Metric, test: AnyPrediction) -> tuple[Vector, AnyPrediction, float]:
        """Return the test targets and `test` as the metric takes them, and what its score is divided by."""
        split, target = self.split, self.split.preprocessor.target
        if metric.scale_free:
            y, predicted, unit = split.y_test, test, split.error_unit / target.unit
        else:
            y, predicted, unit = self.targets, target.decode(test), split.error_unit
        if metric.unit != "scaled":
            unit = (split.naive_error or 0.0) if metric.relative else 1.0
        return y, predicted, unit

    @cached_property
    def _all_metrics(self) -> list[Metric]:
        asked = {metric.name for metric in self.metrics}
        return [*self.metrics, *(m for m in METRICS.values() if m.needs_distribution and m.name not in asked)]

    @np.errstate(all="ignore")
    def _scores(self, train: AnyPrediction, test: AnyPrediction) -> CellEntry:
        split, entry = self.split, CellEntry()
        for metric in self._all_metrics:
            if metric.needs_distribution and not test.has_intervals:
                continue
            y, predicted, unit = self.in_units_of(metric, test)
            if metric.on_training:
                key = f"train_{metric.name}"
                add_score(entry, metric, split.training.y, train, self.seed, self.caught, key=key, unit=unit)
            add_score(entry, metric, y, predicted, self.seed, self.caught, unit=unit)
        return entry

    def _of_candidates(self, candidates: Sequence[Fitted]) -> CellEntry:
        for candidate in candidates:  # the cells of a grid have most of theirs in common
            if id(candidate) not in self._candidates:
                self._candidates[id(candidate)] = candidate, self._scores(*self._predictions(candidate))
        rows = [self._candidates[id(candidate)][1] for candidate in candidates]
        errors = {key: error for row in rows for key, error in row.get("metric_errors", {}).items()}
        measures = [measure for measure in rows[0] if measure not in ("metric_errors", *errors)]
        values = pack_floats(np.array([[row[measure] for measure in measures] for row in rows]))
        entry: CellEntry = {
            "candidates": {"measures": measures, "values": values, "least_median": self.metrics[0].key}
        }
        return entry | {"metric_errors": errors} if errors else entry
