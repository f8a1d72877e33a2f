"""A study goes into one file, and gives its numbers again somewhere else."""

import json
import shutil
import stat
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

import elmbench
from elmbench.api import run_experiment
from elmbench.bundles import archive
from elmbench.bundles.packing import write_bundle
from elmbench.bundles.rerun import rerun
from elmbench.errors import ConfigError, ResultsError
from elmbench.experiment.load import load_experiment
from elmbench.results.frames import export_frame
from elmbench.results.run import Run
from elmbench.runner.coordinator import RunOptions
from tests.helpers import cli, run_here, write_data

FIXTURES = Path(__file__).parents[1] / "fixtures"
HERE = RunOptions(jobs=1, debug=True, progress=False)
MODEL = """
import numpy as np
from shrinkage import FACTOR

class Shrunk:
    def fit(self, X, y):
        from offsets.table import OFFSET
        self.weights, self.offset = FACTOR * np.linalg.lstsq(X, y, rcond=None)[0], OFFSET
    def predict(self, X):
        return X @ self.weights + self.offset

def swish(z):
    return z / (1 + np.exp(-z))

def worst(y, predicted):
    return np.abs(y - predicted).max()
"""
RESTLESS = """
import numpy as np

class Restless:
    def fit(self, X, y):
        self.level = np.random.default_rng().normal()
    def predict(self, X):
        return np.full(len(X), self.level)
"""
PLAIN = {"repetitions": 2, "datasets": ["diabetes"], "models": [{"model": "elm", "neurons": 5}]}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def code_folder(folder, factor):
    write(folder / "shrinkage.py", f"FACTOR = {factor}")
    write(folder / "offsets" / "table.py", f"OFFSET = {factor / 10}")
    write(folder / "offsets" / "__init__.py", "")
    write(folder / "private.py", "# nothing imports this")
    return write(folder / "mine.py", MODEL)


def again(path, **options):
    return rerun(path, HERE, 1e-6, **options)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def forget_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in [name for name in sys.modules if name.startswith(("bundled_lab", "shrinkage", "offsets"))]:
        del sys.modules[name]


@pytest.fixture
def author(tmp_path, monkeypatch):
    """Code and data by relative, `../` and absolute paths, with each file's name used three times."""
    home = tmp_path / "author"
    for name, factor in (("study", 0.9), ("beside", 0.5), ("far/away", 0.2)):
        code_folder(home / name, factor)
        write_data(home / name / "data.csv", 40, seed=int(10 * factor))
    write(home / "study" / "paper.csv", "dataset,model,measure,value\n1e3,Theirs,test_mae_mean,0.50\n")
    config = {
        "repetitions": 2,
        "published": "paper.csv",
        "datasets": [
            {"path": "data.csv", "test_path": "../beside/data.csv"},
            {"name": "1e3", "path": str(home / "far/away/data.csv")},
            "diabetes",
        ],
        "metrics": ["../beside/mine.py:worst"],
        "models": [
            {"model": ["mine:Shrunk", "../beside/mine.py:Shrunk", f"{home}/far/away/mine.py:Shrunk"]},
            {"model": "elm", "neurons": 4, "activation": ["tanh", "../beside/mine.py:swish"]},
            {"model": "committee", "rule": "sklearn.linear_model:Ridge", "neurons": 3, "members": 2},
        ],
    }
    write(home / "study" / "study.yaml", json.dumps(config))
    monkeypatch.chdir(home / "study")
    search_path = list(sys.path)
    run_experiment(load_experiment("study.yaml", {"neurons": 6}), Path("results/study"), HERE)
    sys.path[:] = search_path  # as in a new process
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    return home


def test_a_bundle_reruns_in_an_empty_folder_with_the_authors_files_gone(author):
    results = author / "study/results/study"
    assert str(author) not in json.loads((results / "own-files.json").read_text())["config_folder"]
    bundle, files = write_bundle(results)
    stored = export_frame(Run.open(results))
    shutil.rmtree(author)
    assert len(files) == 15 and not any("private" in name for name in files)
    with zipfile.ZipFile(bundle) as opened:
        index = json.loads(opened.read("bundle.json"))
        assert b"Theirs" in opened.read("run/published.csv")
    assert list(index["cards"]) == ["diabetes"] and "scikit-learn" in index["libraries"]
    assert cli("rerun", bundle, "--jobs", 1, "--out", "fresh").stdout.startswith(
        "The numbers agree, in 36 fits of 18 cells, at a relative tolerance of 1e-06."
    )
    fresh = export_frame(Run.open(Path("fresh")))
    assert fresh["test_worst"].tolist() == pytest.approx(stored["test_worst"].tolist())
    assert set(fresh["neurons"].dropna()) == {6}


def test_a_folder_reruns_untouched_and_a_changed_file_is_named(author):
    results, before = author / "study/results/study", files_in(author)
    assert again(results, repetitions=1).text.startswith("The numbers agree, in 18 fits")
    assert files_in(author) == before
    write(author / "beside/offsets/table.py", "OFFSET = 3")
    done = again(results)
    assert not done.agrees and "differ in 3 of 18 cells" in done.text and "table.py has changed" in done.text


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("beside/shrinkage.py", lambda path: path.write_text("FACTOR = 1"), "shrinkage.py has changed"),
        ("study/offsets/table.py", Path.unlink, "table.py is gone"),
        ("far/away/mine.py", Path.unlink, "no file .*mine.py"),
        ("beside/data.csv", write_data, "beside/data.csv has changed"),
        ("study/data.csv", Path.unlink, r"no file .*data.csv.\n.*Put them back"),
    ],
)
def test_no_bundle_is_made_of_files_that_have_changed(author, name, change, words):
    change(author / name)
    with pytest.raises((ConfigError, ResultsError), match=words):
        write_bundle(author / "study/results/study")
    assert files_in(Path()) == {}


def test_a_folder_that_does_not_say_where_its_config_was(author):
    results = author / "study/results/study"
    (results / "own-files.json").unlink()
    with pytest.raises(ConfigError, match="Give --config-folder DIR"):
        write_bundle(results)
    assert again(write_bundle(results, config_folder=author / "study")[0], repetitions=1).agrees
    write(author / "study/shrinkage.py", "FACTOR = 1")
    with pytest.raises(ResultsError, match="mine:Shrunk, or a module that it imports, has changed"):
        write_bundle(results, config_folder=author / "study")


def test_a_model_that_does_not_repeat_itself_gives_status_1_and_its_cells(tmp_path):
    models = [
        *PLAIN["models"],
        {"model": f"{write(tmp_path / 'r.py', RESTLESS)}:Restless", "label": "restless"},
    ]
    run_here(PLAIN | {"models": models}, tmp_path / "out")
    bundle, _ = write_bundle(tmp_path / "out", tmp_path / "study.zip")
    printed = cli("rerun", bundle, "--jobs", 1, "--debug", status=1).stdout
    (row,) = (line.split() for line in printed.splitlines() if line.startswith("diabetes"))
    assert row[:5] == ["diabetes", "restless", "2", "of", "2"]


def test_fewer_repetitions_pick_the_best_member_from_those_alone(tmp_path):
    models = [{"model": "best-member", "neurons": 3, "members": 30}]
    config = PLAIN | {"repetitions": 9, "models": models}
    whole = run_here(config, tmp_path / "whole")
    first = run_here(config | {"repetitions": 1}, tmp_path / "first")
    assert export_frame(whole)["test_mae"][0] != export_frame(first)["test_mae"][0]
    assert again(whole.path, repetitions=1).text.startswith("The numbers agree, in 1 fit of")
    assert again(whole.path, repetitions=50).text.startswith("The numbers agree, in 9 fits of")


def test_other_data_folds_and_a_run_of_some_models_only(tmp_path):
    models = [*PLAIN["models"], "elm-bip", {"model": "ls-committee", "datasets": ["diabetes"]}]
    config = PLAIN | {"datasets": ["diabetes", "add10"], "models": models, "table": {"rows": "members"}}
    data = [{"name": "mine", "path": str(write_data(tmp_path / "mine.csv"))}]
    options = RunOptions(models=["elm"], jobs=1, debug=True, progress=False)
    run_experiment(load_experiment(config, {"folds": 3}, data), tmp_path / "out", options)
    bundle, _ = write_bundle(tmp_path / "out", tmp_path / "study.zip")
    (tmp_path / "mine.csv").unlink()
    assert again(bundle, repetitions=1).text.startswith("The numbers agree, in 3 fits of 1 cell")


def test_a_class_from_a_package_is_bundled_and_one_from_a_script_is_explained(tmp_path, monkeypatch):
    code_folder(tmp_path / "source", 0.5)
    write(tmp_path / "source/bundled_lab/models.py", MODEL)
    monkeypatch.syspath_prepend(tmp_path / "source")
    from bundled_lab.models import Shrunk

    run_here(PLAIN | {"models": [Shrunk]}, tmp_path / "out")
    bundle, _ = write_bundle(tmp_path / "out", tmp_path / "study.zip")
    scripted = type("Scripted", (Shrunk,), {})
    run_here(PLAIN | {"models": [scripted]}, tmp_path / "scripted")
    with pytest.raises(ResultsError, match=r"Scripted came from a script.*file\.py:Scripted"):
        write_bundle(tmp_path / "scripted", tmp_path / "other.zip")
    shutil.rmtree(tmp_path / "source")
    cli("rerun", bundle, "--jobs", 1)


def test_another_library_version_or_processor_is_named(tmp_path):
    run = run_here(PLAIN, tmp_path / "out")
    assert not (run.path / "own-files.json").exists()
    assert "versions and the processor are the same" in again(run.path).text
    manifest = json.loads((run.path / "run.json").read_text())
    manifest["environments"][0]["cpu"] = "Z80"
    manifest["environments"][0]["libraries"]["numpy"] = "0.9"
    write(run.path / "run.json", json.dumps(manifest))
    done = again(run.path)
    assert done.agrees and "The processor was Z80, and is" in done.text and "numpy was 0.9" in done.text


def test_a_rerun_keeps_out_of_the_original_and_voids_no_record_elsewhere(tmp_path):
    run = run_here(PLAIN, tmp_path / "out")
    with pytest.raises(ConfigError, match="outside the original"):
        again(run.path, out=run.path / "inside")
    bundle, _ = write_bundle(run.path, tmp_path / "study.zip")
    assert again(bundle, out=run.path, repetitions=1).agrees
    lines = (run.path / "records.jsonl").read_text().splitlines()
    assert [json.loads(line)["task"]["repetition"] for line in lines] == [1, 2, 1]


def test_a_folder_of_the_release_is_bundled(tmp_path):
    bundle, files = write_bundle(FIXTURES / "every_model/run", tmp_path / "old.zip", FIXTURES / "every_model")
    archive.unpack(bundle, tmp_path / "unpacked")
    assert files == ["small.csv"]
    assert export_frame(Run.open(tmp_path / "unpacked/run")).equals(
        elmbench.load_results(FIXTURES / "every_model/run")
    )


def test_a_bundle_of_format_1_opens_and_reruns(tmp_path):
    done = again(FIXTURES / "bundle1.zip")
    assert done.agrees and "in 8 fits of 4 cells" in done.text
    archive.unpack(FIXTURES / "bundle1.zip", tmp_path)
    assert yaml.safe_load((tmp_path / archive.CONFIG).read_text())["published"] == "../run/published.csv"
    assert len(run_here(tmp_path / archive.CONFIG, tmp_path / "run").rows) == 8


def zipped(path, *names, version=1, mode=stat.S_IFREG):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as opened:
        opened.writestr("bundle.json", json.dumps({"format_version": version}))
        for name in names:
            member = zipfile.ZipInfo(name)
            member.external_attr = mode << 16
            opened.writestr(member, "x" * 100)
    return path


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("names", "options", "words"),
    [
        (["../beside.txt"], {}, "not a plain path"),
        (["study/../../beside.txt"], {}, "not a plain path"),
        (["{tmp}/beside.txt"], {}, "not a plain path"),
        (["..\\beside.txt"], {}, "not a plain path"),
        (["C:beside.txt"], {}, "not a plain path"),
        (["a.txt", "a.txt"], {}, "there twice"),
        (["a.txt", "A.TXT"], {}, "there twice"),
        (["link"], {"mode": stat.S_IFLNK}, "a link"),
        (["run/records.jsonl.gz"], {}, "packed twice"),
        (list("abcdef"), {}, "7 files pass a bundle's limit of 5"),
        (list("abcd"), {}, "unpacked pass a bundle's limit"),
        ([], {"version": 2}, "bundle format 2.*Upgrade"),
        ([], {"version": None}, "not a bundle"),
    ],
)
def test_a_wrong_bundle_is_refused_before_anything_is_unpacked(tmp_path, monkeypatch, names, options, words):
    monkeypatch.setattr(archive, "MAX_FILES", 5)
    monkeypatch.setattr(archive, "MAX_BYTES", 300)
    bundle = zipped(tmp_path / "wrong.zip", *(name.format(tmp=tmp_path) for name in names), **options)
    with pytest.raises(ResultsError, match=words):
        archive.unpack(bundle, tmp_path / "unpacked")
    assert list(tmp_path.iterdir()) == [bundle]


def test_a_bundle_that_is_cut_short_or_lacks_its_study_says_so(tmp_path):
    (tmp_path / "cut.zip").write_bytes((FIXTURES / "bundle1.zip").read_bytes()[:-100])
    with pytest.raises(ResultsError, match="damaged or cut short"):
        again(tmp_path / "cut.zip")
    with pytest.raises(ResultsError, match=r"lacks study/config\.yaml"):
        again(zipped(tmp_path / "bare.zip", "run/run.json"))
