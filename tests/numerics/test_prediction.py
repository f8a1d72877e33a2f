"""What a prediction says of its rows, against SciPy's normal distribution."""

import numpy as np
from scipy import stats

from elmbench.numerics.prediction import Prediction
from elmbench.numerics.scaling import Scaler


def test_widening_adds_to_each_rows_variance():
    widened = Prediction(np.array([1.0, 2.0]), np.array([3.0, 3.0])).widened(np.array([16.0, 0.0]))
    law = stats.norm([1, 2], [5, 3])
    np.testing.assert_allclose(widened.interval(0.9), law.interval(0.9))
    np.testing.assert_allclose(widened.log_density(np.zeros(2)), law.logpdf(0))
    assert Prediction(np.ones(2)).widened(np.ones(2)).std is None


def test_intervals_stop_at_the_bounds_and_a_bound_at_zero_is_exact_in_any_unit():
    for target in np.random.default_rng(0).exponential(size=(20, 30)) * np.logspace(-9, 9, 20)[:, None]:
        scaler = Scaler.standard(target)
        bounds = tuple(scaler.apply(np.array([0.0, target.max()])))
        low, high = Prediction(np.zeros(1), np.full(1, 50.0), bounds=bounds).unscaled(scaler).interval(0.95)
        assert low[0] == 0
        np.testing.assert_allclose(high, target.max())
