"""From a model's predictions to its entry in a record."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from elmbench.arrays import Vector
from elmbench.experiment.user_code import error_line
from elmbench.models.base import Outcome
from elmbench.numerics.prediction import Prediction
from elmbench.protocol.metrics import METRICS, Metric, mae_and_rmse
from elmbench.protocol.splits import Split
from elmbench.results.packing import pack_floats
from elmbench.results.records import ERRORS, CellEntry
from elmbench.seeds import Streams

Caught = tuple[type[BaseException], ...]
ANY_ERROR: Caught = (Exception, SystemExit)
# Saved predictions lack the shape of a distribution, so these are scored whether asked for or not.
_OF_INTERVALS = [Metric(name) for name, metric in METRICS.items() if metric.needs_intervals]


def metric_seed(seed: int, repetition: int) -> int:
    return Streams((seed, repetition)).integer("metric")


def metric_scores(
    metrics: Sequence[Metric], targets: Vector, prediction: Prediction, seed: int, caught: Caught
) -> CellEntry:
    """A metric that fails leaves its error, and the other scores stand."""
    scores: CellEntry = {}
    for metric in metrics:
        if prediction.std is not None or not metric.needs_intervals:
            expected = caught if metric.part else (ValueError,)
            try:
                scores[metric.key] = metric.score(targets, prediction, seed)
            except expected as error:
                scores.setdefault("metric_errors", {})[metric.key] = error_line(error)
    return scores


@dataclass
class Scorer:
    split: Split
    targets: Vector
    """Of the test rows, in original units."""
    metrics: Sequence[Metric] = ()
    save_predictions: bool = False
    seed: int = 0
    caught: Caught = ANY_ERROR
    _candidates: dict[int, tuple[Outcome, CellEntry]] = field(default_factory=dict)

    def entry(self, outcome: Outcome) -> CellEntry:
        entry = dict(outcome.details)
        if "relevance" in entry:  # of a text input, that of all its columns
            starts = np.cumsum([0, *self.split.preprocessor.encoder.widths[:-1]])
            entry["relevance"] = np.add.reduceat(entry["relevance"], starts).round(4).tolist()
        if outcome.candidates:
            return entry | self._of_candidates(outcome.candidates)
        entry |= self._scores(outcome)
        if self.save_predictions:
            original = outcome.test.unscaled(self.split.target_scaler)
            entry["predictions"] = pack_floats(original.mean)
            if original.std is not None:
                entry["stds"] = pack_floats(original.std)
        return entry

    def _scores(self, outcome: Outcome) -> CellEntry:
        split, test = self.split, outcome.test
        to_error_unit = float(split.target_scaler.unit) / split.error_unit
        sides = mae_and_rmse(outcome.train, split.y_train), mae_and_rmse(test.mean, split.y_test)
        errors = to_error_unit * np.transpose(sides).ravel()
        if not np.isfinite(errors).all() or (test.std is not None and not np.isfinite(test.std).all()):
            raise ValueError("the predictions are NaN, infinite, or too large to score")
        scores: CellEntry = dict(zip(ERRORS, errors.tolist(), strict=True))
        metrics = list(self.metrics)
        if test.std is not None:
            low, high = test.interval(0.95)
            scores["coverage"] = float(np.mean((low <= split.y_test) & (split.y_test <= high)))
            scores["interval_width"] = float(to_error_unit * np.mean(high - low))
            metrics += [metric for metric in _OF_INTERVALS if metric not in metrics]
        if metrics:
            scores |= metric_scores(
                metrics, self.targets, test.unscaled(split.target_scaler), self.seed, self.caught
            )
        return scores

    def _of_candidates(self, candidates: Sequence[Outcome]) -> CellEntry:
        for candidate in candidates:  # the cells of a grid have most of theirs in common
            if id(candidate) not in self._candidates:
                self._candidates[id(candidate)] = candidate, self._scores(candidate)
        rows = [self._candidates[id(candidate)][1] for candidate in candidates]
        errors = {key: error for row in rows for key, error in row.get("metric_errors", {}).items()}
        measures = [measure for measure in rows[0] if measure not in ("metric_errors", *errors)]
        values = pack_floats(np.array([[row[measure] for measure in measures] for row in rows]))
        entry: CellEntry = {
            "candidates": {"measures": measures, "values": values, "least_median": "test_mae"}
        }
        return entry | {"metric_errors": errors} if errors else entry
