"""The metrics for classes against scikit-learn's, and the positive class on its way to them."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from elmbench.numerics.prediction import Prediction
from elmbench.numerics.probabilities import ClassPrediction
from elmbench.protocol.evaluation.metrics import METRICS
from elmbench.results.frames import export_frame, prediction_frames
from tests.helpers import curved_data, run_here


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(12))
def test_the_metrics_for_classes_are_scikit_learns(seed):
    """The rows are few, so that a class is often missing from the targets or from the predictions."""
    rng, classes = np.random.default_rng(seed), 2 + seed % 3
    probabilities = rng.dirichlet(np.ones(classes), 9)
    found, y = ClassPrediction.of(probabilities), np.r_[0, 1, rng.integers(0, classes, 7)]
    labels, present = found.labels, np.unique(y)

    def score(name, positive=None):
        return METRICS[name].with_positive(positive).score(y.astype(float), found)

    recalls = metrics.recall_score(y, labels, labels=present, average=None)
    expected = {
        "accuracy": metrics.accuracy_score(y, labels),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, labels),
        "gmean": np.prod(recalls) ** (1 / len(recalls)),
        "kappa": metrics.cohen_kappa_score(y, labels),
        "f1": metrics.f1_score(y, labels, average="macro", zero_division=0),
        "f1_positive": metrics.f1_score(y, labels, average="macro", zero_division=0),
        "precision": metrics.precision_score(y, labels, average="macro", zero_division=0),
        "recall": recalls.mean(),
        "specificity": np.mean([metrics.recall_score(y != k, labels != k) for k in np.union1d(y, labels)]),
        "average_precision": np.mean(
            [metrics.average_precision_score(y == k, probabilities[:, k]) for k in present]
        ),
    }
    assert {name: score(name) for name in expected} == pytest.approx(expected)
    for k in (0, 1):
        expected = {
            "precision": metrics.precision_score(y == k, labels == k, zero_division=0),
            "recall": metrics.recall_score(y == k, labels == k),
            "specificity": metrics.recall_score(y != k, labels != k),
            "f1_positive": metrics.f1_score(y == k, labels == k),
            "average_precision": metrics.average_precision_score(y == k, probabilities[:, k]),
            "f1": expected["f1"],
        }
        assert {name: score(name, k) for name in expected} == pytest.approx(expected)


def test_a_score_that_the_rows_cannot_give_is_not_defined():
    found, y = ClassPrediction.of(np.tile([0.9, 0.1], (4, 1))), np.zeros(4)
    names = ("recall", "f1_positive", "average_precision", "kappa")
    assert [METRICS[name].with_positive(1).score(y, found) for name in names] == [None] * 4
    assert METRICS["specificity"].with_positive(0).score(y, found) is None


def test_smape_and_nrmse():
    y, found = np.array([0.0, 1, -2, 5]), Prediction(np.array([0.0, 3, 2, 5]))
    assert METRICS["smape"].score(y, found) == pytest.approx((0 + 1 + 2 + 0) / 4)
    assert METRICS["nrmse"].score(y, found) == pytest.approx(np.sqrt(1 - metrics.r2_score(y, found.mean)))
    assert METRICS["nrmse"].score(np.ones(4), found) is None


def test_a_run_scores_selects_and_rescores_by_each_data_sets_positive_class(tmp_path):
    x, y = curved_data(150, 2, noise=1)
    pd.DataFrame(x).add_prefix("x").assign(y=np.where(y > 1, "ill", "well")).to_csv(
        tmp_path / "d.csv", index=False
    )
    datasets = [{"name": one, "path": str(tmp_path / "d.csv"), "positive": one} for one in ("ill", "well")]
    model = {"model": "rvfl", "neurons": 5, "C": [1e-6, 1], "select": "cv", "select_by": "recall"}
    config = {"repetitions": 1, "save_predictions": True, "datasets": datasets, "models": [model]}
    run_here(config | {"metrics": ["recall"]}, tmp_path / "out")
    run = run_here(config | {"metrics": ["recall", "precision"]}, tmp_path / "out")
    frame = export_frame(run)
    assert frame["C"].tolist() == [1, 1e-6]  # the smaller C calls every row well
    for row, saved in zip(frame.itertuples(), prediction_frames(run), strict=True):
        sides = saved["target"] == row.dataset, saved["prediction"] == row.dataset
        assert row.test_recall == pytest.approx(metrics.recall_score(*sides))
        assert row.test_precision == pytest.approx(metrics.precision_score(*sides))
