"""Every command that writes keeps the same rules about the files in its way."""

import json
import os
import shutil
import stat
import subprocess
import zipfile
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

import elmbench
from elmbench.cli.app import app
from elmbench.data.sources.data_cards import load_card
from elmbench.errors import ConfigError
from elmbench.report.tables.files import table_files
from elmbench.results.folder import ALWAYS_WRITTEN, check_results_folder
from elmbench.results.run import Run
from tests.helpers import COMMAND, run_here, write_data

ROOT = Path(__file__).parents[2]
STUDY = """
repetitions: 1
published: paper.csv
datasets: [{name: d, path: data.csv, test_path: test.csv}]
models: [{model: elm, neurons: [2, 3], activation: "mine.py:wave"}]
"""
PAPER = "dataset,model,measure,value,note\nd,Theirs,test_mae_mean,0.5,\n"
HERE = "--jobs 1 --debug"
STUDY_FILES = ("study.yaml", "data.csv", "test.csv", "mine.py", "helper.py", "paper.csv")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's permissions and limits")


def command(line):
    def run(force=False):
        done = CliRunner().invoke(app, [*line.split(), *["--force"] * force], catch_exceptions=False)
        assert done.exit_code == 0, done.output

    return run


def run_from_python(force=False):
    elmbench.run("study.yaml", "new", jobs=1, debug=True, progress=False, force=force)


@dataclass
class Writer:
    run: Callable
    files: tuple[str, ...]
    inputs: tuple[str, ...] = ()
    has_force: bool = True
    replaces_its_own: bool = True


RUN_FILES = tuple(f"new/{name}" for name in (*ALWAYS_WRITTEN, ".lock"))
WRITERS = {
    "fit": Writer(
        command(
            "fit data.csv --read test_path=test.csv --model elm --set activation=mine.py:wave --out m.elm"
        ),
        ("m.elm",),
        ("data.csv", "test.csv", "mine.py", "helper.py"),
    ),
    "fit --from": Writer(
        command("fit data.csv --from done --set neurons=2 --out m.elm"),
        ("m.elm",),
        (*STUDY_FILES, "done/run.json"),
    ),
    "bundle": Writer(command("bundle done"), ("study.zip",), (*STUDY_FILES, "done/records.jsonl")),
    "run": Writer(
        command(f"run study.yaml --out new {HERE}"),
        (*RUN_FILES, "new/published.csv", "new/own-files.json"),
        STUDY_FILES,
    ),
    "elmbench.run": Writer(run_from_python, ("new/datasets.csv",), STUDY_FILES),
    "rerun": Writer(command(f"rerun done --out new {HERE}"), RUN_FILES, (*STUDY_FILES, "done/run.json")),
    "report": Writer(
        command("report done"), ("report/index.html", "report/errors-d.pdf"), (*STUDY_FILES, "done/run.json")
    ),
    "plot": Writer(command("plot done --x neurons --out f.svg"), ("f.svg",), STUDY_FILES),
    "pack": Writer(command("pack done"), ("done/records.jsonl.gz",), has_force=False),
    "init": Writer(command("init"), ("quickstart.yaml",), has_force=False, replaces_its_own=False),
}
each_writer = pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("study")):
        write_data(Path("data.csv"), 30)
        write_data(Path("test.csv"), 10, seed=1)
        Path("helper.py").write_text("def bend(z): return abs(z)")
        Path("mine.py").write_text("import helper\ndef wave(z): return helper.bend(z)")
        Path("paper.csv").write_text(PAPER)
        Path("study.yaml").write_text(STUDY)
        run_here("study.yaml", Path("done"))
    return folder


@pytest.fixture(autouse=True)
def _in_a_copy(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "copy"))


def contents():
    paths = (path for path in Path().rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path: path.read_bytes() for path in paths}


def assert_refused(run, words, **options):
    before = contents()
    with pytest.raises(ConfigError, match=words) as refusal:
        run(**options)
    assert refusal.value.exit_status == 2
    assert contents() == before


@each_writer
def test_a_users_file_is_replaced_only_by_force_and_elmbenchs_own_freely(writer):
    for path in map(Path, writer.files):
        path.parent.mkdir(exist_ok=True)
        path.write_text("a year's work")
        assert_refused(writer.run, f"{path.name} is already here")
        path.unlink()
    first = Path(writer.files[0])
    if writer.has_force:
        first.write_text("a year's work")
        writer.run(force=True)
        assert first.read_bytes() != b"a year's work"
    else:
        writer.run()
    if writer.replaces_its_own:
        writer.run()


@each_writer
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_replaced(writer, link):
    path = Path(writer.files[0])
    path.parent.mkdir(exist_ok=True)
    for source in writer.inputs:
        link(Path(source).absolute(), path)
        assert_refused(writer.run, "is an input", force=writer.has_force)
        path.unlink()
    path.mkdir()
    assert_refused(writer.run, "is a folder", force=writer.has_force)


@pytest.mark.parametrize(("card", "source"), [("houses", "california"), ("wine_quality", "wine_white")])
def test_a_file_that_a_card_is_made_from_is_an_input(card, source, monkeypatch):
    monkeypatch.setenv("ELMBENCH_DATA_PATH", str(Path.cwd()))
    (file := Path(load_card(source).file)).write_text("the only copy")
    manifest = json.loads(Path("done/run.json").read_text())
    manifest["datasets"][0]["card"] = card
    Path("done/run.json").write_text(json.dumps(manifest))
    for line in (f"bundle done --out {file}", f"fit {card} --out {file}"):
        assert_refused(command(line), "is an input", force=True)


def test_a_file_of_another_kind_is_not_taken_for_elmbenchs():
    with zipfile.ZipFile("study.zip", "w") as archive:
        archive.writestr("model.json", "{}")
    assert_refused(WRITERS["bundle"].run, "not a bundle")
    Path("study.zip").rename("m.elm")
    assert_refused(WRITERS["fit"].run, "not a model")
    shutil.copy(ROOT / "tests/fixtures/models1/elm.elm", "study.zip")
    assert_refused(WRITERS["bundle"].run, "not a bundle")
    Path("paper.pdf").write_bytes(b"%PDF-1.5\n/Producer (Matplotlib pdf backend)")
    assert_refused(command("plot done --x neurons --out paper.pdf"), "not a figure that elmbench drew")
    Path("done/tables.md").write_text("My notes")
    assert_refused(command("run study.yaml --out done"), "tables.md")
    assert_refused(command("run study.yaml --out done --dry-run"), "tables.md")
    assert_refused(command("run study.yaml --out absent/../done"), "already here")


@pytest.mark.parametrize("suffix", ["png", "pdf", "svg"])
def test_a_figure_that_another_program_drew_with_matplotlib_is_replaced_only_by_force(suffix):
    Figure().savefig(f"mine.{suffix}")
    plot = command(f"plot done --x neurons --out mine.{suffix}")
    assert_refused(plot, "not a figure that elmbench drew.*--force")
    plot(force=True)
    plot()


def test_forecast_and_report_leave_a_users_figure_too():
    days = pd.date_range("2024-01-01", periods=40)
    pd.DataFrame({"day": days, "sales": days.day}).to_csv("sales.csv", index=False)
    Path("report").mkdir()
    Path("report/index.html").write_text("<title>done: elmbench report</title>")
    for name in ("mine.png", "report/errors-d.png"):
        Figure().savefig(name)
    assert_refused(command("forecast sales.csv --steps 2 --plot mine.png"), "mine.png is already here")
    assert_refused(command("report done"), "errors-d.png is already here")


def test_a_users_table_in_the_copys_place_stays_when_the_config_names_another():
    Path("published.csv").write_text(PAPER.replace("0.5", "0.7"))
    command(f"run study.yaml --out . --set published=published.csv {HERE}")()
    assert_refused(command(f"run study.yaml --out . {HERE}"), "published.csv is already here")


def test_files_of_earlier_releases_count_as_elmbenchs():
    shutil.copy(ROOT / "tests/fixtures/models1/elm.elm", "m.elm")
    shutil.copy(ROOT / "tests/fixtures/bundle1.zip", "study.zip")
    WRITERS["fit"].run()
    WRITERS["bundle"].run()
    for manifest in (*ROOT.glob("results/reference/*/run.json"), *ROOT.glob("tests/fixtures/*/run/run.json")):
        check_results_folder(
            shutil.copytree(manifest.parent, Path("old")), [*ALWAYS_WRITTEN, "published.csv"]
        )
        shutil.rmtree("old")
    assert set(table_files(Run.open(Path("done")))) < set(ALWAYS_WRITTEN)


def test_the_published_table_is_copied_before_any_task_runs():
    Path("mine.py").write_text("def wave(z): raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        run_here("study.yaml", Path("new"))
    assert Path("new/published.csv").read_text() == PAPER


@posix
@pytest.mark.parametrize("writer", ["fit", "bundle"])
@pytest.mark.parametrize("private", ["data.csv", "test.csv", None])
def test_a_file_is_no_more_readable_than_the_data_or_the_file_that_it_replaces(writer, private):
    run, out = WRITERS[writer].run, Path(WRITERS[writer].files[0])
    run()
    assert out.stat().st_mode == Path("data.csv").stat().st_mode
    Path(private or out).chmod(0o600)
    run()
    assert stat.S_IMODE(out.stat().st_mode) == 0o600


@posix
@pytest.mark.parametrize("unbuffered", ["1", ""])
@pytest.mark.parametrize("line", ["--version", "--help", "export done", "predict m.elm test.csv"])
def test_output_that_is_cut_short_ends_with_status_1(line, unbuffered):
    import resource

    if "m.elm" in line:
        command("fit data.csv --model elm --set neurons=2 --out m.elm")()
    with Path("printed").open("wb") as printed:
        done = subprocess.run(
            [*COMMAND, *line.split()],
            stdout=printed,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)),
        )
    assert (done.returncode, done.stderr) == (1, b"error: output: File too large\n")
