"""The interval of `verify` is for repeats of the study, and holds none of the spread between folds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from elmbench.report.verify.verification import verify_runs
from tests.helpers import run_here
from tests.report.made_up import made_up_run

FOLD_MEANS = np.array([0.2, 0.5, 0.3, 0.6])


def judged(run, folder, *values, measure="test_mae_mean"):
    (cell,) = run.cells
    rows = [f"{cell.dataset},{cell.model},{measure},{value}" for value in values]
    (folder / "paper.csv").write_text("\n".join(["dataset,model,measure,value", *rows]))
    (one,) = verify_runs({"run": run}, folder / "paper.csv")
    return next(one.verdicts.itertuples()), " ".join(one.cautions)


def on_folds(rounds, **protocol):
    return made_up_run({"d": {"a": np.ravel(rounds).tolist()}}, folds=4, **protocol)


@pytest.mark.parametrize("resample", [False, True])
def test_the_interval_comes_from_the_means_of_rounds(tmp_path, resample):
    rounds = FOLD_MEANS + np.random.default_rng(0).normal(0, 0.01, (6, 4))
    row, _ = judged(on_folds(rounds, resample=resample), tmp_path, "0.450000")
    low, high = stats.t.interval(0.95, 5, rounds.mean(), np.sqrt(2) * stats.sem(rounds.mean(axis=1)))
    assert (row.low, row.high, row.verdict) == (
        pytest.approx(low, abs=1e-6),
        pytest.approx(high, abs=1e-6),
        "differs",
    )


@pytest.mark.parametrize("stat", ["mean", "median"])
def test_about_95_percent_of_honest_repeats_on_fixed_folds_agree(tmp_path, stat):
    rng, folds, agreed = np.random.default_rng(1), np.array([0.2, 0.4, 0.41, 0.6]), []
    for ours in folds + rng.normal(0, 0.02, (12, 10, 4)):
        row, _ = judged(on_folds(ours, resample=False), tmp_path, "0.400000", measure=f"test_mae_{stat}")
        repeats = getattr(np, stat)(folds + rng.normal(0, 0.02, (200, 10, 4)), axis=(1, 2))
        agreed.append(np.mean((row.low <= repeats) & (repeats <= row.high)))
        assert row.high - row.low < 0.1
    assert np.mean(agreed) > 0.88


@pytest.mark.parametrize(
    ("rounds", "words"),
    [([FOLD_MEANS], "no interval on d: with one round"), ([FOLD_MEANS] * 3, "every round gives a the same")],
)
def test_one_round_or_a_seedless_model_has_no_interval(tmp_path, rounds, words):
    run = on_folds(rounds, resample=False)
    row, cautions = judged(run, tmp_path, "0.450")
    assert np.isnan([row.low, row.high]).all() and row.verdict == "differs" and words in cautions
    assert judged(run, tmp_path, "0.400")[0].verdict == "agrees"


def test_a_round_that_lacks_a_fold_does_not_widen_the_interval(tmp_path):
    rounds = FOLD_MEANS + np.random.default_rng(0).normal(0, 0.001, (6, 4))
    rounds[2, 3] = np.nan
    row, _ = judged(on_folds(rounds, resample=False), tmp_path, "0.450")
    assert row.high - row.low < 0.01


def test_on_a_file_of_splits_an_accuracy_is_close_within_one_point(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=120)
    pd.DataFrame({"x": x, "k": np.where(x + rng.normal(size=120) > 0, "a", "b")}).to_csv(
        tmp_path / "d.csv", index=False
    )
    parts = [
        (fold + 1, "test" if row % 4 == fold else "train", row + 1) for fold in range(4) for row in range(120)
    ]
    pd.DataFrame(parts, columns=["repetition", "split", "row"]).assign(dataset="d").to_csv(
        tmp_path / "splits.csv", index=False
    )
    config = {
        "repetitions": 4,
        "datasets": [{"path": str(tmp_path / "d.csv")}],
        "protocol": {"splits": str(tmp_path / "splits.csv")},
        "models": ["kernel-elm"],
    }
    run = run_here(config, tmp_path / "run")
    ours = run.rows["test_accuracy"].mean()
    found = [
        judged(run, tmp_path, f"{ours + gap:.4f}", measure="test_accuracy_mean")[0].verdict
        for gap in (0, 0.009, -0.009, 0.011, -0.011, 0.2)
    ]
    assert found == ["agrees", "close", "close", "differs", "differs", "differs"]
