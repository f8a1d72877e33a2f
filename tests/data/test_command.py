import json
import os
import sys

import pytest
from typer.testing import CliRunner

from elmbench.cli.datasets import app
from elmbench.cli.reading import data_entry
from elmbench.data.sources.data_cards import card_names
from elmbench.errors import ConfigError, DataError, DataUnavailableError
from tests.helpers import cli_process


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture
def wine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wine.csv").write_text("id;quality;colour;acid\n1;5;red;0,5\n2;7;white;\n3;9;white;0,7\n")
    return "wine.csv"


def test_listing_is_the_default():
    listing = run().stdout
    assert listing == run("list").stdout
    assert [line.split()[0] for line in listing.split("\n\n")[0].splitlines()[2:]] == card_names()


def test_show_as_json_keeps_warnings_off_standard_output(wine):
    result = run("show", wine, "--target", "Quality", "--drop", "id", "--json")
    expected = {
        "rows": 2,
        "inputs": ["colour", "acid"],
        "target": "quality",
        "target_mean": 7,
        "rows_dropped": 1,
    }
    assert json.loads(result.stdout).items() >= expected.items()
    assert "warning: wine.csv: dropped 1 row" in result.stderr


def test_show_says_how_a_file_was_read(wine):
    shown = run("show", wine, "--target", "2", "--missing", "impute", "--read", "group=id").stdout
    for part in ("3 rows, 2 inputs, 3 groups", "semicolons", "decimal comma", "2 levels: red, white"):
        assert part in shown


def test_show_credits_a_card():
    assert "Credit: Efron" in run("show", "diabetes").stdout


def test_show_suggests_a_card_or_a_file(wine):
    with pytest.raises(DataError, match="Did you mean 'housing'"):
        run("show", "hosing")
    with pytest.raises(DataError, match=r"Did you mean 'wine\.csv'"):
        run("show", "wien.csv")


def test_fetch_goes_on_after_a_failure(cache, monkeypatch):
    monkeypatch.delenv("ELMBENCH_DATA_PATH", raising=False)
    result = CliRunner().invoke(app, ["fetch", "housing", "add10", "openml:189"])
    assert result.stdout == "add10: built in\n"
    assert isinstance(result.exception, DataUnavailableError)
    assert f"Put housing.data in {cache}" in str(result.exception)
    assert "OpenML data set 189" in str(result.exception)


def test_options_become_a_config_entry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    read = ["separator=;", 'text=a,"b, c"', "text=[d]", "test_path=t.csv", "codes={e: {no: 0}}"]
    assert data_entry("runs.v2.csv.gz", "y", ["id"], "impute", read) == {
        "name": "runs.v2",
        "path": str(tmp_path / "runs.v2.csv.gz"),
        "target": "y",
        "drop": ["id"],
        "missing": "impute",
        "separator": ";",
        "text": ["a", "b, c", "d"],
        "test_path": str(tmp_path / "t.csv"),
        "codes": {"e": {"no": "0"}},
    }


@pytest.mark.parametrize(
    ("read", "message"),
    [
        ("decimal", "write KEY=VALUE"),
        ("seperator=;", "Did you mean 'separator'"),
        ("header=perhaps", "header: "),
        ("codes={", "write it as"),
    ],
)
def test_a_wrong_read_option_is_a_usage_error(read, message):
    with pytest.raises(ConfigError, match=message):
        data_entry("a.csv", None, None, None, [read])


def test_the_listing_fits_a_terminal_wherever_the_files_are(shared_datasets):
    table, folders = run().stdout.split("\n\n")
    assert max(map(len, table.splitlines())) <= 100
    assert folders.splitlines()[0] == f"folder 1: {shared_datasets}"


def test_fetch_takes_the_data_sets_of_a_config(wine, tmp_path):
    config = tmp_path / "study.yaml"
    config.write_text("datasets: [sinc, {path: wine.csv}, {name: d, card: diabetes}]\nmodels: [elm]\n")
    assert run("fetch", str(config)).stdout == "sinc: built in\ndiabetes: built in\n"
    with pytest.raises(ConfigError, match="Did you mean 'bayes_committee'"):
        run("fetch", "bayes_comittee")


def test_fetch_runs_none_of_a_configs_code(tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    models = "[mine.py:Model, {model: elm, activation: mine.py:swish}]"
    (tmp_path / "study.yaml").write_text(f"datasets: [sinc]\nmodels: {models}\nmetrics: [mine.py:loss]\n")
    assert run("fetch", str(tmp_path / "study.yaml")).stdout == "sinc: built in\n"
    assert not (tmp_path / "ran").exists()


def test_show_gives_each_output_that_a_file_declares(tmp_path):
    names = "".join(f"@attribute {name} real\n" for name in "xyz")
    (tmp_path / "two.dat").write_text(f"{names}@outputs y, z\n@data\n1,2,3\n4,5,7\n")
    shown = json.loads(run("show", str(tmp_path / "two.dat"), "--json").stdout)
    assert [(each["inputs"], each["target_mean"]) for each in shown] == [(["x"], 3.5), (["x"], 5)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
@pytest.mark.parametrize(("name", "shown"), [(b"caf\xe9", r"caf\xe9"), ("café".encode(), "café")])
def test_any_file_name_is_read_in_an_ascii_locale(tmp_path, name, shown):
    path = tmp_path / os.fsdecode(name + b".csv")
    path.write_text("größe,x\n1,2\n3,4\n5,\n", encoding="utf-8")
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    done = cli_process("datasets", "show", path, "--target", "größe", env=locale)
    assert done.stdout.startswith(shown)
    assert f"{shown}.csv: dropped 1 row" in done.stderr
