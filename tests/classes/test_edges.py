"""Classifiers without probabilities, classes that training lacks, and weights that make no sense."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

import elmbench
from elmbench.models.external import UserClassifier
from elmbench.models.registry import model_class
from elmbench.models.training import Training
from elmbench.parts import Part
from elmbench.protocol.evaluation.metrics import METRICS
from elmbench.results.frames import export_frame, prediction_frames
from elmbench.seeds import Streams
from tests.helpers import run_here


def blobs(classes, rows=90, seed=0, apart=1.0):
    rng, labels = np.random.default_rng(seed), np.arange(rows) % classes
    return rng.normal(size=(rows, 3)) + apart * np.eye(4)[labels, :3], labels


def training(x, labels, classes):
    return Training(x, labels.astype(float), Streams((0,)), classes=classes, strata=labels)


def written(folder, x, labels):
    pd.DataFrame(x, columns=list("abc")).assign(k=[f"k{label}" for label in labels]).to_csv(
        folder / "d.csv", index=False
    )
    return [{"path": str(folder / "d.csv")}]


@pytest.mark.parametrize("classes", [2, 3])
def test_the_auc_of_a_model_without_probabilities_is_that_of_its_decision_function(classes):
    (x, labels), (new, truth) = blobs(classes), blobs(classes, seed=1)
    prediction = UserClassifier(part=Part.of(SVC), params={}).fit(training(x, labels, classes)).predict(new)
    decisions = SVC().fit(x, labels).decision_function(new)
    expected = roc_auc_score(truth if classes == 2 else np.eye(3)[truth], decisions)
    assert METRICS["auc"].score(truth, prediction) == pytest.approx(expected) and expected > 0.6
    assert METRICS["log_loss"].score(truth, prediction) is None


@pytest.mark.parametrize("folds", [2, 30])
def test_a_run_scores_and_tunes_such_a_model_by_auc_on_small_folds_too(tmp_path, folds):
    svc = {"model": "sklearn.svm:SVC", "params": {"C": [0.1, 1]}, "select": "validation", "select_by": "auc"}
    config = {
        "repetitions": 1,
        "datasets": written(tmp_path, *blobs(2, 60, apart=2)),
        "protocol": {"folds": folds},
    }
    rows = export_frame(run_here(config | {"metrics": ["auc"], "models": [svc]}, tmp_path / "run"))
    assert (rows["test_auc"] > 0.75).all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("rvfl", {"C": 0.01, "neurons": 10}),
        ("elm", {"neurons": 10}),
        ("kernel-elm", {}),
        ("bayes-committee", {"neurons": 5, "members": 4}),
        ("svm", {}),
        ("logistic", {}),
    ],
)
@pytest.mark.parametrize(("absent", "apart"), [(0, 0.0), (2, 1.5)])
def test_a_class_that_training_lacks_gets_next_to_no_probability(name, options, absent, apart):
    x, labels = blobs(3, apart=apart)
    kept = labels != absent
    model = model_class(name)(**options).for_classes()
    found = model.fit(training(x[kept], labels[kept], 3)).predict(np.r_[x, 10 * x])
    assert found.probabilities[:, absent].max() < 0.002 and absent not in found.labels
    np.testing.assert_allclose(found.probabilities.sum(axis=1), 1)


def test_that_holds_for_the_predictions_that_a_tuned_run_exports(tmp_path):
    x, labels = blobs(2, 100, apart=0)
    labels[-5:] = 2
    rows = [(1, row + 1, "train" if row < 70 else "test") for row in range(100)]
    pd.DataFrame(rows, columns=["repetition", "row", "split"]).to_csv(tmp_path / "splits.csv", index=False)
    config = {
        "repetitions": 1,
        "save_predictions": True,
        "datasets": written(tmp_path, x, labels),
        "protocol": {"splits": str(tmp_path / "splits.csv")},
        "models": [{"model": "rvfl", "C": [0.01, 1, 100], "select": "cv"}],
    }
    (frame,) = prediction_frames(run_here(config, tmp_path / "run"))
    assert frame["p_k2"].max() < 0.002


@pytest.mark.parametrize("weights", [{0: -1, 1: 1}, {0: np.nan}, {1: np.inf}, {0: 0, 1: 0}])
@pytest.mark.parametrize("name", ["ELMClassifier", "KernelELMClassifier", "StackedCommitteeClassifier"])
def test_class_weights_that_mean_nothing_are_refused(name, weights):
    with pytest.raises(ValueError, match="class_weight"):
        getattr(elmbench, name)(class_weight=weights).fit(*blobs(2))


def test_partial_fit_refuses_other_classes_than_those_of_its_first_call():
    x, labels = blobs(2)
    model = elmbench.OSELMClassifier(5).partial_fit(x, labels, classes=[0, 1])
    for classes in ([0, 1, 2], ["0", "1"]):
        with pytest.raises(ValueError, match="not the same as on the first call"):
            model.partial_fit(x, labels, classes=classes)
    assert model.partial_fit(x, labels, classes=[1, 0]).n_samples_seen_ == 2 * len(x)
