"""An input that was constant in the rows that scaling is taken from moves no prediction."""

from dataclasses import replace

import numpy as np
import pytest

from elmbench import ELMRegressor, KernelELMRegressor
from elmbench.data.dataset import Dataset
from elmbench.protocol.prepared_split import make_split
from elmbench.protocol.rules import Protocol
from tests.helpers import curved_data, splitter

X, Y = curved_data(60, 2)
STEADY = Dataset(np.column_stack([X, np.full(60, 7.0)]), Y, ("a", "b", "setting"), "y")
CHANGED = replace(STEADY, inputs=np.column_stack([X, np.where(np.arange(60) < 40, 7.0, 900.0)]))


@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
def test_its_test_values_are_its_training_value(scale):
    protocol = Protocol(train=40, shuffle=False, scale=scale, input_range=(0, 1))
    steady, changed = (make_split(splitter(data, protocol), 1) for data in (STEADY, CHANGED))
    np.testing.assert_array_equal(changed.x_test, steady.x_test)
    assert set(changed.x_test[:, 2]) == set(changed.training.x[:, 2])


def test_under_scale_on_all_it_is_judged_on_all_rows():
    split = make_split(
        splitter(CHANGED, Protocol(train=40, shuffle=False, scale="minmax", scale_on="all")), 1
    )
    assert (set(split.training.x[:, 2]), set(split.x_test[:, 2])) == ({-1}, {1})


def test_a_constant_training_target_does_not_hide_the_test_errors():
    data = replace(STEADY, target=np.where(np.arange(60) < 40, 1.0, 5.0))
    assert set(make_split(splitter(data, Protocol(train=40, shuffle=False)), 1).y_test) == {4}


@pytest.mark.parametrize("estimator", [ELMRegressor(5, random_state=0), KernelELMRegressor()])
def test_an_estimator_ignores_it_too(estimator):
    estimator.fit(STEADY.inputs[:40], Y[:40])
    np.testing.assert_array_equal(estimator.predict(CHANGED.inputs), estimator.predict(STEADY.inputs))
