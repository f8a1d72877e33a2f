"""The committed runs are whole, are what this code computes, and show what the docs say."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.experiment.load import load_experiment
from elmbench.report.tables.files import table_files
from elmbench.results.frames import export_frame, summary_frame
from elmbench.results.records import Records
from elmbench.results.run import Run
from elmbench.runner.coordinator import RunOptions, plan_experiment
from tests.helpers import run_here

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "results" / "reference"
NAMES = [
    "bayes_committee",
    "anhna",
    "anhna_holdout",
    "leaderboard",
    "huang2006",
    "liang2006",
    "field",
    "outliers",
    "suite",
    "uci",
    "tabarena",
    "classes",
    "delgado2014",
    "liang2006_classes",
    "akhtar2024",
    "imbalanced",
    "gao2022",
    "series",
]


@cache
def reference(name):
    return Run.open(REFERENCE / name)


@pytest.mark.parametrize("name", NAMES)
def test_the_run_is_whole_and_its_tables_are_current(name):
    assert (summary_frame({".": reference(name)})["missing"] == 0).all()
    assert table_files(reference(name))["tables.txt"] == (REFERENCE / name / "tables.txt").read_text("utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_the_shipped_config_finds_nothing_left_to_compute(shared_datasets, name):
    plan = plan_experiment(load_experiment(name), REFERENCE / name, RunOptions())
    assert not plan.unavailable
    assert next(plan.tasks(Records.read(REFERENCE / name)), None) is None


@pytest.mark.parametrize(
    ("name", "models"),
    [
        ("bayes_committee", ["ls-committee", "bayes-committee"]),
        ("anhna", ["elm", "elm-bip"]),
        ("leaderboard", ["bayes-elm", "ridge-committee", "tuned-committee"]),
        ("field", ["kernel-elm", "ed-rvfl", "op-elm", "robust-elm"]),
        ("outliers", ["ridge-elm", "weighted-elm"]),
    ],
)
def test_a_fresh_repetition_gives_the_stored_numbers(shared_datasets, tmp_path, name, models):
    """Searches are left out, and the tuned committee gets 1%: both amplify another processor's rounding."""
    config = load_experiment(name, repetitions=1).resolved
    fresh = export_frame(run_here(config, tmp_path, datasets=["housing"], models=models))
    stored = export_frame(reference(name)).query(
        "dataset == 'housing' and repetition == 1 and model in @models"
    )
    tolerance = np.where(fresh["model"] == "tuned-committee", 1e-2, 1e-6)
    assert len(fresh) == len(stored) >= len(models)
    assert (np.abs(fresh["test_mae"].to_numpy() / stored["test_mae"].to_numpy() - 1) < tolerance).all()


@pytest.mark.parametrize(
    ("name", "dataset", "model", "measure", "tolerance"),
    [
        ("suite", "yacht", "stacked-committee", "test_rmse", 0.03),
        ("classes", "wine", "stacked-committee", "test_log_loss", 0.03),
        ("classes", "wine", "rvfl", "test_log_loss", 1e-6),
        ("series", "airline:h3", "rvfl", "test_mase", 1e-6),
        ("series", "airline:h3", "stacked-committee", "test_mase", 0.03),
    ],
)
def test_a_fresh_stacked_class_or_series_cell_gives_the_stored_number(
    shared_datasets, tmp_path, name, dataset, model, measure, tolerance
):
    """The stacked committee gets 3%, since its tuning amplifies another processor's rounding."""
    config = load_experiment(name, repetitions=1).resolved
    runs = run_here(config, tmp_path, datasets=[dataset], models=[model]), reference(name)
    fresh, stored = (export_frame(run).set_index(["dataset", "model", "repetition"]) for run in runs)
    assert fresh.at[(dataset, model, 1), measure] == pytest.approx(
        stored.at[(dataset, model, 1), measure], rel=tolerance
    )


def test_table_2_reproduces_where_it_is_neither_misprinted_nor_unstable():
    published = pd.read_csv(ROOT / "configs" / "published" / "bayes_committee.csv")
    cells = summary_frame({".": reference("bayes_committee")}).merge(published)
    cells = cells.query("dataset not in ('abalone', 'autoprice')")
    deviation = (cells["test_mae_median"] / cells["value"] - 1).abs()
    assert len(cells) == 225
    assert (deviation <= 0.05).sum() >= 215
    assert (deviation.groupby(cells["dataset"]).median() < 0.03).all()


def test_nothing_on_the_leaderboards_looks_at_the_test_set():
    cells = [
        cell for name in ("leaderboard", "field", "suite", "uci") for cell in reference(name).manifest.cells
    ]
    assert not any(cell.looks_at_test for cell in cells)


def test_a_fresh_choice_on_test_rows_gives_the_stored_accuracy(shared_datasets, tmp_path):
    config = load_experiment("akhtar2024", {"select": "test"}).resolved | {"table": None, "published": None}
    fresh = export_frame(run_here(config, tmp_path, datasets=["hepatitis"], models=["rvfl", "if-rvfl"]))
    stored = export_frame(reference("akhtar2024")).query("dataset == 'hepatitis' and select == 'test'")
    means = [frame.groupby("model")["test_accuracy"].mean()[["rvfl", "if-rvfl"]] for frame in (fresh, stored)]
    np.testing.assert_allclose(*means)
