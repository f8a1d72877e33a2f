import numpy as np
import pytest
from scipy.special import expit

from elmbench.numerics.activations import ACTIVATIONS, activate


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


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("relu", [0, 0, 0, 0.5, 2]),
        ("sine", [-0.9093, -0.4794, 0, 0.4794, 0.9093]),
        ("hardlim", [0, 0, 1, 1, 1]),
        ("tribas", [0, 0.5, 1, 0.5, 0]),
        ("radbas", [0.0183, 0.7788, 1, 0.7788, 0.0183]),
        ("selu", [-1.5202, -0.6918, 0, 0.5254, 2.1014]),
    ],
)
def test_each_activation_has_its_textbook_values(name, expected):
    assert activate(np.array([[-2, -0.5, 0, 0.5, 2]]), name)[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", [name for name, known in ACTIVATIONS.items() if known.inverse])
def test_an_inverse_undoes_its_activation(name):
    outputs = np.linspace(0.001, 0.999, 9)[None]
    assert activate(ACTIVATIONS[name].inverse(outputs), name) == pytest.approx(outputs)
