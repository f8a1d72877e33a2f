import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from elmbench import AnhnaRegressor, CommitteeRegressor, ELMRegressor, TunedCommitteeRegressor
from elmbench.estimators import RULES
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
