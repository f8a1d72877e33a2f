"""A class target through every command."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.errors import ConfigError, DataError
from elmbench.numerics.partitions import divide, folds
from elmbench.protocol.prepared_split import make_split
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from elmbench.report.criterion import criterion_of
from elmbench.report.figures.curves import curve_chart, curve_panels
from elmbench.results.frames import export_frame, prediction_frames
from tests.helpers import cli, read_csv, run_here, splitter, write_data

OWN = """
import numpy as np

class Nearest:
    def fit(self, X, y):
        assert y.dtype.kind == "i"
        self.X, self.y = X, y

    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]

def misses(y, predicted):
    return np.bincount(y[y != predicted], minlength=1).sum()
"""


def config_of(tmp_path, models=("ridge-elm",), **keys):
    return {
        "datasets": [{"path": str(tmp_path / "iris.csv")}],
        "models": list(models),
        "repetitions": 2,
    } | keys


def labelled(tmp_path, labels, **keys):
    lines = [f"{row * 0.37 % 1:.2f},{label}" for row, label in enumerate(labels)]
    (tmp_path / "t.csv").write_text("\n".join(["x,y", *lines]))
    return load_dataset(DataSpec(name="t", path="t.csv", **keys), tmp_path)


def test_iris_goes_from_quickstart_to_a_report_and_a_bundle(tmp_path, iris):
    table = cli("run", "quickstart", "--data", "iris.csv", "--out", "run", "--jobs", 1, cwd=tmp_path).stdout
    scores = read_csv(cli("export", "run", cwd=tmp_path).stdout)
    assert "accuracy" in table and "in percent" in table
    median = scores.groupby("model")["test_accuracy"].median()["elm"]
    assert f"{100 * median:.2f}" in table
    assert "balanced accuracy" in cli("compare", "run", "--metric", "balanced_accuracy", cwd=tmp_path).stdout
    cli("report", "run", "--out", "page", cwd=tmp_path)
    assert (tmp_path / "page" / "classes-iris.png").exists()
    cli("bundle", "run", "--out", "run.zip", cwd=tmp_path)
    assert "agree" in cli("rerun", "run.zip", "--repetitions", 1, "--jobs", 1, cwd=tmp_path).stdout


def test_fit_and_predict_keep_labels_as_text(tmp_path, iris):
    names = {"setosa": "007", "versicolor": "=1+1", "virginica": "-1"}
    iris.assign(species=iris["species"].map(names)).to_csv(tmp_path / "odd.csv", index=False)
    cli("fit", "odd.csv", "--classes", "--out", "m.elm", cwd=tmp_path)
    lines = cli("predict", "m.elm", "odd.csv", cwd=tmp_path).stdout.splitlines()
    assert lines[0].startswith("row,prediction,p_-1,p_007,p_=1+1")
    assert [lines[row].split(",")[1] for row in (1, 51, 101)] == ["007", "'=1+1", "-1"]
    shown = json.loads(cli("datasets", "show", "odd.csv", "--classes", "--json", cwd=tmp_path).stdout)
    assert shown["classes"] == {"-1": 50, "007": 50, "=1+1": 50}


@pytest.mark.parametrize("protocol", [{}, {"folds": 50}], ids=["holdout", "pooled folds"])
def test_the_metrics_are_scikit_learns_on_the_exported_predictions(tmp_path, iris, protocol):
    config = config_of(
        tmp_path,
        [{"model": "ridge-elm", "neurons": 2}],
        protocol=protocol,
        repetitions=1,
        save_predictions=True,
    )
    run_here(config, tmp_path / "run")
    run = run_here(config | {"metrics": ["auc", "gmean", "mcc", "log_loss"]}, tmp_path / "run")
    rows = pd.concat(prediction_frames(run))
    y, predicted, probabilities = rows["target"], rows["prediction"], rows.filter(like="p_")
    expected = {
        "accuracy": metrics.accuracy_score(y, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, predicted),
        "f1": metrics.f1_score(y, predicted, average="macro"),
        "auc": metrics.roc_auc_score(y, probabilities, multi_class="ovr"),
        "gmean": metrics.recall_score(y, predicted, average=None).prod() ** (1 / 3),
        "mcc": metrics.matthews_corrcoef(y, predicted),
        "log_loss": metrics.log_loss(y, probabilities),
    }
    assert {name: run.cells[0].statistic(f"test_{name}", "mean") for name in expected} == pytest.approx(
        expected
    )
    np.testing.assert_array_equal(
        np.sum(run.cells[0].recorded("confusion"), axis=0), metrics.confusion_matrix(y, predicted)
    )


def test_a_users_model_and_metric_get_class_codes(tmp_path, iris):
    (tmp_path / "own.py").write_text(OWN)
    models = [f"{tmp_path}/own.py:Nearest", "sklearn.naive_bayes:GaussianNB"]
    config = config_of(tmp_path, models, metrics=[f"{tmp_path}/own.py:misses", "log_loss"])
    scores = export_frame(run_here(config, tmp_path / "run"))
    np.testing.assert_allclose(scores["test_misses"], 75 * (1 - scores["test_accuracy"]))
    assert list(scores["test_log_loss"].isna()) == [True, True, False, False]
    written = (tmp_path / "run" / "records.jsonl").read_bytes()
    run_here(config, tmp_path / "run")
    assert (tmp_path / "run" / "records.jsonl").read_bytes() == written


def test_changing_the_test_labels_changes_no_prediction(tmp_path, iris):
    iris[::2].to_csv(tmp_path / "train.csv", index=False)
    models = ["stacked-committee", {"model": "rvfl", "C": [0.1, 10], "select": "cv"}, "svm"]
    found = []
    for shift in (0, 7):
        iris[1::2].assign(species=np.roll(iris["species"][1::2], shift)).to_csv(
            tmp_path / "test.csv", index=False
        )
        data = {"path": str(tmp_path / "train.csv"), "test_path": str(tmp_path / "test.csv")}
        config = config_of(tmp_path, models, datasets=[data], repetitions=1, save_predictions=True)
        found.append(
            pd.concat(prediction_frames(run_here(config, tmp_path / f"run{shift}"))).drop(columns="target")
        )
    pd.testing.assert_frame_equal(*found)


def test_a_class_that_only_the_test_file_has_is_missed(tmp_path, iris):
    iris[:100].to_csv(tmp_path / "train.csv", index=False)
    data = {"path": str(tmp_path / "train.csv"), "test_path": str(tmp_path / "iris.csv")}
    config = config_of(
        tmp_path, ["ridge-elm", "stacked-committee", "svm", "logistic"], datasets=[data], repetitions=1
    )
    np.testing.assert_allclose(
        export_frame(run_here(config, tmp_path / "run"))["test_accuracy"], 2 / 3, atol=0.01
    )


@pytest.mark.parametrize("grouped", [False, True])
def test_splits_and_folds_give_each_class_its_share(grouped):
    strata, rng = np.repeat([0, 1, 2], [150, 30, 20]), np.random.default_rng(0)
    groups = np.arange(200) // 2 if grouped else None
    for _ in range(10):
        assert list(np.bincount(strata[divide(200, 120, groups, rng, strata)[0]])) == [90, 18, 12]
        assert all(
            list(np.bincount(strata[own])) == [30, 6, 4] for _, own in folds(200, 5, groups, rng, strata)
        )


def test_a_run_is_stratified_and_label_noise_changes_that_share_of_the_training_labels(tmp_path):
    data = labelled(tmp_path, ["lone", *["common"] * 79, *["rare"] * 20])
    assert "only one row has 'lone'" in data.warnings[0]
    clean, noisy = (
        make_split(splitter(data, Protocol(copies="anywhere")), 1, Scenario(label_noise=share))
        for share in (0, 0.2)
    )
    assert list(np.bincount(clean.training.labels)) in ([39, 1, 10], [40, 0, 10])  # 'lone' may be tested
    assert np.sum(clean.training.y != noisy.training.y) == 10
    np.testing.assert_array_equal(clean.y_test, noisy.y_test)


def test_numbers_are_classes_only_if_that_is_asked_for(tmp_path):
    numbers = labelled(tmp_path, [10, 2, 1] * 4)
    assert not numbers.classes and "`classes: true`" in numbers.warnings[-1]
    assert labelled(tmp_path, ["007", "cat", "dog"] * 4).classes == ("007", "cat", "dog")
    assert labelled(tmp_path, [10, 2, 1] * 4, classes=True).classes == ("1", "2", "10")
    assert labelled(tmp_path, ["007", "7", "1.0"] * 4, classes=True).classes == ("1.0", "007", "7")
    (tmp_path / "t.arff").write_text(
        "@relation t\n@attribute x real\n@attribute y {1,2}\n@data\n" + "1,1\n2,2\n" * 3
    )
    declared, overruled = (
        load_dataset(DataSpec(name="t", path="t.arff", classes=given), tmp_path) for given in (None, False)
    )
    assert declared.classes == ("1", "2") and list(overruled.target[:2]) == [1, 2] and not overruled.classes


def test_labels_that_differ_in_case_or_spacing_are_one_unless_they_may_be_codes(tmp_path):
    assert labelled(tmp_path, ["Yes", "Yes", " yes ", "no", "no", "NO"] * 2).classes == ("Yes", "no")
    assert labelled(tmp_path, ["5 m²", "none", "none", "none."] * 3).classes == ("5 m²", "none")
    with pytest.raises(DataError, match="differ only in case"):
        labelled(tmp_path, ["AA", "Aa", "aa"] * 4)
    assert labelled(tmp_path, ["AA", "Aa", "aa"] * 4, classes=True).classes == ("AA", "Aa", "aa")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["cat"] * 9, "'cat' in every row"),
        ([f"name {chr(97 + n)}" for n in range(12)], "too many to be classes"),
    ],
)
def test_a_target_that_cannot_be_learnt_is_refused(tmp_path, labels, message):
    with pytest.raises(DataError, match=message):
        labelled(tmp_path, labels)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"models": ["svr"]}, "svr is for a numeric target, but the target of iris holds classes"),
        ({"metrics": ["rmse"]}, "rmse cannot score a target that holds classes"),
        ({"table": {"metric": "mae"}}, "mae cannot score"),
        ({"protocol": {"outliers": 0.1}}, "outliers cannot apply. Use label_noise"),
    ],
)
def test_what_has_no_meaning_for_classes_is_refused_before_any_fit(tmp_path, iris, keys, message):
    with pytest.raises(ConfigError, match=message):
        run_here(config_of(tmp_path) | keys, tmp_path / "run")
    assert not (tmp_path / "run" / "records.jsonl").exists()


def test_a_run_has_one_kind_of_target(tmp_path, iris):
    config, numeric = config_of(tmp_path), {"path": str(write_data(tmp_path / "numbers.csv"))}
    with pytest.raises(ConfigError, match="One run has one kind of target"):
        run_here(config | {"datasets": [*config["datasets"], numeric]}, tmp_path / "run")
    with pytest.raises(ConfigError, match="svm is for classes"):
        run_here(config | {"datasets": [numeric], "models": ["svm"]}, tmp_path / "run")


def test_a_published_accuracy_is_verified_and_quoted_as_a_percentage(tmp_path, iris):
    table = "dataset,model,measure,value\niris,ridge-elm,test_accuracy_median,40.0{}\n"
    table += "iris,theirs,test_accuracy_median,91.5%\n"
    (tmp_path / "paper.csv").write_text(table.format(""))
    config = config_of(tmp_path, published=str(tmp_path / "paper.csv"))
    with pytest.raises(ConfigError, match=r"write 40\.0%"):
        run_here(config, tmp_path / "run")
    (tmp_path / "paper.csv").write_text(table.format("%"))
    run_here(config, tmp_path / "run")
    assert " 91.5" in cli("table", "run", "--reported", cwd=tmp_path).stdout
    verdicts = read_csv(cli("verify", "run", "--format", "csv", cwd=tmp_path).stdout)
    assert list(verdicts["verdict"]) == ["differs", "not run"]


def test_figures_show_percentages_and_their_digits_are_not_given_to_other_metrics(tmp_path, iris):
    config = config_of(
        tmp_path, [{"model": "ridge-elm", "C": [0.1, 1]}], metrics=["mcc"], table={"digits": 1}
    )
    run = run_here(config, tmp_path / "run")
    scores = export_frame(run).groupby("C")[["test_accuracy", "test_mcc"]].median()
    (axes,) = curve_chart(run, criterion_of(run), "C", curve_panels(run.cells, "C")).figure.axes
    np.testing.assert_allclose(axes.lines[0].get_ydata(), 100 * scores["test_accuracy"])
    assert f"{scores['test_mcc'].iloc[0]:.3f}" in cli("table", run.path, "--metric", "mcc").stdout
    assert criterion_of(run, "mcc").digits == 3 and criterion_of(run, "balanced_accuracy").digits == 1


def test_a_class_called_na_is_named_as_a_gap_and_the_advice_keeps_it(tmp_path):
    labels = ["NA", "EU", "AS"] * 6
    assert "--read text=y" in labelled(tmp_path, labels).warnings[0]
    assert labelled(tmp_path, labels, text=["y"]).classes == ("AS", "EU", "NA")


def test_least_squares_that_blows_up_still_gives_useful_probabilities(tmp_path, iris):
    """A hundred neurons interpolate half of iris, which also has a row twice."""
    config = config_of(tmp_path, ["elm", "os-elm"], metrics=["log_loss"], repetitions=6)
    losses = export_frame(run_here(config, tmp_path / "run"))["test_log_loss"]
    assert losses.notna().all() and losses.mean() < 0.7 * np.log(3)
