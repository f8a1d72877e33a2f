"""Folds that the seed does not draw: contiguous ones, and pairs of files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.bundles.packing import write_bundle
from elmbench.bundles.rerun import rerun
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.errors import ConfigError, DataError
from elmbench.experiment.load import load_experiment
from elmbench.protocol.rules import Protocol
from elmbench.results.frames import export_frame
from elmbench.runner.coordinator import RunOptions
from tests.helpers import run_here, splitter, write_data

FILES = {"path": "toy-*tra.csv", "test_path": "toy-*tst.csv"}


@pytest.mark.parametrize(
    ("name", "mean", "deviation"),
    [("breast-cancer", 70.14, 47.65), ("heart-hungarian", 63.85, 47.48), ("hepatitis", 79.25, 14.08)],
)
def test_contiguous_folds_give_the_majority_class_cells_of_akhtar_et_al(
    shared_datasets, name, mean, deviation
):
    dataset = load_dataset(DataSpec(name=f"uci121/{name}"), Path())
    folds = splitter(dataset, Protocol(folds=4, contiguous=True))
    commonest = np.bincount(dataset.target.astype(int)).argmax()
    shares = [100 * np.mean(dataset.target[folds.divide(fold)[1]] == commonest) for fold in (1, 2, 3, 4)]
    assert (round(np.mean(shares), 2), round(np.std(shares, ddof=1), 2)) == (mean, deviation)


def test_contiguous_folds_end_at_the_ceiling_in_every_round(tmp_path):
    dataset = load_dataset(DataSpec(name="d", path=str(write_data(tmp_path / "d.csv", rows=10))), Path())
    folds = splitter(dataset, Protocol(folds=4, contiguous=True))
    assert [folds.divide(at)[1].tolist() for at in range(5, 9)] == [[0, 1, 2], [3, 4], [5, 6, 7], [8, 9]]
    assert folds.divide(2)[0].tolist() == [0, 1, 2, 5, 6, 7, 8, 9]
    assert folds.pooled


@pytest.mark.parametrize(
    ("keys", "protocol", "message"),
    [
        ({"time": "a"}, {"folds": 4}, "has a time"),
        ({"group": "a"}, {"folds": 4}, "has groups"),
        ({}, {"folds": 4, "shuffle": False}, "time order"),
        ({}, {}, "needs their number"),
    ],
)
def test_contiguous_folds_are_refused_where_they_would_leak(tmp_path, keys, protocol, message):
    entry = {"path": str(write_data(tmp_path / "d.csv"))} | keys
    with pytest.raises(ConfigError, match=message):
        run_here(
            {"datasets": [entry], "protocol": protocol | {"contiguous": True}, "models": "elm"},
            tmp_path / "o",
        )


def write_pairs(folder, seed, count=10, rows=70):
    """Rows repeat, and a colour and a class are rare. With an odd seed, training files have extra rows."""
    rng = np.random.default_rng(seed)

    def draw(rows):
        colours = rng.choice(["blue", "green", "red"], rows, p=[0.03, 0.47, 0.5])
        labels = rng.choice([2, 9, 10], rows, p=[0.04, 0.48, 0.48])
        return pd.DataFrame({"x": rng.integers(0, 9, rows), "colour": colours, "y": labels})

    table, pairs = draw(rows), []
    for number, test in enumerate(np.array_split(rng.permutation(rows), count), start=1):
        pairs.append((pd.concat([table.drop(test), draw(3 * (seed % 2))]), table.iloc[test]))
        for part, frame in zip(("tra", "tst"), pairs[-1], strict=True):
            frame.to_csv(folder / f"toy-{count}-{number}{part}.csv", index=False)
    return pairs


@pytest.mark.parametrize("seed", range(4))
def test_each_fold_has_exactly_the_rows_of_its_two_files(tmp_path, seed):
    pairs = write_pairs(tmp_path, seed)
    dataset = load_dataset(DataSpec(name="toy", classes=True, **FILES), tmp_path)
    assert dataset.classes == ("2", "9", "10")
    assert dataset.rows == 70 or seed % 2
    rows = [
        (x, dataset.levels[1][int(colour)], int(dataset.classes[int(y)]))
        for x, colour, y in np.c_[dataset.inputs, dataset.target]
    ]
    for pair, division in zip(pairs, dataset.folds, strict=True):
        assert not set(division[0]) & set(division[1])
        for frame, own in zip(pair, division, strict=True):
            assert sorted(rows[at] for at in own) == sorted(frame.itertuples(index=False, name=None))


def test_fold_files_run_as_one_data_set_and_travel_in_a_bundle(tmp_path):
    write_pairs(tmp_path, 1, count=3)
    entry = FILES | {"classes": True, "positive": 9}
    (tmp_path / "c.yaml").write_text(f"{{repetitions: 2, datasets: [{entry}], models: [ridge-elm]}}")
    frame = export_frame(run_here(tmp_path / "c.yaml", tmp_path / "out"))
    assert (set(frame["dataset"]), frame["fold"].tolist()) == ({"toy"}, [1, 2, 3, 1, 2, 3])
    bundle = write_bundle(tmp_path / "out", tmp_path / "b.zip")[0]
    assert rerun(bundle, RunOptions(jobs=1, debug=True, progress=False), 1e-9).agrees


def test_fold_files_that_do_not_pair_or_agree_are_named(tmp_path):
    write_pairs(tmp_path, 0, count=3)
    spec = DataSpec(name="toy", **FILES)
    for part in ("tra", "tst"):
        path = tmp_path / f"toy-3-2{part}.csv"
        path.write_text(path.read_text().replace("colour", "shade"))
    with pytest.raises(DataError, match=r"toy-3-2tra\.csv has other columns"):
        load_dataset(spec, tmp_path)
    (tmp_path / "toy-3-2tst.csv").unlink()
    with pytest.raises(ConfigError, match=r"datasets\.0\.test_path: toy-3-2tra\.csv has no partner"):
        load_experiment({"datasets": [FILES], "models": "elm"}, base=tmp_path)
