import re
from dataclasses import replace

import numpy as np
import pytest

from elmbench.report.filters import wanted_cells
from elmbench.report.tables.escape import csv_text
from elmbench.report.tables.layouts import run_tables
from elmbench.report.tables.render import render
from elmbench.results.frames import export_frame, summary_frame
from tests.helpers import read_csv, run_here

GRID = {
    "model": ["best-member", "ls-committee", "bayes-committee"],
    "neurons": [5, 10, 15],
    "members": [3, 6],
}
LAYOUT = {"rows": {"neurons": [5, 15]}, "columns": "members", "wins": True, "digits": 2}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    config = {"datasets": ["diabetes"], "repetitions": 5, "models": [GRID], "table": LAYOUT}
    return run_here(config, tmp_path_factory.mktemp("grid"))


def numbers(table):
    return np.array([[float(entry.text) for entry in row[table.label_columns :]] for row in table.rows])


def by_hand(run, column, stat):
    rows = export_frame(run).query("neurons != 10")
    return (
        rows.groupby(["model", "neurons", "members"], sort=False)[column].agg(stat).to_numpy().reshape(6, 2)
    )


@pytest.mark.parametrize(
    ("changes", "column", "stat"),
    [
        ({}, "test_mae", "median"),
        ({"metric": "rmse", "stat": "mean"}, "test_rmse", "mean"),
        ({"units": "original"}, "test_mae_original", "median"),
        ({"metric": "r2"}, "test_r2", "median"),
    ],
)
def test_a_layout_shows_the_statistic_of_the_exported_rows(run, changes, column, stat):
    (table,) = run_tables(run, changes | {"digits": 6})
    assert table.header[3:] == ["3", "6"]
    np.testing.assert_allclose(numbers(table), by_hand(run, column, stat), atol=1e-6)
    assert f"{stat} test" in table.title and "over 5 repetitions" in table.title


@pytest.mark.parametrize(("metric", "best"), [("mae", np.min), ("r2", np.max)])
@pytest.mark.parametrize("digits", [1, 3])
def test_wins_ties_and_bold_follow_the_printed_values(run, metric, best, digits):
    (table,) = run_tables(run, {"metric": metric, "bold_best": True, "digits": digits})
    values = numbers(table).reshape(3, 4)
    leading = values == best(values, axis=0)
    wins = (leading & (leading.sum(axis=0) == 1)).sum(axis=1)
    counts = re.findall(r"\d+", table.notes[0].partition(":")[2])
    assert list(map(int, counts)) == [*wins, 4 - wins.sum()]
    bold = np.reshape([entry.bold for row in table.rows for entry in row[3:]], (3, 4))
    assert bold.sum(axis=1).tolist() == (values == best(values)).any(axis=1).tolist()
    assert (values[bold] == best(values)).all()


@pytest.mark.parametrize(("output_format", "mark"), [("text", "†"), ("markdown", "†"), ("latex", "\\dag")])
def test_what_looks_at_the_test_set_is_marked(run, output_format, mark):
    text = render(run_tables(run), output_format)
    assert f"best-member {mark}" in text and "Looks at the test set" in text
    assert mark not in render(
        run_tables(run, cells=wanted_cells(run.cells, models=["ls-committee"])), output_format
    )


def test_the_csv_has_every_cell_whatever_the_layout_shows(run):
    frame = read_csv(csv_text(summary_frame({".": run})))
    assert len(frame) == 18
    assert (frame["looks_at_test"] == (frame["model"] == "best-member")).all()
    expected = export_frame(run).groupby(["model", "neurons", "members"], sort=False)["test_rmse"].std()
    np.testing.assert_allclose(frame["test_rmse_std"], expected, rtol=1e-12)


def test_missing_repetitions_and_shared_times_are_marked(run):
    longer = replace(run, manifest=run.manifest.model_copy(update={"repetitions": 8}))
    (table,) = run_tables(longer, {"metric": "seconds"})
    assert all(entry.text.endswith("‡ [5]") for row in table.rows for entry in row[3:])
    assert (summary_frame({".": longer})["missing"] == 3).all()


def test_without_a_layout_each_cell_has_a_row_that_names_its_options(run):
    (table,) = run_tables(run, {"rows": {}, "columns": None})
    assert len(table.rows) == 18
    assert table.rows[-1][1].text == "bayes-committee (neurons=15, members=6)"
    assert table.header[2:] == ["Train MAE", "Test MAE", "95% coverage", "Seconds"]


def test_the_anhna_layout_has_mean_and_spread_in_blocks_of_data_sets(tmp_path):
    layout = {"metric": "rmse", "stat": "mean", "spread": True, "columns": "dataset", "wrap": 1, "digits": 4}
    layout["measures"] = ["train", "test", "neurons"]
    models = [{"model": "anhna-de", "population": 5, "generations": 1}]
    datasets = ["diabetes", {"name": "fewer", "card": "diabetes", "train": 150}]
    run = run_here({"datasets": datasets, "models": models, "repetitions": 3, "table": layout}, tmp_path)
    rows = export_frame(run).query("dataset == 'fewer'")
    _, second = run_tables(run)
    assert second.spans == [("fewer", 3)]
    assert [entry.text for entry in second.rows[0][2:]] == [
        f"{rows['test_rmse'].mean():.4f} ± {rows['test_rmse'].std():.4f}",
        f"{rows['active_neurons'].median():.0f} ± {rows['active_neurons'].std():.2f}",
    ]


def test_a_model_outside_the_grid_meets_every_setting(tmp_path):
    models = [{"model": "mean-committee", "neurons": [1, 2], "members": [1, 2]}, "ridge"]
    layout = {"rows": "neurons", "columns": "members", "wins": True}
    run = run_here({"datasets": ["diabetes"], "models": models, "repetitions": 1, "table": layout}, tmp_path)
    assert (
        run_tables(run)[0].notes[0]
        == "Wins in 4 comparisons at 3 decimals: mean-committee 0, ridge 4; ties 0."
    )


def test_hidden_cells_are_named_and_a_list_that_matches_nothing_hides_nothing(run):
    assert "Not shown, but in the CSV: neurons 10." in run_tables(run)[0].cautions
    assert len(run_tables(run, {"rows": {"neurons": [77]}})[0].rows) == 9


def test_interval_widths_follow_the_units(run):
    scaled, original = (
        run_tables(
            run,
            {"measures": "interval_width", "units": units},
            cells=wanted_cells(run.cells, models=["bayes-committee"]),
        )[0]
        for units in ("scaled", "original")
    )
    assert "median interval width" in original.title and "own units" in original.title
    assert numbers(original) / numbers(scaled) == pytest.approx(77, rel=0.1)  # the target's deviation
