"""Quoted rows, choices, times, merged runs and the note on intervals."""

import numpy as np
import pytest

from elmbench.errors import ConfigError
from elmbench.report.tables.layouts import run_tables
from elmbench.results.frames import export_frame
from tests.helpers import read_csv, run_here, write_data
from tests.report.made_up import FORMULA, command, made_up_run, saved, with_entries, with_manifest

PUBLISHED = """dataset,model,outliers,measure,value,spread,note
d,Theirs,,test_rmse_original_mean,0.010,0.20,Table 4
d,Theirs,0.2,test_rmse_original_mean,77.70,,Table 4
d,Another,,test_r2_median,0.123,,
d,elm,0,test_rmse_original_mean,55.5,,
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "paper.csv").write_text(PUBLISHED)
    config = {
        "repetitions": 4,
        "published": str(folder / "paper.csv"),
        "datasets": [{"name": "d", "path": str(write_data(folder / "d.csv"))}],
        "protocol": {"outliers": [0, 0.2]},
        "models": [
            {"model": "elm", "neurons": 5},
            {"model": "ridge-elm", "label": FORMULA, "neurons": 10, "C": [1e-4, 1e-3, 1e-2], "select": "cv"},
        ],
    }
    return run_here(config, folder / "run")


def flat(*arguments):
    return " ".join(command(*arguments).split())


def test_a_quote_stands_only_in_its_own_measure_and_scenario(study):
    asked = {"metric": "rmse", "stat": "mean", "units": "original", "spread": True, "measures": "test"}
    (table,) = run_tables(study, asked | {"reported": True, "bold_best": True, "wins": True})
    assert [[entry.text for entry in table.rows[row][2:]] for row in (2, 5)] == [
        ["Theirs (quoted)", "0.010 ± 0.20"],
        ["Theirs (quoted)", "77.70"],
    ]
    assert len(table.rows) == 6 and table.rows[2][-1].bold and "Theirs" not in table.notes[0]
    assert any("Theirs: Table 4." in note for note in table.notes)
    for other in (
        {"reported": False},
        {"reported": True, "units": "scaled"},
        {"reported": True, "stat": "median"},
    ):
        assert [len(table.rows) for table in run_tables(study, asked | other)] == [4]


def test_reported_adds_the_tables_that_the_quotes_need(study):
    text = flat("table", study.path, "--reported")
    assert (
        text.index("mean test RMSE")
        < text.index("Theirs (quoted) 0.010")
        < text.index("median test R²")
        < text.index("Another (quoted) 0.123")
    )
    assert "55.5" not in text
    rows = read_csv(command("table", study.path, "--reported", "--format", "csv")).query("quoted")
    assert list(rows["test_rmse_original_mean"].dropna()) == [0.01, 77.7]


def test_a_summary_for_each_scenario_holds_the_quotes_outside_its_tests(study, caplog):
    asked = ("compare", study.path, "--summary", "--metric", "rmse", "--stat", "mean")
    clean, corrupted = flat(*asked).split("with outliers=0.2")
    assert "own units" in clean and "*0.010 ± 0.20" in clean and "77.70" in corrupted and "77.70" not in clean
    rows = read_csv(command(*asked, "--format", "csv"))
    assert list(rows.groupby("outliers")["mean_rank"].sum()) == [3, 3] and len(rows) == 4
    assert "Theirs" not in flat(*asked, "--no-reported") + flat(*asked, "--units", "scaled")
    assert "they give test_rmse_original_mean" in caplog.text


def test_choices_are_counted_and_a_crowded_edge_is_warned_of(study, caplog):
    rows = read_csv(command("table", study.path, "--chosen", "--format", "csv")).query("count > 0")
    expected = export_frame(study).query("model != 'elm'").groupby(["outliers", "C"]).size()
    assert rows.set_index(["outliers", "value"])["count"].to_dict() == expected.to_dict()
    assert set(rows["model"]) == {f"'{FORMULA}"}
    assert "its largest C, 0.01" in caplog.text and "edge of its grid" in caplog.text
    assert "d (outliers=0.2) C=0.01 (4/4)" in flat("table", study.path, "--chosen")
    with pytest.raises(ConfigError, match="select"):
        command("table", study.path, "--chosen", "--model", "elm")


@pytest.mark.parametrize(
    ("grid", "picks", "warned"),
    [
        ([1, 2, 3], [1, 1, 2, 3], False),
        ([1, 2, 3], [1, 1, 1, 3], True),
        ([0, 1, 2], [0] * 4, False),
        (["a", "b", "c"], ["c"] * 4, False),
        ([1, 2, 3], [[3, 3], [3, 2], [3, 3], [1, 3]], True),
    ],
)
def test_only_an_edge_that_could_be_moved_gets_a_warning(tmp_path, caplog, grid, picks, warned):
    run = made_up_run({"d": {"m": range(4)}}, options={"m": ("m", {"select_from": {"k": grid}})})
    run = with_entries(run, lambda entry: {"selected": {"k": picks[int(entry["test_mae"])]}})
    command("table", saved(run, tmp_path / "run"), "--chosen")
    assert ("edge" in caplog.text) == warned


def test_the_times_stand_apart_and_a_tuned_total_is_marked(study):
    lines = command("table", study.path, "--times", "--stat", "mean", "--digits", "7").splitlines()
    plain, tuned = (next(line for line in lines if label in line).split() for label in (" elm ", FORMULA))
    rows = export_frame(study).query("model != 'elm' and outliers == 0")
    expected = rows[["fit_seconds", "predict_seconds", "select_seconds", "seconds"]].mean()
    assert list(map(float, tuned[1:5])) == pytest.approx(list(expected), abs=1e-7)
    assert (tuned[-1], plain[-2]) == ("§", "–") and "§" not in plain


def test_table_merges_runs_with_their_names_and_takes_spread(tmp_path):
    first = saved(made_up_run({"d": {"a": [1.0, 3.0]}}), tmp_path / "first")
    second = with_manifest(made_up_run({"d": {"b": [0.5, 0.5]}}), tables=[{"names": {"b": "Bee"}}])
    text = flat("table", first, saved(second, tmp_path / "second"), "--spread", "--bold-best")
    assert "d a 2.000 ± 1.414 2.000 ± 1.414 Bee 0.500 ± 0.000 *0.500 ± 0.000" in text


@pytest.mark.parametrize("plain", [{}, {"plain": [0.9]}, {"plain": [0.1]}])
def test_bold_marks_one_value_of_each_data_set(plain):
    options = {f"{n}{m}": ("grid", {"neurons": n, "members": m}) for n in range(3) for m in range(3)}
    errors = {label: [0.5 - int(label) / 1e6] for label in options} | plain
    layout = {"rows": "neurons", "columns": "members", "bold_best": True}
    (table,) = run_tables(made_up_run({"d": errors, "e": errors}, options=options), layout)
    best = "0.100" if plain == {"plain": [0.1]} else "0.500"
    assert [entry.text for row in table.rows for entry in row if entry.bold] == [best] * 2


@pytest.mark.parametrize(
    ("coverages", "measures", "said"),
    [
        ([0.26] * 8, None, True),
        ([0.26] * 8, "interval_width", True),
        ([0.26] * 8, "test", False),
        ([0.91] * 50, None, False),
        ([0.85], None, False),  # 17 of 20 rows may be chance
    ],
)
def test_intervals_that_fall_short_get_a_note(coverages, measures, said):
    run = made_up_run({"d": {"m": np.array(coverages)}})
    run = with_entries(run, lambda entry: {"coverage": entry["test_mae"], "interval_width": 1.0})
    notes = run_tables(run, {"measures": measures})[0].notes
    assert notes == (["The 95% intervals fall short: m on d, covering 26%."] if said else [])
