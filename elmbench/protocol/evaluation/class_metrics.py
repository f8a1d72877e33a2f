"""The functions of the metrics for classes. scikit-learn is imported late, since numbers do not need it."""

import warnings
from typing import Any

import numpy as np

from elmbench.arrays import Vector


def _score(name: str, *arguments: Any, **options: Any) -> Any:
    from sklearn import metrics

    with warnings.catch_warnings():  # a small test set may lack some classes, or have only one
        warnings.simplefilter("ignore", UserWarning)
        return getattr(metrics, name)(*arguments, **options)


def accuracy(target: Vector, prediction: Any) -> float:
    return _score("accuracy_score", target, prediction.labels)


def balanced_accuracy(target: Vector, prediction: Any) -> float:
    return _score("balanced_accuracy_score", target, prediction.labels)


def f1(target: Vector, prediction: Any) -> float:
    return _score("f1_score", target, prediction.labels, average="macro", zero_division=0)


def gmean(target: Vector, prediction: Any) -> float:
    recalls = _score("recall_score", target, prediction.labels, labels=np.unique(target), average=None)
    return float(np.prod(recalls ** (1 / len(recalls))))


def mcc(target: Vector, prediction: Any) -> float:
    return _score("matthews_corrcoef", target, prediction.labels)


def auc(target: Vector, prediction: Any) -> float | None:
    """Each class that the rows have, against the rest."""
    if prediction.probabilities is None or len(present := np.unique(target).astype(np.intp)) < 2:
        return None
    return float(
        np.mean([_score("roc_auc_score", target == k, prediction.probabilities[:, k]) for k in present])
    )


def log_loss(target: Vector, prediction: Any) -> float | None:
    if (probabilities := prediction.probabilities) is None:
        return None
    return _score("log_loss", target, probabilities, labels=np.arange(probabilities.shape[1]))
