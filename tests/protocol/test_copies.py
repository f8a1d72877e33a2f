"""Copies of a row must not let a model pass by remembering."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError
from elmbench.experiment.load import load_experiment
from elmbench.protocol.rules import Protocol
from elmbench.results.frames import export_frame
from tests.helpers import curved_data, run_here, splitter, write_data


def table(x, y):
    return Dataset(x, y, tuple(f"x{at}" for at in range(x.shape[1])), "y")


def shared_rows(data, protocol, repetition=1):
    rows = np.nan_to_num(np.column_stack([data.inputs, data.target]), nan=-99)
    train, test = splitter(data, protocol).divide(repetition)
    assert len(train) + len(test) == data.rows
    return {*map(tuple, rows[train])} & {*map(tuple, rows[test])}


X, Y = curved_data(40, 2)
X[3, 0] = np.nan
TWICE = table(np.vstack([X, X]), np.r_[Y, Y])


@pytest.mark.parametrize("keys", [{}, {"train": 0.8}, {"folds": 4}])
def test_copies_stay_on_one_side_unless_they_may_go_anywhere(keys):
    for repetition in range(1, 9):
        assert not shared_rows(TWICE, Protocol(**keys), repetition)
    assert shared_rows(TWICE, Protocol(**keys, copies="anywhere"))


def test_rows_of_few_values_repeat_by_chance_and_may_part():
    values = np.random.default_rng(0).integers(0, 3, (90, 3)).astype(float)
    data = table(values[:, :2], values[:, 2])
    assert shared_rows(data, Protocol())
    assert not shared_rows(data, Protocol(copies="together"))


def test_a_specimen_stays_on_one_side_whatever_its_targets():
    x = np.tile(X[4:], (3, 1))
    train, test = splitter(table(x, np.arange(len(x)) * 1.0), Protocol()).divide(1)
    assert not {*map(tuple, x[train])} & {*map(tuple, x[test])}


def test_a_forest_meets_both_labels_of_coarse_inputs_on_both_sides(tmp_path):
    rng = np.random.default_rng(0)
    age, sex = rng.integers(20, 70, 1500), rng.choice(["f", "m"], 1500)
    ill = np.where(rng.uniform(size=1500) < 0.1 + 0.8 * (age > 45), "yes", "no")
    pd.DataFrame({"age": age, "sex": sex, "ill": ill}).to_csv(tmp_path / "ill.csv", index=False)
    config = {"datasets": [{"path": tmp_path / "ill.csv"}], "repetitions": 1}
    run = run_here(config | {"models": [{"model": "random-forest", "n_estimators": 20}]}, tmp_path / "out")
    assert export_frame(run)["test_accuracy"].mean() > 0.85


def test_a_paste_of_coarse_rows_stays_together_while_their_replicates_part():
    values = np.tile(np.random.default_rng(0).integers(0, 3, (90, 3)).astype(float), (2, 1))
    train, _ = splitter(data := table(values[:, :2], values[:, 2]), Protocol()).divide(1)
    assert set(train[train < 90] + 90) == set(train[train >= 90]) and shared_rows(data, Protocol())


@pytest.mark.parametrize("seed", range(4))
def test_over_the_repetitions_each_row_is_tested_equally_often_however_small_its_class(seed):
    rng = np.random.default_rng(seed)
    sizes = [70, *rng.integers(1, 4, 12)]
    codes = np.repeat(np.arange(13.0), sizes)
    data = replace(table(rng.standard_normal((len(codes), 1)), codes), classes=tuple("abcdefghijklm"))
    own = splitter(data, Protocol(train=0.9))
    tested = np.bincount(
        np.concatenate([own.divide(turn)[1] for turn in range(1, 301)]), minlength=len(codes)
    )
    assert tested[70:].mean() == pytest.approx(tested[:70].mean(), rel=0.15) and tested.min() > 10


def test_a_table_without_copies_is_split_as_if_they_could_go_anywhere():
    together, anywhere = (splitter(table(X, Y), Protocol(copies=key)) for key in ("together", "anywhere"))
    assert np.array_equal(together.divide(1)[1], anywhere.divide(1)[1])
    assert together.identity == anywhere.identity


def test_a_card_lets_copies_part_as_its_papers_did():
    def copies(protocol):
        experiment = load_experiment({"datasets": ["diabetes"], "models": ["elm"], "protocol": protocol})
        return experiment.protocol_for(experiment.datasets[0]).copies

    assert (copies({}), copies({"copies": "together"})) == ("anywhere", "together")


def test_too_few_different_rows_get_advice_that_works():
    data = table(np.vstack([X[:22]] * 2), np.r_[Y[:22], Y[:22]])
    with pytest.raises(ConfigError, match=r"22 different rows.*`copies: anywhere`"):
        splitter(data, Protocol(folds=30))
    assert splitter(data, Protocol(folds=30, copies="anywhere")).folds == 30


def test_a_table_pasted_twice_does_not_flatter_the_trees_and_old_records_are_not_reused(tmp_path):
    once = pd.read_csv(write_data(tmp_path / "once.csv"))
    pd.concat([once, once]).to_csv(tmp_path / "twice.csv", index=False)

    def error(name, **protocol):
        config = {"datasets": [{"path": tmp_path / name}], "models": ["extra-trees"], "repetitions": 3}
        run = run_here(config | {"protocol": {"train": 0.7, **protocol}}, tmp_path / "out")
        return export_frame(run)["test_mae"].mean()

    assert error("twice.csv", copies="anywhere") < 0.6 * error("once.csv") < 0.8 * error("twice.csv")
