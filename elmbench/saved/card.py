"""What `fit` says of its model: how good it is on rows that it did not see, and which inputs matter."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.wording import counted, listed
from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import ClassPrediction
from elmbench.protocol.importance import alike_inputs, importance, stand_ins
from elmbench.protocol.metrics import METRICS
from elmbench.saved.fitting import Fit

_OF_NUMBERS, _OF_CLASSES = ("mae", "rmse", "r2", "coverage"), ("accuracy", "balanced_accuracy", "log_loss")
_LEAST_GAIN, _STANDARD_ERRORS = 0.02, 2.0  # by which a model must beat the guess to be of use
_MOST_NAMED, _LEAST_SHARE = 6, 0.02


def plain_number(value: float) -> str:
    """Write three significant digits, or all of a longer whole part."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def scores_of(truth: Vector, prediction: Prediction) -> dict[str, float]:
    """Score a prediction in the data set's units, by each of the card's metrics that it allows."""
    metrics = [
        METRICS[name] for name in (_OF_CLASSES if isinstance(prediction, ClassPrediction) else _OF_NUMBERS)
    ]
    usable = (
        one for one in metrics if len(truth) and (prediction.std is not None or not one.needs_distribution)
    )
    with np.errstate(all="ignore"):
        found = {metric.name: metric.score(truth, prediction) for metric in usable}
    return {name: value for name, value in found.items() if value is not None}


def _guess(fit: Fit) -> Prediction:
    """The mean, or the classes' shares, of the other rows; for rows in order, of the earlier ones."""
    dataset, rows = fit.dataset, fit.held_out.rows
    values = np.eye(len(dataset.classes))[fit.training.labels] if dataset.classes else dataset.target[:, None]
    if fit.training.ordered:
        counts = np.ones((dataset.rows, 1))
        counts[list(fit.fitted.ignored_rows())] = 0
        sums, earlier = ((one.cumsum(axis=0) - one)[rows] for one in (counts * values, counts))
        means = sums / np.maximum(earlier, 1)
    elif dataset.classes:  # without its own row, the commonest of even classes would always be another
        means = np.tile(values.mean(axis=0), (len(rows), 1))
    else:
        usable = np.delete(values, fit.fitted.ignored_rows(), axis=0)
        means = (usable.sum(axis=0) - values[rows]) / max(len(usable) - 1, 1)
    return ClassPrediction.of(means) if dataset.classes else Prediction(means[:, 0])


def _losses(truth: Vector, prediction: Prediction, by_probability: bool) -> Vector:
    if not isinstance(prediction, ClassPrediction):
        return (prediction.mean - truth) ** 2
    if not by_probability:
        return (prediction.mean != truth) * 1.0
    given = prediction.arrays()["probabilities"]
    return np.sum((given - np.eye(given.shape[1])[truth.astype(int)]) ** 2, axis=1)


def _beats(truth: Vector, ours: Prediction, guess: Prediction) -> bool:
    own, other = (_losses(truth, one, "probabilities" in ours.arrays()) for one in (ours, guess))
    gain, error = np.mean(other - own), np.std(other - own) / np.sqrt(len(truth))
    # A few huge targets can make a large gain uncertain, so one of a quarter is taken as it is.
    return bool(
        gain > _LEAST_GAIN * other.mean() and (gain > _STANDARD_ERRORS * error or gain > other.mean() / 4)
    )


def _judged_on(fit: Fit) -> str:
    count = len(fit.held_out.rows)
    if fit.dataset.groups is not None:
        return f"{count:,} rows of groups that it had not seen"
    if fit.training.ordered:
        return f"{count:,} rows later than those that it was fitted to"
    return f"{count:,} {'distinct ' if count < fit.dataset.rows else ''}rows that it had not seen"


@dataclass(frozen=True)
class ModelCard:
    """All its fields are of JSON's types, since a model's file keeps them."""

    target: str
    rows: int
    judged_on: str
    """Which rows the scores are of, in words."""
    scores: dict[str, float]
    baseline: dict[str, float]
    is_useful: bool
    importance: dict[str, float]
    alike: list[list[str]] = field(default_factory=list)
    """The sets of inputs that stand in for one another."""
    usual_width: float | None = None
    confusion: list[Any] | None = None
    """The commonest mistake: the true class, the predicted one, and how many rows it was made on."""

    @classmethod
    def of(cls, fit: Fit) -> "ModelCard":
        dataset, training, (rows, found) = fit.dataset, fit.training, fit.held_out
        truth = dataset.target[rows]
        guess = _guess(fit)
        sets = alike_inputs(dataset)
        names = dataset.input_names
        clean = np.delete(np.arange(dataset.rows), fit.fitted.ignored_rows())
        with fit.running():
            quick = [(one, clean[held]) for one, held in stand_ins(fit.fitted, training.subset(clean))]
            is_own = fit.fitted.held_out(training) is not None
            shares = importance(
                quick if quick or is_own else fit.refits, training, fit.preprocessor.sources, sets
            )
        more: dict[str, Any] = {}
        if len(rows) and found.std is not None:
            more["usual_width"] = float(np.median(np.diff(found.interval(0.95), axis=0)))
        if dataset.classes and (wrong := found.mean != truth).any():
            pairs, counts = np.unique(np.c_[truth, found.mean][wrong].astype(int), axis=0, return_counts=True)
            more["confusion"] = [
                *(dataset.classes[code] for code in pairs[counts.argmax()]),
                int(counts.max()),
            ]
        by_name = dict.fromkeys(names, 0.0)
        for name, share in zip(names, shares.tolist(), strict=True):
            by_name[name] += share
        return cls(
            target=dataset.target_name,
            rows=dataset.rows,
            judged_on=_judged_on(fit),
            scores=scores_of(truth, found),
            baseline={name: value for name, value in scores_of(truth, guess).items() if name != "r2"},
            is_useful=len(rows) > 0 and _beats(truth, found, guess),
            importance=by_name,
            alike=[[names[at] for at in inputs] for inputs in sets if len(inputs) > 1],
            **more,
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "scores": self.scores,
            "baseline": self.baseline,
            "importance": self.importance,
        }

    def _of_numbers(self) -> list[str]:
        own, guess = (
            {name: plain_number(value) for name, value in one.items()} for one in (self.scores, self.baseline)
        )
        lines = [
            f"On {self.judged_on}, it misses {self.target!r} by {own['mae']} on average "
            f"(RMSE {own['rmse']}).",
            f"Always guessing the mean misses by {guess['mae']} (RMSE {guess['rmse']}).",
        ]
        if self.is_useful and self.scores.get("r2", 0) > 0:
            lines[-1] += f" The model explains {min(self.scores['r2'], 0.999):.1%} of the variance."
        if self.usual_width is not None:
            held, width = self.scores["coverage"], plain_number(self.usual_width)
            lines.append(f"Its 95% intervals held {held:.0%} of those rows, and are usually {width} wide.")
        return lines

    def _of_classes(self) -> list[str]:
        lines = [
            f"On {self.judged_on}, it gets {self.target!r} right {self.scores['accuracy']:.1%} of the time "
            f"({self.scores['balanced_accuracy']:.1%} if each class counts alike).",
            f"Always guessing the commonest class is right {self.baseline['accuracy']:.1%} of the time.",
        ]
        if self.confusion:
            true, taken, count = self.confusion
            lines.append(
                f"Its commonest mistake is to take {true!r} for {taken!r}, on {counted(count, 'row')}."
            )
        return lines

    def leading_inputs(self) -> list[str]:
        """The inputs that matter, most first. None does for a model that is of no use."""
        ranked = sorted(self.importance, key=lambda name: -self.importance[name])
        return [name for name in ranked if self.is_useful and self.importance[name] >= _LEAST_SHARE] or (
            ranked[:1] if self.is_useful and any(self.importance.values()) else []
        )

    def sentences(self) -> list[str]:
        if not self.scores:
            return ["There are too few rows, or groups of rows, to tell how good the model is."]
        lines = [] if self.is_useful else ["This model is of no use: it is no better than a guess."]
        lines += self._of_classes() if "accuracy" in self.scores else self._of_numbers()
        if leading := self.leading_inputs():
            shares = listed((f"{name!r} ({self.importance[name]:.0%})" for name in leading), _MOST_NAMED)
            lines.append(f"The inputs that matter: {shares}.")
        for names in (names for names in self.alike if set(names) & set(leading)):
            lines.append(
                f"These stand in for one another, and share their part equally: {listed(map(repr, names))}."
            )
        return lines
