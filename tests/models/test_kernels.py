import numpy as np
import pytest
from scipy.special import expit

from elmbench.numerics.activations import activate


def test_tanh_agrees_with_numpy_to_the_last_places():
    rng = np.random.default_rng(0)
    x = np.r_[rng.normal(0, 3, 50_000), np.logspace(-300, 3, 2000), -np.logspace(-300, 3, 2000)]
    np.testing.assert_allclose(activate(x[None].copy())[0], np.tanh(x), rtol=1e-15, atol=0)


def test_tanh_keeps_the_meaning_of_special_values():
    x = np.array([[0.0, np.inf, -np.inf, np.nan, 1e308] * 8])
    np.testing.assert_array_equal(activate(x.copy()), np.tanh(x))


def test_sigmoid_is_the_logistic_function():
    x = np.linspace(-30, 30, 1001)[None]
    assert activate(x.copy(), "sigmoid") == pytest.approx(expit(x), abs=1e-15)
