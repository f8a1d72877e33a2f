import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from elmbench import AnhnaRegressor, CommitteeRegressor, ELMRegressor, TunedCommitteeRegressor
from elmbench.models.committees.any_rule import RULES
from elmbench.numerics import evidence
from tests.helpers import curved_data

ESTIMATORS = [
    ELMRegressor(),
    CommitteeRegressor(30, 8),
    AnhnaRegressor(population=5, generations=2),
    TunedCommitteeRegressor(40, 2, iterations=5),
]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def test_passes_the_checks_of_scikit_learn(estimator):
    statuses = [result["status"] for result in check_estimator(estimator)]
    assert statuses.count("passed") > 40


@pytest.mark.parametrize(
    ("estimator", "grid"),
    [
        (ELMRegressor(random_state=0), {"neurons": np.array([1, 30])}),
        (CommitteeRegressor(members=4, random_state=0), {"neurons": [1, 30]}),
        (
            AnhnaRegressor("gpso", population=4, generations=1, min_neurons=1, random_state=0),
            {"max_neurons": [1, 30]},
        ),
        (TunedCommitteeRegressor(members=1, random_state=0), {"neurons": [1, 30]}),
    ],
)
def test_works_in_a_pipeline_and_a_grid_search(estimator, grid):
    x, y = curved_data(200)
    pipeline = make_pipeline(StandardScaler(), estimator)
    search = GridSearchCV(pipeline, {f"{pipeline.steps[1][0]}__{k}": v for k, v in grid.items()}, cv=3)
    assert list(search.fit(pd.DataFrame(x), y).best_params_.values()) == [30]


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_learns_from_raw_units(rule):
    x, y = curved_data(300, inputs=2)
    x, y = 1000 * x + 5000, 50 * y - 300
    assert (
        CommitteeRegressor(25, 10, rule=rule, random_state=0).fit(x[:200], y[:200]).score(x[200:], y[200:])
        > 0.9
    )


def test_standard_deviations_are_in_the_targets_units():
    x, y = curved_data()
    small, large = (
        CommitteeRegressor(20, 5, random_state=1).fit(x, y * k).predict(x, True) for k in (1, 100)
    )
    np.testing.assert_allclose(large, 100 * np.array(small), rtol=1e-6)
    with pytest.raises(ValueError, match="Bayesian"):
        CommitteeRegressor(20, 5, rule="mean").fit(x, y).predict(x, return_std=True)


@pytest.mark.parametrize(
    "estimator", [ELMRegressor(0), CommitteeRegressor(rule="bays"), AnhnaRegressor("ga")]
)
def test_a_wrong_parameter_is_a_value_error(estimator):
    with pytest.raises(ValueError, match=r"neurons|Did you mean 'bayes'|optimiser"):
        estimator.fit(*curved_data())


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_whose_squares_leave_float64_change_nothing(unit):
    x, y = curved_data()
    usual, extreme = (ELMRegressor(10, random_state=0).fit(x * k, y * k).predict(x * k) for k in (1, unit))
    np.testing.assert_allclose(extreme / unit, usual, atol=1e-9)


def test_a_bayesian_committee_shows_what_it_learnt_and_can_be_given_it_back():
    x, y = curved_data()
    fitted = CommitteeRegressor(10, 6, random_state=0).fit(x, y)
    assert fitted.coef_.shape == (6,) and fitted.n_iter_ > 1 and fitted.converged_
    assert fitted.noise_variance_ == pytest.approx(np.mean((fitted.predict(x) - y) ** 2) / y.var(), rel=0.1)
    fixed = clone(fitted).set_params(alpha=fitted.alpha_, noise_variance=fitted.noise_variance_).fit(x, y)
    np.testing.assert_allclose(fixed.coef_, fitted.coef_)
    assert not hasattr(fitted.set_params(rule="mean").fit(x, y), "alpha_")


def test_a_failure_to_converge_is_scikit_learns_warning(monkeypatch):
    monkeypatch.setattr(evidence, "_MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning, match="had not settled after 2 steps"):
        assert not CommitteeRegressor(10, 6).fit(*curved_data()).converged_


def test_weights_and_several_targets_give_the_weighted_pinv():
    x, y = curved_data()
    targets, weights = np.column_stack([y, x[:, 0] ** 2]), np.linspace(0, 3, len(y))
    fitted = ELMRegressor(12, standardize=False, random_state=0).fit(x, targets, sample_weight=weights)
    hidden, roots = np.tanh(x @ fitted.hidden_weights_ + fitted.hidden_biases_), np.sqrt(weights)[:, None]
    expected = np.linalg.pinv(roots * hidden) @ (roots * targets)
    np.testing.assert_allclose(fitted.coef_, expected.T, atol=1e-8)
    np.testing.assert_allclose(fitted.predict(x), hidden @ expected, atol=1e-8)


def test_a_rule_may_be_a_class():
    x, y = curved_data()
    own = CommitteeRegressor(10, 6, rule=LinearRegression, params={"fit_intercept": False}, random_state=0)
    built_in = CommitteeRegressor(10, 6, rule="ls", random_state=0).fit(x, y)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(own.fit(x, y))).predict(x), built_in.predict(x))
    np.testing.assert_allclose(own.rule_.coef_, built_in.coef_)
