"""A rare class: the verdict by log loss, the best threshold, and `predict --threshold`."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.svm import SVC

import elmbench
from elmbench.protocol.evaluation.threshold import Alarms
from tests.helpers import cli, read_csv
from tests.saved.tables import events, fitted, plain


@pytest.mark.parametrize("digits", [1, 2, 12])
def test_the_best_threshold_is_that_of_scikit_learns_curve(digits):
    rng = np.random.default_rng(digits)
    stated = rng.beta(1, 6, 400).round(digits)
    alarms = Alarms.of(truth := rng.random(400) < stated, stated)
    precision, recall, _ = metrics.precision_recall_curve(truth, stated)
    called = stated >= alarms.short_threshold(alarms.best)
    assert metrics.f1_score(truth, called) == pytest.approx(
        np.max(2 * precision * recall / (precision + recall + 1e-12))
    )
    assert alarms.precision[alarms.best] == pytest.approx(metrics.precision_score(truth, called))
    assert alarms.recall[alarms.best] == pytest.approx(metrics.recall_score(truth, called))


@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced"}])
@pytest.mark.parametrize("seed", range(3))
def test_a_model_that_ranks_a_rare_event_is_of_use_and_one_of_noise_is_not(seed, options):
    assert fitted(events(seed, 1000), "logistic", options).useful
    assert not fitted(events(seed, slope=0), "logistic", options).useful


def test_what_the_card_says_of_its_threshold_holds_on_new_rows():
    model, new = fitted(events(0, 1200), "logistic"), events(1, 5000)
    scores, truth = model.scores, new["state"] == "fault"
    found = model.predict(new, threshold=scores["threshold"])
    called = found["prediction"] == "fault"
    assert called.equals(found["p_fault"] >= scores["threshold"]) and scores["threshold"] < 0.5
    assert scores["auc"] == pytest.approx(metrics.roc_auc_score(truth, found["p_fault"]), abs=0.05)
    assert scores["recall"] == pytest.approx(metrics.recall_score(truth, called), abs=0.15)
    assert scores["precision"] == pytest.approx(metrics.precision_score(truth, called), abs=0.15)
    hits = round(scores["recall"] * (events(0, 1200)["state"] == "fault").sum())
    assert f"--threshold {scores['threshold']}, it finds {hits} of" in str(model)
    assert f"raises {round(hits / scores['precision']) - hits} false alarms" in str(model)


def test_the_command_scores_what_its_threshold_calls_for_the_named_class(tmp_path):
    (table := events(0)).to_csv(tmp_path / "t.csv", index=False)
    fitted(table, "ridge-elm", positive="ok").save(tmp_path / "m.elm")
    done = cli("predict", "m.elm", "t.csv", "--threshold", 0.9, cwd=tmp_path)
    called = (found := read_csv(done.stdout))["prediction"] == "ok"
    assert called.equals(found["p_ok"] >= 0.9)
    assert f"recall {metrics.recall_score(table['state'] == 'ok', called):.4g}" in done.stderr


def test_a_threshold_that_cannot_be_used_is_refused():
    table = plain(0, 60)
    for model, threshold, cause in [
        (fitted(table), 0.2, "holds numbers"),
        (fitted(table, "logistic", target="ward"), 0.2, "has 5 classes"),
        (svc := fitted(table, SVC, target="smokes"), 0.2, "gives none"),
        (svc, 20, "should be a probability"),
        (svc, ["id"], "should be a probability"),
    ]:
        with pytest.raises(elmbench.ElmbenchError, match=cause):
            model.predict(table, threshold=threshold)
    named = fitted(table, "logistic", target="ward", positive="c").predict(table, threshold=0.1)
    assert (named["prediction"] == "c").equals(named["p_c"] >= 0.1)


def test_the_page_has_both_curves_and_the_reasons_that_predict_gives(tmp_path):
    (table := events(0)).to_csv(tmp_path / "t.csv", index=False)
    cli("fit", "t.csv", "--model", "ridge-elm", "--out", "m.elm", "--report", "m.html", cwd=tmp_path)
    page, _, reasons = (tmp_path / "m.html").read_text().partition("Why the model says so")
    assert "Precision against recall" in page and "probabilities are calibrated" in page
    line = int(reasons.partition(">line ")[2].partition("<")[0])
    part = elmbench.load_model(tmp_path / "m.elm").predict(table, why=True)["why_a"][line - 2]
    assert f"{abs(part):.3f}</td>" in reasons.partition(">line ")[2].partition("</tr>")[0]
