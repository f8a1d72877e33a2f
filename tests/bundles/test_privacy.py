"""A bundle holds only what its study reads, says nothing of its author's folders, and still reruns."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench.bundles import data
from elmbench.bundles.packing import write_bundle
from elmbench.errors import ResultsError
from elmbench.results.frames import split_frames
from elmbench.results.packing import pack_floats
from elmbench.results.run import Run
from tests.bundles.test_bundles import again
from tests.helpers import curved_data, run_here

MODELS = [{"model": "elm", "neurons": 4}]
SECRETS = ("Secret", "secret", "987654")


@pytest.fixture
def table(tmp_path, monkeypatch):
    (tmp_path / "author's home").mkdir()
    monkeypatch.chdir(tmp_path / "author's home")
    x, y = curved_data(40, 2)
    return pd.DataFrame(
        {
            "secret name": [f"Secret {row // 2}" for row in range(40)],
            "a": x[:, 0],
            "kind": ['big, "old"', "NA", "né", "07"] * 10,
            "secret pay": 987654.0 + np.arange(40),
            "b": x[:, 1],
            "y": y,
        }
    )


def bundled(config):
    """Run and bundle, check for leaks, and rerun without the author's files. Returns the bundle's texts."""
    home = Path.cwd()
    run = run_here({"repetitions": 2, "models": MODELS} | config, Path("out"))
    splits = pd.concat(split_frames(run))
    bundle, _ = write_bundle(run.path, home.parent / "study.zip")
    with zipfile.ZipFile(bundle) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    for name, text in texts.items():
        assert not [word for word in (*SECRETS, home.parent.name, "author") if word in name + text], name
    for path in home.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    done = again(bundle, out=Path("fresh"))
    assert done.agrees, done.text
    pd.testing.assert_frame_equal(pd.concat(split_frames(Run.open(Path("fresh")))), splits)
    return texts


def save_csv(table):
    table.to_csv("d.csv", index=False)
    return {"path": "d.csv", "drop": ["secret name", "secret pay"], "text": "kind"}


def save_german_with_a_title(table):
    text = table.to_csv(index=False, sep=";", decimal=",")
    Path("d.txt").write_text(f"Secret survey\n{text}", encoding="cp1252")
    return {"path": "d.txt", "drop": [1, 4], "target": 6, "text": 3, "skip_rows": 1, "encoding": "cp1252"}


def save_workbook(table):
    with pd.ExcelWriter("d.xlsx") as book:
        table.to_excel(book, sheet_name="Secret", index=False)
        table[["a", "b", "y"]].to_excel(book, sheet_name="open", index=False)
    return {"path": "d.xlsx", "sheet": "open"}


def save_with_dropped_rows_and_a_test_file(table):
    table.loc[[0, 7, 29, 39], "y"] = table.loc[[3, 30], "a"] = np.nan
    table[30:].iloc[:, ::-1].to_csv("test.csv", index=False)
    return save_csv(table[:30]) | {"test_path": str(Path("test.csv").absolute())}


def save_with_gaps_and_groups(table):
    table.loc[[3, 30], "a"] = table.loc[[5, 6], "kind"] = np.nan
    table.rename(columns={"secret name": "patient"}).to_parquet("d.parquet")
    return {"path": "d.parquet", "group": 1, "drop": "secret pay", "missing": "impute"}


def save_two_targets(table):
    table.loc[[1], "y"] = table.loc[[2, 3], "b"] = np.nan
    return save_csv(table) | {"target": [5, "y"]}


def save_arff_that_declares_a_question_mark(table):
    rows = [f"Secret,{'ab?'[row % 3]!r},{a},{y}" for row, (a, y) in enumerate(table[["a", "y"]].to_numpy())]
    head = ["% Secret", "@relation r", "@attribute who string", "@attribute kind {a,b,'?'}"]
    Path("d.arff").write_text("\n".join([*head, "@attribute a real", "@attribute y real", "@data", *rows]))
    return {"path": "d.arff", "drop": "who"}


def save_test_file_for_a_card(table):
    from sklearn.datasets import load_diabetes

    rows = load_diabetes(as_frame=True, scaled=False).frame[:40]
    rows.to_csv("test.csv", index=False)
    return {"card": "diabetes", "test_path": "test.csv"}


@pytest.mark.parametrize(
    "save",
    [
        save_csv,
        save_german_with_a_title,
        save_workbook,
        save_with_dropped_rows_and_a_test_file,
        save_with_gaps_and_groups,
        save_two_targets,
        save_arff_that_declares_a_question_mark,
        save_test_file_for_a_card,
    ],
)
def test_only_the_columns_that_the_study_reads_are_shipped(table, save):
    entry = save(table) | {"name": "d"}
    if "path" in entry:
        entry["path"] = str(Path(entry["path"]).absolute())
    bundled({"datasets": [entry], "models": [MODELS[0] | {"datasets": ["d"]}]})


def test_the_copy_is_plain_csv_and_is_shared_by_entries_that_read_the_same(table):
    entry = save_csv(table)
    texts = bundled({"datasets": [entry | {"name": "few", "train": 10}, entry | {"name": "half"}]})
    assert [name for name in texts if name.startswith("study/")] == ["study/config.yaml", "study/d.csv"]
    assert texts["study/d.csv"] == table[["a", "kind", "b", "y"]].to_csv(index=False, lineterminator="\n")


def test_no_bundle_is_made_whose_data_would_read_differently(table, monkeypatch):
    run_here({"repetitions": 1, "models": MODELS, "datasets": [save_csv(table)]}, Path("out"))
    monkeypatch.setitem(data._CSV_KEYS, "skip_footer", 1)
    with pytest.raises(ResultsError, match=r"would not be read back the same"):
        write_bundle(Path("out"), Path("study.zip"))
    assert not Path("study.zip").exists()


def test_the_records_of_an_earlier_config_stay_behind(table):
    entry = save_csv(table)
    earlier = entry | {"drop": "secret name", "target": "secret pay"}
    config = {"repetitions": 1, "save_predictions": True, "protocol": {"shuffle": False}}
    run_here(config | {"models": MODELS, "datasets": [earlier]}, Path("out"))
    pay = pack_floats(table["secret pay"][20:].to_numpy())
    assert pay in Path("out/records.jsonl").read_text()
    assert pay not in bundled(config | {"datasets": [entry]})["run/records.jsonl"]


def test_code_and_tables_given_by_absolute_paths_are_renamed_everywhere(table):
    Path("mine.py").write_text(
        "import warnings\nfrom sklearn.exceptions import ConvergenceWarning\n"
        "def wave(z): return abs(z)\n"
        "class Mean:\n"
        "    def fit(self, X, y): warnings.warn(f'1/2 or 3/4: see {__file__}', ConvergenceWarning)\n"
        "    def predict(self, X): return X[:, 0]\n"
    )
    mine, paper = Path("mine.py").absolute(), Path("paper.csv").absolute()
    paper.write_text(f"dataset,model,measure,value\nd,{mine}:Mean,test_mae_mean,0.50\n")
    models = [f"{mine}:Mean", MODELS[0] | {"activation": ["tanh", f"{mine}:wave"]}]
    texts = bundled({"datasets": [save_csv(table)], "models": models, "published": str(paper)})
    assert "d,mine.py:Mean," in texts["run/published.csv"]
    assert "1/2 or 3/4: see mine.py" in texts["run/records.jsonl"]
    assert json.loads(texts["run/run.json"])["cells"][0]["model"] == "mine.py:Mean"
    assert set(elmbench.load_results("fresh")["model"]) == {"mine.py:Mean", "elm"}


def test_an_option_that_is_an_absolute_path_is_refused_and_the_advice_works(table):
    Path("mine.py").write_text(
        "from pathlib import Path\n"
        "class Reader:\n"
        "    def __init__(self, file): self.level = float(Path(file).read_text())\n"
        "    def fit(self, X, y): pass\n"
        "    def predict(self, X): return self.level * X[:, 0]\n"
    )
    Path("level.txt").write_text("2")

    def bundle(file):
        models = [{"model": "mine.py:Reader", "file": str(file)}]
        run_here({"repetitions": 1, "datasets": ["diabetes"], "models": models}, Path("out"))
        return write_bundle(Path("out"), Path("study.zip"))[0]

    with pytest.raises(ResultsError, match=r"absolute path .*level.txt"):
        bundle(Path("level.txt").absolute())
    assert again(bundle("level.txt")).agrees


def splits_config(table, rows="1 2 3"):
    table[["a", "b", "y"]].to_csv("d.csv", index=False)
    lines = [f"d;1;{row};test;secret note" for row in rows.split()] + ["secret study;1;9;test;"]
    Path("my splits.csv").write_text("\n".join(["dataset;repetition;row;split;note", *lines]))
    return {
        "datasets": [{"path": "d.csv"}],
        "repetitions": 1,
        "protocol": {"splits": str(Path("my splits.csv").resolve())},
    }


def test_a_file_of_splits_goes_in_without_its_other_columns_and_data_sets(table):
    texts = bundled(splits_config(table))
    assert texts["study/my_splits.csv"].splitlines()[1:] == [f"1,{row},test,d" for row in (1, 2, 3)]


def test_changed_splits_are_not_bundled_and_never_written_over(table):
    run = run_here(splits_config(table) | {"models": MODELS}, Path("out"))
    with pytest.raises(elmbench.ElmbenchError, match=r"my splits.csv"):
        write_bundle(run.path, Path("my splits.csv"), force=True)
    splits_config(table, "1 2 4")
    with pytest.raises(ResultsError, match=r"splits of d in .* have changed"):
        write_bundle(run.path, Path("study.zip"))
