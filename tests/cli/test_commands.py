import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from elmbench.models.registry import MODELS
from tests.helpers import ERRORS, cli, cli_process, read_csv, write_data

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def quickstart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    return folder, cli("run", "quickstart", "--repetitions", 2, cwd=folder)


def test_run_prints_what_table_makes_again_and_export_has_the_promised_columns(quickstart):
    folder, done = quickstart
    out = folder / "results" / "quickstart"
    assert "bayes-committee" in done.stdout and "100%" in done.stderr
    assert (
        cli("table", "results", cwd=folder).stdout == done.stdout == (out / "tables.txt").read_text("utf-8")
    )
    for name, file in {"markdown": "tables.md", "latex": "tables.tex", "csv": "tables.csv"}.items():
        assert cli("table", out, "--format", name).stdout == (out / file).read_text("utf-8")

    rows = read_csv(cli("export", out).stdout)
    promised = {"dataset", "model", "repetition", "neurons", "members", "test_r2", "active_neurons"}
    promised |= {
        "coverage",
        "interval_width",
        "seconds",
        "error",
        *ERRORS,
        *(f"{e}_original" for e in ERRORS),
    }
    assert promised <= set(rows.columns)
    assert len(rows) == 2 * 4 * 2
    assert len(read_csv(cli("export", out, "--splits").stdout)) == 2 * (9792 + 442)


def test_table_covers_several_runs_and_filters(quickstart, tmp_path):
    for name in ("a", "b/c"):
        shutil.copytree(quickstart[0] / "results" / "quickstart", tmp_path / name)
    rows = read_csv(cli("table", tmp_path, "--format", "csv", "--dataset", "add10", "--model", "elm").stdout)
    assert rows[["run", "repetitions"]].to_numpy().tolist() == [["a", 2], ["b/c", 2]]
    assert "Did you mean 'elm'?" in cli("table", tmp_path, "--model", "elms", status=2).stderr
    assert "holds several runs" in cli("export", tmp_path, status=2).stderr


def test_help_imports_no_numpy():
    imports = cli_process("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "typer" in imports and "numpy" not in imports


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "quikstart"], "Did you mean 'quickstart'?"),
        (["run", "quickstart", "--repetitions", 0], "--repetitions: repetitions should be"),
        (["run", "quickstart", "--jobs", 0], "--jobs must be"),
        (["run", "quickstart", "--dataset", "add1"], "Did you mean 'add10'?"),
        (["run", "quickstart", "--data", "absent.csv"], "absent.csv"),
        (["run", "quickstart", "--target", "y"], "--data"),
        (["table", "."], "no run is at or under"),
    ],
)
def test_wrong_usage_is_status_2_and_writes_nothing(tmp_path, arguments, message):
    done = cli(*arguments, cwd=tmp_path, status=2)
    assert message in done.stderr
    assert not done.stdout and not list(tmp_path.iterdir())


def test_a_data_set_that_cannot_be_had_leaves_the_others_to_run(tmp_path):
    (tmp_path / "two.yaml").write_text("{datasets: [housing, diabetes], models: [elm], repetitions: 1}")
    done = cli("run", "two.yaml", cwd=tmp_path, status=1, env=os.environ | {"ELMBENCH_DATA_PATH": ""})
    assert "housing.data" in done.stderr
    assert "diabetes" in done.stdout and "Not run: housing" in done.stdout


def test_init_copies_a_config_once_and_a_dry_run_writes_nothing(tmp_path):
    cli("init", cwd=tmp_path)
    assert "already here" in cli("init", cwd=tmp_path, status=2).stderr
    assert "20 tasks to compute" in cli("run", "quickstart.yaml", "--dry-run", cwd=tmp_path).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["quickstart.yaml"]


def test_a_name_cannot_lead_out_of_the_results_folder(tmp_path):
    (tmp_path / "work").mkdir()
    data = write_data(tmp_path / "work" / "mine.csv")
    settings = ["--set", "name=../../up", "--set", "members=2", "--repetitions", 1, "--jobs", 1, "--debug"]
    cli("run", "quickstart", "--data", data, "--target", "b", *settings, cwd=tmp_path / "work")
    assert [path.parent for path in tmp_path.rglob("run.json")] == [tmp_path / "work" / "results" / "up-mine"]


def test_models_lists_every_model_with_its_defaults():
    text = cli("models", "--all").stdout
    assert all(f"\n{name}: " in f"\n{text}" for name in MODELS)
    assert "generations: 300" in text


def test_the_wheel_carries_all_that_a_run_and_a_report_need(tmp_path):
    # Without --wheel, the wheel is built from the source archive, so this checks both.
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    sources = [p for p in (ROOT / "elmbench").rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    assert all((site / path.relative_to(ROOT)).is_file() for path in sources)
    environment = os.environ | {"PYTHONPATH": str(site)}
    where = [sys.executable, "-c", "import elmbench; print(elmbench.__file__)"]
    assert subprocess.check_output(where, cwd=empty, env=environment, text=True).startswith(str(site))
    assert (
        "diabetes" in cli_process("run", "quickstart", "--repetitions", 1, cwd=empty, env=environment).stdout
    )
