"""What a release has promised: its results folders open, and its names keep working."""

import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.bundles import archive
from elmbench.experiment.load import load_experiment
from elmbench.report.tables.layouts import run_tables
from elmbench.report.tables.render import render
from elmbench.results.frames import export_frame, split_frames
from elmbench.results.manifest import FORMAT_VERSION
from elmbench.results.records import Records
from elmbench.results.run import Run
from elmbench.runner.coordinator import RunOptions, plan_experiment
from tests.helpers import run_here

FIXTURES = Path(__file__).parent / "fixtures"
EVERY_MODEL = FIXTURES / "every_model"


def assert_exports_as_released(run, fixture):
    found = {
        "export.csv": elmbench.load_results(run.path),
        "predictions.csv": elmbench.load_predictions(run.path),
        "splits.csv": pd.concat(split_frames(run), ignore_index=True),
    }
    for name, frame in found.items():
        then = pd.read_csv(fixture / name)
        assert len(frame) == len(then)
        for column in then.dropna(axis=1, how="all"):
            known = then[column].notna()
            now, expected = frame[column][known].tolist(), then[column][known].tolist()
            assert now == (pytest.approx(expected, rel=1e-12) if then[column].dtype == float else expected)
    assert not run.records.damaged


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_folder_of_each_format_opens_whole(version):
    run = Run.open(FIXTURES / f"format{version}" / "run")
    assert_exports_as_released(run, FIXTURES / f"format{version}")
    assert [len(curves["fitness"]) for cell in run.cells for curves in cell.recorded("curves")] == [3, 3]
    assert "meant to fail" in render(run_tables(run), "text")


@pytest.mark.parametrize(("kind", "figure"), [("classes", "56.67"), ("series", "1.068")])
def test_a_released_folder_of_classes_or_of_a_series_opens_whole(kind, figure):
    run = Run.open(FIXTURES / f"format3-{kind}" / "run")
    assert_exports_as_released(run, FIXTURES / f"format3-{kind}")
    assert figure in render(run_tables(run), "text")


def test_a_released_bundle_of_classes_holds_its_records_and_its_study(tmp_path):
    archive.unpack(FIXTURES / "bundle1-classes.zip", tmp_path)
    assert_exports_as_released(Run.open(tmp_path / "run"), FIXTURES / "format3-classes")
    assert len(export_frame(run_here(tmp_path / archive.CONFIG, tmp_path / "again"))) == 4


@pytest.mark.parametrize(
    ("name", "positional", "keywords"),
    [
        (
            "run",
            "config out",
            "repetitions seed overrides datasets models recompute jobs scheduler timeout debug progress",
        ),
        ("load_results", "path", ""),
        ("load_predictions", "path", ""),
        ("ELMRegressor", "neurons", "activation weights bias direct_links standardize random_state"),
        (
            "CommitteeRegressor",
            "neurons members",
            "rule activation weights bias prior_mean alpha noise_variance leave_one_out random_state",
        ),
        (
            "AnhnaRegressor",
            "optimiser",
            "population generations max_neurons min_neurons validation search_rows direct_links random_state",
        ),
        (
            "TunedCommitteeRegressor",
            "neurons members",
            "iterations tuning_neurons tuning_rows robust random_state",
        ),
    ],
)
def test_released_signatures_still_bind(name, positional, keywords):
    parameters = list(inspect.signature(getattr(elmbench, name)).parameters)
    assert parameters[: len(positional.split())] == positional.split()
    assert set(keywords.split()) <= set(parameters)


def test_a_released_config_still_loads():
    config = Run.open(FIXTURES / "format1" / "run").manifest.config
    built_in = [entry for entry in config["models"] if ":" not in str(entry["model"])]
    assert len(load_experiment(config | {"models": built_in}).variants) == 6


def test_a_released_folder_with_every_model_prints_the_same_tables_but_marks_a_tuned_time():
    run = Run.open(EVERY_MODEL / "run")
    then = (run.path / "tables.txt").read_text("utf-8")
    marked = then.replace("  0.006\n            anhna-de", "0.006 §\n            anhna-de")
    assert render(run_tables(run), "text") == marked.replace("\n‡", "\n§ Includes the time of tuning.\n‡")


def test_a_folder_of_an_earlier_runner_is_computed_again_and_not_added_to():
    plan = plan_experiment(load_experiment(EVERY_MODEL / "study.yaml"), EVERY_MODEL / "run", RunOptions())
    tasks = plan.tasks(Records.read(EVERY_MODEL / "run"))
    stored = set(pd.read_csv(EVERY_MODEL / "export.csv")["model"])
    assert {cell.label for task in tasks for cell in task.cells} == stored


def test_every_released_model_keeps_its_numbers(tmp_path):
    now = export_frame(run_here(EVERY_MODEL / "study.yaml", tmp_path))
    then = pd.read_csv(EVERY_MODEL / "export.csv")
    assert list(now["model"]) == list(then["model"])
    # These two stop an optimiser early, which amplifies another processor's rounding.
    tolerance = np.where(then["model"].isin(["tuned-committee", "gp-ard"]), 1e-3, 1e-6)
    assert list(then["model"][np.abs(now["test_rmse"] / then["test_rmse"] - 1) > tolerance]) == []
