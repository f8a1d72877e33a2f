"""Splits that come from a file."""

import numpy as np
import pandas as pd
import pytest

from elmbench.data.dataset import Dataset
from elmbench.errors import DataError
from elmbench.protocol.rules import Protocol
from elmbench.protocol.splitters import splitter_for
from elmbench.results.frames import export_frame
from tests.helpers import cli, curved_data, run_here, write_data

DATA = Dataset(*curved_data(6, 2), ("a", "b"), "y")


def from_text(folder, text, name="mine", **keys):
    (folder / "splits.csv").write_text(text)
    return splitter_for(name, DATA, Protocol(splits="splits.csv", **keys), 0, folder)


@pytest.mark.parametrize("protocol", [{"train": 0.6, "max_test": 20}, {"folds": 3}, {"subsample": 20}])
def test_exported_splits_give_a_seedless_model_the_same_errors(tmp_path, protocol):
    frame = pd.read_csv(write_data(tmp_path / "a.csv"))
    frame.loc[[2, 40], "b"] = np.nan
    frame.to_csv(tmp_path / "=b.csv", index=False)
    datasets = [{"path": tmp_path / "a.csv"}, {"path": tmp_path / "=b.csv", "missing": "drop"}]
    config = {"datasets": datasets, "models": ["ridge"]}
    first = run_here(config | {"protocol": protocol, "repetitions": 2}, tmp_path / "first")
    (tmp_path / "splits.csv").write_text(cli("export", first.path, "--splits").stdout)
    again = run_here(
        config | {"protocol": {"splits": tmp_path / "splits.csv"}, "seed": 7}, tmp_path / "again"
    )
    columns = ["dataset", "repetition", "train_mae_original", "test_mae_original"]
    pd.testing.assert_frame_equal(export_frame(again)[columns], export_frame(first)[columns])


def test_a_row_that_is_not_listed_trains_however_the_file_is_typed(tmp_path):
    found = from_text(tmp_path, "Row;Repetition;Split\n2;1; Test\n5;1;unused\n2;1;test\n6;2;TEST\n")
    assert [[rows.tolist() for rows in found.divide(at)] for at in (1, 2)] == [
        [[0, 2, 3, 5], [1]],
        [[0, 1, 2, 3, 4], [5]],
    ]
    assert (found.most_repetitions, found.period) == (2, None)


def test_splits_that_repeat_are_known_to_repeat(tmp_path):
    assert from_text(tmp_path, "repetition,row,split\n1,1,test\n2,2,test\n3,1,test\n4,2,test\n").period == 2
    kept = from_text(tmp_path, "repetition,row,split\n1,1,test\n2,2,test\n", resample=False)
    assert (kept.period, kept.most_repetitions, kept.divide(4)[1].tolist()) == (1, None, [0])


def test_each_of_several_targets_goes_by_the_name_of_the_file(tmp_path):
    found = from_text(tmp_path, "dataset,repetition,row,split\nother,1,1,test\nmine,1,3,test\n", "mine:y")
    assert found.divide(1)[1].tolist() == [2]


def test_an_edited_file_is_computed_anew(tmp_path):
    config = {"datasets": [{"path": write_data(tmp_path / "a.csv")}], "models": ["ridge"]}
    errors = set()
    for row in (1, 22):
        (tmp_path / "s.csv").write_text(f"repetition,row,split\n1,{row},test\n")
        run = run_here(config | {"protocol": {"splits": tmp_path / "s.csv"}}, tmp_path / "out")
        errors |= {*export_frame(run)["test_mae"]}
    assert len(errors) == 2


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("mine,1,1,test\nmine,1,7,test", "line 3: there is no row 7; mine has 6"),
        ("mine,1,1,test\nmine,1,0,test", "line 3: '0' in column 'row' should be a whole number"),
        ("mine,0,1,test", "line 2: '0' in column 'repetition'"),
        ("mine,1,1,test\nmine,1,2,valid", "line 3: 'valid' in column 'split' should be test, train"),
        ("mine,1,1,test\nmine,2,1,train", "line 3: repetition 2 of mine has no test row"),
        ("mine,1,1,test\nmine,3,1,test", "line 3: repetition 2 of mine has no test row"),
        ("mine,1,1,test\nmine,1,1,train", "line 3: an earlier line gives row 1 another side"),
        ("\n".join(f"mine,1,{row},test" for row in range(1, 6)), "line 2: .* fewer than 2 training rows"),
        ("mien,1,1,test", "line 2: .* no line is for the data set 'mine'. Did you mean 'mien'"),
    ],
)
def test_a_wrong_line_is_named(tmp_path, lines, cause):
    with pytest.raises(DataError, match=f"splits.csv, {cause}"):
        from_text(tmp_path, f"dataset,repetition,row,split\n{lines}\n")


def test_a_file_with_one_split_serves_a_table_with_a_rare_flag(tmp_path):
    table = pd.read_csv(write_data(tmp_path / "mine.csv"))
    table.insert(0, "flag", np.arange(len(table)) % 9 == 0)
    table.to_csv(tmp_path / "mine.csv", index=False)
    (tmp_path / "splits.csv").write_text("repetition,row,split\n1,2,test\n1,3,test\n")
    config = {
        "datasets": [{"path": str(tmp_path / "mine.csv")}],
        "protocol": {"splits": str(tmp_path / "splits.csv")},
        "models": ["ridge"],
    }
    assert list(export_frame(run_here(config, tmp_path / "run"))["repetition"]) == [1]
