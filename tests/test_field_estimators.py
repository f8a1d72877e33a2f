import pickle

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.utils.estimator_checks import check_estimator

from elmbench import ELMRegressor, KernelELMRegressor, OSELMRegressor, RobustELMRegressor, RVFLRegressor
from tests.helpers import curved_data


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        ELMRegressor(40, C=1.0),
        KernelELMRegressor(),
        RVFLRegressor(20),
        RVFLRegressor(20, layers=3),
        OSELMRegressor(30),
        RobustELMRegressor(),
        RobustELMRegressor(40, loss="bisquare"),
    ],
    ids=repr,
)
def test_passes_the_checks_of_scikit_learn(estimator):
    assert [result["status"] for result in check_estimator(estimator)].count("passed") > 40


def test_an_elm_with_c_is_weighted_ridge_on_each_target():
    x, y = curved_data()
    targets, weights = np.column_stack([y, x[:, 0] ** 2]), np.linspace(0, 3, len(y))
    fitted = ELMRegressor(12, C=0.5, standardize=False, random_state=0).fit(x, targets, weights)
    hidden = np.tanh(x @ fitted.hidden_weights_ + fitted.hidden_biases_)
    peer = Ridge(2, fit_intercept=False).fit(hidden, targets, weights)
    np.testing.assert_allclose(fitted.coef_, peer.coef_, atol=1e-10)
    np.testing.assert_allclose(fitted.predict(x), peer.predict(hidden), atol=1e-10)


def test_the_kernels_attributes_are_those_of_kernel_ridge():
    x, y = curved_data()
    fitted, peer = (
        KernelELMRegressor(10, standardize=False).fit(x, y),
        KernelRidge(0.1, kernel="rbf").fit(x, y),
    )
    np.testing.assert_allclose(fitted.dual_coef_, peer.dual_coef_, atol=1e-10)
    assert fitted.gamma_ == 0.25


def test_a_kernel_too_large_for_the_memory_is_refused(monkeypatch):
    monkeypatch.setenv("ELMBENCH_MEMORY_GB", "0.1")
    with pytest.raises(ValueError, match=r"5,000 rows needs about 0\.20 GB.*ELMRegressor with C"):
        KernelELMRegressor().fit(*curved_data(5000))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("chunk", [1, 33, 70, 200])
def test_any_division_of_a_stream_gives_the_same_fit(chunk, standardize):
    x, y = curved_data(210)
    whole, pieces = (OSELMRegressor(20, standardize=standardize, random_state=0) for _ in range(2))
    for start in range(0, 210, chunk):
        pieces.partial_fit(x[start : start + chunk], y[start : start + chunk])
    np.testing.assert_allclose(pieces.predict(x), whole.fit(x, y).predict(x), atol=1e-9)
    assert pieces.n_samples_seen_ == 210 and whole.score(x, y) > 0.7
    assert pieces.fit(x[:9], y[:9]).n_samples_seen_ == 9


def test_a_stream_leaves_nothing_behind():
    estimator = OSELMRegressor(10, random_state=0)
    sizes = [len(pickle.dumps(estimator.partial_fit(*curved_data(1000, seed=seed)))) for seed in range(30)]
    assert max(sizes) == min(sizes) < 5000


def test_a_stream_that_leaves_its_first_rows_far_behind_warns():
    x, y = curved_data()
    with pytest.warns(UserWarning, match="input 2 lies far outside"):
        OSELMRegressor(10).partial_fit(x, y).partial_fit(x + np.array([0, 0, 50, 0]), y)
