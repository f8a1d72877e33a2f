import pickle
import warnings

import numpy as np
import pytest
from sklearn.feature_selection import RFE, RFECV, SelectFromModel, SequentialFeatureSelector
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from elmbench import (
    AnhnaRegressor,
    CommitteeRegressor,
    ELMRegressor,
    KernelELMRegressor,
    OSELMRegressor,
    RobustELMRegressor,
    RVFLRegressor,
    TunedCommitteeRegressor,
)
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
        RVFLRegressor(20, layers=2, batch_norm=True),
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
    fitted = KernelELMRegressor(10, standardize=False).fit(x, y)
    peer = KernelRidge(0.1, kernel="rbf").fit(x, y)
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
    (whole.partial_fit if standardize else whole.fit)(x, y)
    np.testing.assert_allclose(pieces.predict(x), whole.predict(x), atol=1e-9)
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


def test_fit_scales_by_all_rows_so_their_order_does_not_matter():
    x, y = curved_data(400)
    order = x[:, 0].argsort()
    shuffled, ordered = (OSELMRegressor(20, random_state=0).fit(x[rows], y[rows]) for rows in (..., order))
    np.testing.assert_allclose(ordered.predict(x), shuffled.predict(x), atol=1e-8)


@pytest.mark.parametrize(
    ("method", "rows", "standardize"),
    [("fit", 80, True), ("partial_fit", 80, False), ("partial_fit", 150, True)],
)
def test_a_fitted_stream_keeps_no_rows(method, rows, standardize):
    x, y = curved_data(rows)
    pickled = pickle.dumps(getattr(OSELMRegressor(standardize=standardize), method)(x, y))
    assert not any(value.tobytes() in pickled for value in np.r_[x.ravel(), y])


def test_an_elm_with_c_draws_the_weights_of_ridge_elm_unless_told_otherwise():
    x, y = curved_data(inputs=9)

    def drawn(**options):
        return ELMRegressor(10, random_state=0, **options).fit(x, y).hidden_weights_

    np.testing.assert_allclose(drawn(C=1.0), drawn() / 3)
    np.testing.assert_array_equal(drawn(C=1.0, weights="normal"), drawn())


@pytest.mark.parametrize("size", [3, 4, 9], ids=["fewer weights than inputs", "as many", "more"])
@pytest.mark.parametrize(
    "make",
    [
        ELMRegressor,
        RVFLRegressor,
        OSELMRegressor,
        RobustELMRegressor,
        lambda size: KernelELMRegressor(),
        lambda size: AnhnaRegressor(population=4, generations=1, min_neurons=size, max_neurons=size),
        lambda size: CommitteeRegressor(5, size, rule="ls"),
        lambda size: TunedCommitteeRegressor(size, 1, iterations=1),
    ],
)
@pytest.mark.filterwarnings("error:The coef_ of")
def test_inputs_are_never_selected_in_silence_by_the_weights_of_neurons(make, size):
    (x, y), estimator = curved_data(60), make(size)
    step = f"named_steps.{type(estimator).__name__.lower()}"
    within = RFE(make_pipeline(StandardScaler(), estimator), importance_getter=f"{step}.coef_")
    for selector in (RFE(estimator), RFECV(estimator, cv=2), SelectFromModel(estimator), within):
        with pytest.raises((UserWarning, IndexError, ValueError, AttributeError), match=r"coef_|index"):
            selector.fit_transform(x, y)


def test_the_weights_can_be_read_whatever_their_number_and_warn_only_if_they_could_pass_for_the_inputs():
    x, y = curved_data(60)
    few, many = (ELMRegressor(neurons).fit(x, y) for neurons in (4, 5))
    with pytest.warns(UserWarning, match="not its inputs.*SequentialFeatureSelector"):
        assert few.coef_.shape == (4,)
    with warnings.catch_warnings(action="error"):
        assert many.coef_.shape == (5,)
    assert not hasattr(ELMRegressor(), "coef_")


def test_the_selector_that_the_warning_advises_finds_the_inputs_that_matter():
    selector = SequentialFeatureSelector(ELMRegressor(20, random_state=0), n_features_to_select=2, cv=2)
    assert list(selector.fit(*curved_data(200)).get_support(indices=True)) == [0, 3]
