"""The functions of the metrics for classes.

Those that follow from counts are worked out here, since a grid scores thousands of points and scikit-learn
takes a millisecond to check each. It is imported late for the others, since numbers do not need it.
"""

import warnings
from typing import Any, NamedTuple

import numpy as np

from elmbench.arrays import Indices, Vector
from elmbench.numerics.probabilities import ClassPrediction


class _Counts(NamedTuple):
    """For each of some classes: the rows that have it, that are predicted to, and that are both."""

    actual: Indices
    predicted: Indices
    hits: Indices

    @classmethod
    def of(cls, target: Vector, prediction: ClassPrediction, positive: int | None = None) -> "_Counts":
        """Count for the positive class. Without one, count for all that occur on either side."""
        truth, labels = target.astype(np.intp), prediction.labels
        size = max(truth.max(), labels.max(), positive or 0) + 1
        counts = np.array(
            [np.bincount(own, minlength=size) for own in (truth, labels, truth[truth == labels])]
        )
        return cls(*counts[:, counts.any(axis=0) if positive is None else [positive]])


def _defined_shares(parts: Indices, wholes: Indices) -> Vector:
    return parts[wholes > 0] / wholes[wholes > 0]


def _mean(values: Any) -> float | None:
    return float(np.mean(values)) if len(values) else None


def accuracy(target: Vector, prediction: ClassPrediction) -> float:
    return np.count_nonzero(target == prediction.labels) / len(target)


def recall(target: Vector, prediction: ClassPrediction, positive: int | None = None) -> float | None:
    counts = _Counts.of(target, prediction, positive)
    return _mean(_defined_shares(counts.hits, counts.actual))


def precision(target: Vector, prediction: ClassPrediction, positive: int | None = None) -> float | None:
    """A class that is never predicted has a precision of 0, as in scikit-learn."""
    counts = _Counts.of(target, prediction, positive)
    return _mean(counts.hits / np.maximum(counts.predicted, 1))


def specificity(target: Vector, prediction: ClassPrediction, positive: int | None = None) -> float | None:
    counts = _Counts.of(target, prediction, positive)
    others = len(target) - counts.actual
    return _mean(_defined_shares(others - counts.predicted + counts.hits, others))


def f1_positive(target: Vector, prediction: ClassPrediction, positive: int | None = None) -> float | None:
    counts = _Counts.of(target, prediction, positive)
    return _mean(_defined_shares(2 * counts.hits, counts.actual + counts.predicted))


# Without a positive class, these two are means over the classes.
balanced_accuracy, f1 = recall, f1_positive


def gmean(target: Vector, prediction: ClassPrediction) -> float:
    counts = _Counts.of(target, prediction)
    recalls = _defined_shares(counts.hits, counts.actual)
    return float(np.prod(recalls ** (1 / len(recalls))))


def kappa(target: Vector, prediction: ClassPrediction) -> float | None:
    counts = _Counts.of(target, prediction)
    by_chance = float(np.sum(counts.actual / len(target) * counts.predicted)) / len(target)
    return (accuracy(target, prediction) - by_chance) / (1 - by_chance) if len(counts.hits) > 1 else None


def _score(name: str, *arguments: Any, **options: Any) -> Any:
    from sklearn import metrics

    with warnings.catch_warnings():  # a small test set may lack some classes, or have only one
        warnings.simplefilter("ignore", UserWarning)
        return getattr(metrics, name)(*arguments, **options)


def mcc(target: Vector, prediction: Any) -> float:
    return _score("matthews_corrcoef", target, prediction.labels)


def auc(target: Vector, prediction: Any) -> float | None:
    """Average the AUC of each class that the rows have against the rest."""
    if prediction.rankings is None or len(present := np.unique(target).astype(np.intp)) < 2:
        return None
    return float(np.mean([_score("roc_auc_score", target == k, prediction.rankings[:, k]) for k in present]))


def average_precision(target: Vector, prediction: Any, positive: int | None = None) -> float | None:
    """Score the positive class. Without one, average over the classes that the rows have."""
    if (rankings := prediction.rankings) is None:
        return None
    present = [k for k in np.unique(target).astype(np.intp) if positive in (None, k)]
    return _mean([_score("average_precision_score", target == k, rankings[:, k]) for k in present])


def log_loss(target: Vector, prediction: Any) -> float | None:
    if (probabilities := prediction.probabilities) is None:
        return None
    return _score("log_loss", target, probabilities, labels=np.arange(probabilities.shape[1]))
