from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import TimeSeriesSplit

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError
from elmbench.protocol.prepared_split import make_split
from elmbench.protocol.rules import Protocol
from tests.helpers import curved_data, splitter

DATA = Dataset(*curved_data(101, 3), ("a", "b", "c"), "y")
GROUPED = replace(DATA, groups=np.arange(101) % 13)


@pytest.mark.parametrize(("train", "expected"), [(0.5, 51), (30, 30), (0.7, 71)])
def test_a_split_is_a_partition_and_training_takes_the_odd_row(train, expected):
    rows, test = splitter(DATA, Protocol(train=train)).divide(1)
    assert len(rows) == expected
    assert sorted([*rows, *test]) == list(range(101))


def test_repetitions_and_seeds_differ_unless_resampling_is_off():
    def distinct(protocol):
        return len({tuple(splitter(DATA, protocol, seed).divide(r)[0]) for seed in (0, 1) for r in (1, 2, 3)})

    assert (distinct(Protocol()), distinct(Protocol(resample=False))) == (6, 2)


def test_unshuffled_and_fixed_splits_train_on_the_first_rows():
    assert list(splitter(DATA, Protocol(train=10, shuffle=False)).divide(3)[0]) == list(range(10))
    assert list(splitter(replace(DATA, fixed_test_rows=4), Protocol()).divide(3)[1]) == [97, 98, 99, 100]


@pytest.mark.parametrize("data", [DATA, GROUPED])
def test_each_round_of_folds_tests_every_row_once(data):
    tests = [splitter(data, Protocol(folds=4)).divide(repetition)[1] for repetition in range(1, 9)]
    assert sorted(np.concatenate(tests[:4])) == sorted(np.concatenate(tests[4:])) == list(range(101))
    assert not np.array_equal(tests[0], tests[4])


@pytest.mark.parametrize("protocol", [Protocol(), Protocol(folds=3), Protocol(train=2)])
def test_a_group_stays_on_one_side(protocol):
    for repetition in (1, 2, 3):
        train, test = splitter(GROUPED, protocol).divide(repetition)
        assert len(train) and len(test)
        assert not set(GROUPED.groups[train]) & set(GROUPED.groups[test])


def test_nothing_is_learnt_from_test_rows():
    inputs = np.column_stack([DATA.inputs, np.arange(101) % 3])
    inputs[::7, 0] = np.nan
    data = replace(DATA, inputs=inputs, levels={3: ("p", "q", "r", "s")})
    first = make_split(splitter(data, Protocol(copies="anywhere")), 1)
    changed = replace(data, inputs=inputs.copy(), target=data.target.copy())
    changed.inputs[first.test], changed.target[first.test] = [99, 99, 99, 3], 99
    second = make_split(splitter(changed, Protocol(copies="anywhere")), 1)
    assert first.training.x.shape == (51, 6)
    np.testing.assert_array_equal(first.training.x, second.training.x)
    np.testing.assert_array_equal(first.training.y, second.training.y)
    np.testing.assert_allclose([first.training.x.mean(axis=0) + 1, first.training.x.std(axis=0)], 1)


def test_minmax_over_all_rows_fills_the_ranges():
    protocol = Protocol(scale="minmax", scale_on="all", input_range=(-0.9, 0.9), target_range=(0.1, 0.9))
    split = make_split(splitter(DATA, protocol), 1)
    x, y = np.vstack([split.training.x, split.x_test]), np.r_[split.training.y, split.y_test]
    np.testing.assert_allclose([x.min(axis=0), -x.max(axis=0)], -0.9)
    np.testing.assert_allclose([y.min(), y.max()], [0.1, 0.9])
    np.testing.assert_allclose(split.preprocessor.target.scaler.undo(split.y_test), DATA.target[split.test])


@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_a_constant_column_scales_to_zero(scale):
    constant = replace(DATA, inputs=np.full((101, 3), 0.1))
    assert not make_split(splitter(constant, Protocol(scale=scale)), 1).x_test.any()


@pytest.mark.parametrize(
    ("data", "protocol"),
    [
        (DATA, Protocol(train=101)),
        (GROUPED, Protocol(folds=14)),
        (replace(DATA, fixed_test_rows=4), Protocol(folds=3)),
    ],
)
def test_an_impossible_split_is_refused(data, protocol):
    with pytest.raises(ConfigError, match="mine has"):
        splitter(data, protocol)


@pytest.mark.parametrize("protocol", [Protocol(), Protocol(folds=3)])
def test_a_group_that_skews_the_split_gets_a_warning(protocol, caplog):
    splitter(GROUPED, protocol)
    assert not caplog.text
    splitter(replace(DATA, groups=np.minimum(np.arange(101), 3)), protocol)
    assert "mine: one group holds 98 of the 101 rows" in caplog.text


@pytest.mark.parametrize("data", [DATA, replace(DATA, groups=np.arange(101) // 4)])
def test_folds_in_order_are_fitted_on_all_earlier_rows_and_no_later_one(data):
    found = splitter(data, Protocol(folds=3, shuffle=False))
    divisions = [found.divide(repetition) for repetition in (1, 2, 3, 4)]
    assert all(list(train) == list(range(test[0])) for train, test in divisions)
    assert list(np.concatenate([divisions[0][0], *(test for _, test in divisions[:3])])) == list(range(101))
    np.testing.assert_array_equal(divisions[3][1], divisions[0][1])


def test_folds_in_order_are_scikit_learns():
    ours = splitter(
        replace(DATA, inputs=DATA.inputs[:100], target=DATA.target[:100]), Protocol(folds=4, shuffle=False)
    )
    for repetition, theirs in enumerate(TimeSeriesSplit(4).split(range(100)), start=1):
        assert [list(rows) for rows in ours.divide(repetition)] == [list(rows) for rows in theirs]


@pytest.mark.parametrize(
    ("data", "folds", "cause"), [(GROUPED, 3, "row 14: an earlier group comes back"), (DATA, 100, "to 1 row")]
)
def test_folds_that_cannot_keep_the_order_are_refused(data, folds, cause):
    with pytest.raises(ConfigError, match=cause):
        splitter(data, Protocol(folds=folds, shuffle=False))
