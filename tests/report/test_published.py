"""Any paper's table: reading it, checking it, and judging it."""

import csv
import logging
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
import yaml

from elmbench.cli.verify import verify
from elmbench.errors import ConfigError, ElmbenchError
from elmbench.experiment.load import load_experiment
from elmbench.report.page import write_report
from elmbench.report.tables.render import render
from elmbench.report.verify.display import verification_tables
from elmbench.report.verify.intervals import interval, statistic
from elmbench.report.verify.samples import Sample
from elmbench.report.verify.verdicts import verdict
from elmbench.report.verify.verification import verify_runs
from elmbench.results.frames import export_frame, summary_frame
from elmbench.results.published.kept import reported_rows
from elmbench.results.published.table_file import read_rows, rows_as_csv
from elmbench.results.run import Run
from elmbench.shipped import shipped_tables
from tests.helpers import read_csv, run_here, write_data
from tests.report.made_up import MARKUP, ROOT, made_up_run

HEADER = "dataset,model,neurons,outliers,measure,value,note\n"
STUDY = {
    "repetitions": 4,
    "datasets": [{"path": "curve.csv"}],
    "protocol": {"outliers": [0, 0.2]},
    "models": [{"model": "elm", "neurons": [5, 10]}],
}
TABLE = [
    ["dataset", "model", "neurons", "measure", "value", "spread", "note"],
    ["curve", "elm", "5", "test_rmse_mean", "0.125", "0.01", ""],
    ["curve", "Müller's, tuned", "", "test_r2_median", "-1.25", "", "Table 4"],
]


def study(folder, rows=None, **changes):
    write_data(folder / "curve.csv")
    if rows is not None:
        (folder / "paper.csv").write_text(HEADER + rows)
        changes["published"] = "paper.csv"
    (folder / "study.yaml").write_text(yaml.safe_dump(STUDY | changes))
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    return run_here(study(folder), folder / "out")


def judged(run, text, folder):
    (folder / "paper.csv").write_text(text, "utf-8")
    (one,) = verify_runs({".": run}, folder / "paper.csv")
    return one


def test_true_values_agree_and_halved_ones_differ(finished, tmp_path):
    lines = [
        f"curve,elm,{cell['neurons']},{cell['outliers']},{measure},{cell[measure] * factor:.4f},\n"
        for factor in (1, 0.5)
        for _, cell in summary_frame({".": finished}).iterrows()
        for measure in ("test_rmse_original_mean", "train_mae_median", "test_mae_std")
    ]
    verdicts = judged(finished, HEADER + "".join(lines), tmp_path).verdicts
    assert verdicts["verdict"].tolist() == ["agrees"] * 12 + ["differs"] * 12
    assert verdicts["deviation"][:12].abs().max() < 0.01
    assert verdicts["outliers"].astype(float).unique().tolist() == [0, 0.2]


@pytest.mark.parametrize("stat", ["mean", "median"])
@pytest.mark.parametrize(("count", "spread", "least"), [(50, 0.3, 0.92), (10, 0.15, 0.9), (3, 0.1, 0.85)])
def test_an_honest_repeat_agrees_and_its_half_does_not(stat, count, spread, least):
    rng, agreed = np.random.default_rng(0), []
    for ours, theirs in rng.lognormal(0, spread, (200, 2, count)):
        (low, high), published = (
            interval("sampling", Sample(ours, ours[:, None]), stat),
            statistic(theirs, stat),
        )
        agreed.append([low <= published * factor <= high for factor in (1, 0.5)])
    true, halved = np.mean(agreed, axis=0)
    assert true >= least and halved == 0


def test_a_wide_spread_excuses_no_halved_value_but_gets_a_caution(tmp_path):
    run = made_up_run({"d": {"a": [0.1, 0.2, 5.7]}})
    one = judged(run, "dataset,model,measure,value\nd,a,test_mae_mean,1.00\n", tmp_path)
    assert one.verdicts["verdict"].tolist() == ["differs"]
    assert "More repetitions would tell" in one.cautions[-1]
    wider = "dataset,model,measure,value,interval,misprint\n"
    wider += "d,a,test_mae_mean,1.00,splits,\nd,a,test_mae_mean,9,,x\n"
    assert judged(run, wider, tmp_path).verdicts["verdict"].tolist() == ["agrees", "misprint"]


@pytest.mark.parametrize("repetitions", [1, 3])
@pytest.mark.parametrize(
    ("ours", "printed", "expected"),
    [
        (0.083, "0.08", "agrees"),
        (0.083, "0.080", "close"),
        (0.125, "0.13", "agrees"),
        (0.125, "0.12", "agrees"),
        (0.0014, "1e-3", "agrees"),
        (0.0014, "1.0e-3", "differs"),
        (0.004, "0.00", "agrees"),
        (0.006, "0.00", "differs"),
        (-2.44, "−2.4", "agrees"),
        (-2.44, "-2.40", "close"),
        (-2.44, "2.44", "differs"),
        (1234.54, '"1,234.5"', "agrees"),
        (1234.54, '"1.234,5"', "agrees"),
        (0.954, "95%", "agrees"),
    ],
)
def test_a_value_agrees_at_the_digits_printed(tmp_path, repetitions, ours, printed, expected):
    run = made_up_run({"d": {"a": [ours] * repetitions}})
    one = judged(run, f"dataset,model,measure,value\nd,a,test_mae_mean,{printed}\n", tmp_path)
    assert one.verdicts["verdict"].tolist() == [expected]
    assert "nan" not in render(verification_tables([one]), "text")


def test_zero_is_never_close():
    assert verdict(0.0, 1e-9, np.nan, np.nan) == "differs"


def saved_as(path, encoding="utf-8", delimiter=",", point=".", end="\r\n"):
    with path.open("w", encoding=encoding, newline="") as stream:
        rows = [[cell.replace(".", point) for cell in row] for row in TABLE]
        csv.writer(stream, delimiter=delimiter, lineterminator=end).writerows([*rows, [""] * 7])
    return path


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "utf-8-sig"},
        {"encoding": "cp1252", "delimiter": ";", "point": ","},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"point": ",", "end": "\r"},
    ],
)
def test_the_file_is_read_as_a_spreadsheet_saves_it(tmp_path, options):
    clean = read_rows(saved_as(tmp_path / "clean.csv"))
    assert [(row.model, row.value) for row in clean] == [("elm", 0.125), ("Müller's, tuned", -1.25)]
    assert read_rows(saved_as(tmp_path / "other.csv", **options)) == clean


def test_a_workbook_is_read_and_its_copy_reads_the_same(tmp_path):
    clean = saved_as(tmp_path / "clean.csv")
    pd.read_csv(clean).dropna(how="all").rename(columns={"value": "Value"}).to_excel(
        tmp_path / "paper.xlsx", index=False
    )
    (tmp_path / "copy.csv").write_text(rows_as_csv(read_rows(tmp_path / "paper.xlsx")), "utf-8")
    assert read_rows(tmp_path / "copy.csv") == read_rows(clean)


def workbook(path, value, number_format):
    book = openpyxl.Workbook()
    book.active.append(["dataset", "model", "C", "measure", "value", "spread"])
    book.active.append(["d", "a", 1e-7, "test_mae_mean", value, value])
    for cell in book.active[2]:
        cell.number_format = number_format
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("value", "number_format", "printed"),
    [
        (1, "0.000", "1.000"),
        (100, "0", "100"),
        (0.08, "General", "0.08"),
        (0.125, "0.00", "0.13"),
        (0.5, "0.00##", "0.50"),
        (0.12345, "0.00##", "0.1235"),
        (10, "0.##", "10"),
        (1200, '#,##0.0 "m.0"', "1200.0"),
        (-2.4, "0.0_);[Red](0.00)", "-2.40"),
        (0.95, "0.0%", "0.950"),
        (0.001, "0.00E+00", "1.00e-3"),
        (1e10, "0.00E+00", "1.00e+10"),
    ],
)
def test_a_workbooks_figure_has_the_digits_that_its_cell_shows(tmp_path, value, number_format, printed):
    (row,) = read_rows(workbook(tmp_path / "paper.xlsx", value, number_format))
    assert (row.printed, row.spread, row.options) == (printed, printed.lstrip("-"), {"C": "1e-07"})


def test_a_cell_that_shows_1_000_does_not_agree_with_0_559(tmp_path):
    run = made_up_run({"d": {"a": [0.559] * 3}}, options={"a": ("a", {"C": 1e-7})})
    (one,) = verify_runs({".": run}, workbook(tmp_path / "paper.xlsx", 1, "0.000"))
    assert one.verdicts["verdict"].tolist() == ["differs"]


def test_a_workbook_whose_formats_cannot_be_read_needs_its_figures_as_text(tmp_path):
    def read(value):
        sheet = (book := xlwt.Workbook()).add_sheet("table")
        for column, cells in enumerate(
            {"dataset": "d", "model": "a", "measure": "m", "value": value}.items()
        ):
            for row, cell in enumerate(cells):
                sheet.write(row, column, cell)
        book.save(tmp_path / "paper.xls")
        return read_rows(tmp_path / "paper.xls")

    assert read("1.000")[0].printed == "1.000"
    with pytest.raises(ConfigError, match="Save it as xlsx or CSV"):
        read(1)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("curv,elm,5,0,test_mae_mean,1.0,", "unknown data set 'curv'. Did you mean 'curve'"),
        ("curve,elm,5,0,test_rsme_mean,1.0,", "Did you mean 'test_rmse_mean'"),
        ("curve,elm,,0,test_mae_mean,1.0,", "any of 2 cells. Say which, in a column for each of: neurons"),
        ("curve,elm,5,,test_mae_mean,1.0,", "column for each of: outliers"),
        ("curve,elm,5,0,test_mae_mean,1.0 ± 0.2,", "goes in a column `spread`"),
        ("curve,elm,5,0,test_mae_mean,,", "the value is empty"),
        ("curve,elm,5,0,test_mae_mean,nan,", "not a number"),
        ("curve,elm,5,0,test_mae_mean,1e999,", "out of range"),
        ('curve,elm,5,0,test_mae_mean,"1,234",', "can be read in two ways"),
        ("curve,elm,5,0,test_mae_mean,4,31", "is the value 4,31"),
    ],
)
def test_a_mistake_gets_its_line_before_anything_is_computed(tmp_path, row, words):
    config = study(tmp_path, f"curve,elm,5,0,test_mae_mean,1.0,\n{row}\n")
    with pytest.raises(ConfigError, match=f"paper.csv, line 3: .*{words}"):
        run_here(config, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dataset,model,measure,vaule\ncurve,elm,test_mae_mean,1\n", "needs a column 'value'. Is it 'vaule'"),
        ("dataset,model,nuerons,measure,value\ncurve,elm,5,test_mae_mean,1\n", "Did you mean 'neurons'"),
        ("dataset,model,measure,value,interval\ncurve,a,test_mae_mean,1,split\n", "Did you mean 'splits'"),
        ("dataset,model,measure,value\n", "no rows"),
    ],
)
def test_a_wrong_column_is_named(finished, tmp_path, text, words):
    with pytest.raises(ElmbenchError, match=words):
        judged(finished, text, tmp_path)


def test_what_may_be_a_slip_is_not_run_and_gets_a_warning(finished, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("elmbench"), "propagate", True)
    rows = "curve,ELM,,,test_mae_mean,1,\ncurve,elm,6,0,test_mae_mean,1,\nhousing,elm,5,0,test_mae_mean,1,\n"
    assert set(judged(finished, HEADER + rows, tmp_path).verdicts["verdict"]) == {"not run"}
    assert (
        "line 2: no model is called 'ELM', so its rows are only reported. Did you mean 'elm'?" in caplog.text
    )
    assert "line 3: no cell of elm has neurons=6" in caplog.text


def test_a_finished_folder_picks_the_table_up_without_computing(tmp_path, capsys):
    out = tmp_path / "out"
    run_here(study(tmp_path), out)
    records = (out / "records.jsonl").read_bytes()
    rows = f"curve,elm,5,0.2,test_mae_mean,9.0,\ncurve,{MARKUP},,,test_mae_mean,0.30,Table 4\n"
    run_here(study(tmp_path, rows), out)
    assert (out / "records.jsonl").read_bytes() == records
    assert (out / "published.csv").read_text() == HEADER + rows
    (tmp_path / "paper.csv").unlink()
    verify(out, "csv")
    assert read_csv(capsys.readouterr().out)["verdict"].tolist() == ["differs", "not run"]
    assert [(row.model, row.printed, row.note) for row in reported_rows(Run.open(out))] == [
        (MARKUP, "0.30", "Table 4")
    ]
    page = write_report(out, tmp_path / "report").read_text("utf-8")
    assert "1 differ" in page and MARKUP not in page
    assert reported_rows(run_here(study(tmp_path), out)) == []


def test_a_shipped_config_with_a_table_still_takes_any_override(tmp_path):
    data = [{"name": "mine", "path": str(write_data(tmp_path / "mine.csv"))}]
    config = load_experiment("huang2006", {"models": [{"model": "elm", "neurons": 3}]}, data, repetitions=1)
    assert verify_runs({".": run_here(config.resolved, tmp_path / "own")}) == []
    grid = {"model": "elm", "activation": ["tanh", "sigmoid"], "neurons": 20}
    config = load_experiment("huang2006", {"datasets": ["sinc"], "models": [grid]}, repetitions=1)
    (one,) = verify_runs({".": run_here(config.resolved, tmp_path / "grid")})
    assert one.verdicts["ours"].count() == 2
    assert "scale is minmax, not none" in one.cautions[0] and "activation" not in one.cautions[0]


def test_a_data_sets_own_scale_holds_until_the_command_line_sets_one():
    for overrides, expected in (({}, "none"), ({"scale": "standard"}, "standard")):
        experiment = load_experiment("huang2006", overrides)
        assert experiment.protocol_for(experiment.datasets[-1]).scale == expected


@pytest.mark.parametrize("name", shipped_tables())
def test_a_shipped_table_is_in_the_form_that_a_folder_keeps(name):
    assert rows_as_csv(read_rows(shipped_tables()[name])) == shipped_tables()[name].read_text("utf-8")


def test_published_figures_never_reach_the_code_that_computes_ours(finished, tmp_path):
    config = study(tmp_path, "curve,elm,5,0,test_mae_mean,0.987654321,\n")
    script = f"""
import sys
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
from pathlib import Path
from elmbench.experiment.load import load_experiment
from elmbench.runner.coordinator import RunOptions, fill_folder
options = RunOptions(jobs=1, debug=True, progress=False)
fill_folder(load_experiment({str(config)!r}), Path({str(tmp_path)!r}, "bare"), options, lambda run: {{}})
print(*(any(name.endswith(end) for name in opened) for end in ("curve.csv", "paper.csv")))
print(any(name.startswith(("elmbench.report", "elmbench.results.published")) for name in sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["True", "False", "False"]
    with_table = run_here(config, tmp_path / "out")
    assert export_frame(with_table)["test_mae"].equals(export_frame(finished)["test_mae"])
    assert "987654321" not in Path(tmp_path, "out", "run.json").read_text()
