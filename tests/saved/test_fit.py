"""What `fit` trains on, what it takes from a study, and what its file gives away."""

import io
import logging
import os
import re
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.cli.saved import fit
from elmbench.errors import ConfigError
from elmbench.models.networks.elm import Elm
from elmbench.runner import budget
from elmbench.saved.file import SavedModelError
from elmbench.saved.model import load_model
from tests.helpers import curved_data, run_here

OUT = Path("m.elm")


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "elmbench")
    x, y = curved_data(60, 2)
    frame = pd.DataFrame({"id": range(60), "site": np.arange(60) // 5, "a": x[:, 0], "b": x[:, 1]})
    frame = frame.assign(y=50 + 10 * y, z=y**2)
    frame.to_csv("all.csv", index=False)
    frame[["a", "b", "y"]].to_csv("train.csv", index=False)
    return frame


@pytest.fixture
def trainings(monkeypatch):
    """What each fit of `elm` is given."""
    seen, real = [], Elm.fit
    monkeypatch.setattr(Elm, "fit", lambda self, training: seen.append(training) or real(self, training))
    return seen


def fitted(model, *settings, data="train.csv", **options):
    fit(data, OUT, model, list(settings), **options)
    return load_model(OUT, trust=True)


def study(*datasets, **keys):
    config = {"repetitions": 1, "datasets": datasets, "models": [{"model": "elm", "neurons": 3}]}
    return run_here(config | keys, Path("study")).path


@pytest.mark.parametrize(("subsample", "rows"), [(20, 20), (0.25, 15), (500, 60)])
def test_subsample_fits_on_so_many_of_the_rows(table, subsample, rows):
    model = fitted("kernel-elm", f"subsample={subsample}", "scale=none")
    assert model.about["rows"] == len(np.unique(model.fitted.centres, axis=0)) == rows
    assert np.isin(model.fitted.centres[:, 0].round(9), table["a"].round(9)).all()


@pytest.mark.parametrize(
    "setting",
    [
        "train=0.5",
        "protocol.train=20",
        "protocol={train: 20}",
        "datasets.train=20",
        "folds=3",
        "splits=uci",
        "max_test=5",
        "scale_on=all",
        "outliers=0.1",
        "repetitions=3",
        "metrics=[nll]",
        "table.digits=2",
        "subsample=[10, 20]",
        "subsample=0.001",
    ],
)
def test_a_key_that_fit_cannot_obey_is_refused(setting):
    with pytest.raises(ConfigError, match="--set"):
        fitted("elm", setting)
    assert not OUT.exists()


def test_the_advice_of_a_refusal_works(monkeypatch):
    def advised(*arguments):
        with pytest.raises(ConfigError) as refusal:
            fitted(*arguments)
        return re.findall("subsample|max_test", str(refusal.value))

    assert advised("elm", "train=20") == ["subsample"]
    monkeypatch.setattr(budget, "_RAW_COPIES", 1e12)
    assert advised("elm", "neurons=2") == ["subsample"]
    monkeypatch.setattr(budget, "_RAW_COPIES", 3)
    assert fitted("gp-ard", "max_rows=20", "subsample=20").about["rows"] == 20


@pytest.mark.parametrize("settings", [[], ["subsample=30"]])
def test_the_model_is_told_the_groups(table, trainings, settings):
    fitted("elm", "scale=none", *settings, data="all.csv", read=["group=site"])
    training = trainings[0]
    sites = table["site"].to_numpy()[training.x[:, 0].astype(int)]
    groups = training.folds.groups
    np.testing.assert_array_equal(groups[:, None] == groups, sites[:, None] == sites)


@pytest.mark.parametrize("own", [False, True], ids=["protocol's", "data set's"])
def test_a_study_gives_its_scaling(trainings, own):
    protocol = {"input_range": [2, 3], "target_range": [5, 9]} | ({} if own else {"scale": "minmax"})
    entry = {"path": "train.csv", "name": "mine"} | ({"scale": "minmax"} if own else {})
    fitted(None, study=study({"path": "all.csv"}, entry, protocol=protocol))
    x, y = (whole := max(trainings, key=lambda one: len(one.y))).x, whole.y
    np.testing.assert_allclose([x.min(), x.max(), y.min(), y.max()], [2, 3, 5, 9])


@pytest.mark.parametrize(
    "entries",
    [
        [{"target": ["y", "z"], "drop": "id", "group": "site"}],
        [{"target": [5, 6], "drop": [1, 2]}],
        [{"target": "y", "other_targets": "z", "drop": ["id", "site"]}],
        [{"name": n, "target": n, "drop": ["id", "site", other]} for n, other in ("zy", "yz")],
    ],
)
@pytest.mark.parametrize("file", ["all.csv", "later.csv"])
def test_what_a_study_left_out_is_no_input(table, entries, file):
    table[10:].to_csv("later.csv", index=False)
    run = study(*({"path": "all.csv"} | entry for entry in entries))
    about = fitted(None, data=file, study=run, target=["y"]).about
    assert (about["inputs"], about["target"]) == (["a", "b"], "y")


def test_the_studys_roles_give_way_to_the_file_and_the_command_line(table):
    run = study({"path": "all.csv", "target": ["y", "z"], "drop": [1], "text": "site"})

    def columns(data="all.csv", **options):
        about = fitted(None, data=data, study=run, **options).about
        return [*about["inputs"], about["target"]]

    with pytest.raises(ConfigError, match="choose one of its targets with --target: y, z"):
        columns()
    assert columns(target=["z"], drop=["a"]) == ["site", "b", "z"]
    assert columns(target=["id"]) == ["site", "a", "b", "id"]
    assert columns(target=["y"], read=["group=site"]) == ["a", "b", "y"]
    table[["a", "z", "site", "b", "y"]].to_csv("moved.csv", index=False)
    assert columns("moved.csv", target=["y"]) == ["a", "site", "b", "y"]
    assert columns("train.csv") == ["a", "b", "y"]


def test_a_study_gives_its_target_and_its_sheet(table):
    with pd.ExcelWriter("book.xlsx") as book:
        table.to_excel(book, sheet_name="first", index=False)
        table[["y", "a"]].to_excel(book, sheet_name="second", index=False)
    run = study({"path": "book.xlsx", "sheet": "second", "target": "y"})
    about = fitted(None, data="book.xlsx", study=run).about
    assert (about["inputs"], about["target"]) == (["a"], "y")


@pytest.mark.parametrize(
    ("model", "words"),
    [
        *((name, "holds training rows") for name in ("kernel-elm", "op-elm", "svr", "stacked-committee")),
        ("extra-trees", "may include training rows"),
        *((name, None) for name in ("ridge-elm", "os-elm", "rvfl")),
    ],
)
def test_fit_says_when_the_file_holds_training_rows(table, caplog, model, words):
    fitted(model, "scale=none")
    assert words in caplog.text if words else "training rows" not in caplog.text
    with zipfile.ZipFile(OUT) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    # The file holds each input's least and greatest value and 21 of its quantiles, which make no row.
    found = sum(value.tobytes() in content for value in pd.read_csv("train.csv")["a"].to_numpy())
    assert words or found <= 23 < len(pd.read_csv("train.csv")) / 2


class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)


@pytest.mark.parametrize("trust", [False, True])
def test_a_pickle_among_the_arrays_is_never_run(trust):
    fitted("elm")
    trap = io.BytesIO()
    np.save(trap, np.array([Trap()]), allow_pickle=True)
    with zipfile.ZipFile(OUT) as honest, zipfile.ZipFile("other.elm", "w") as other:
        for name in honest.namelist():
            other.writestr(name, trap.getvalue() if name == "arrays/0.npy" else honest.read(name))
    with pytest.raises(SavedModelError, match="damaged"):
        load_model(Path("other.elm"), trust)
    assert not Path("sprung").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs a sparse file")
def test_a_huge_file_is_refused_without_being_read():
    with OUT.open("wb") as stream:
        stream.truncate(4 * 2**30)
    tracemalloc.start()
    try:
        with pytest.raises(SavedModelError, match="was not written by"):
            load_model(OUT)
        with pytest.raises(ConfigError, match="not a model"):
            fitted("elm")
        assert tracemalloc.get_traced_memory()[1] < 2**26
    finally:
        tracemalloc.stop()
        OUT.unlink()
