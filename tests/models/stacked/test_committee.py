"""The stacked committee as a whole, on the data that trouble such models."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from elmbench import StackedCommitteeRegressor
from elmbench.models.base import Training
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.seeds import Streams
from tests.helpers import curved_data, curved_trial, evaluate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
QUICK = StackedCommittee(neurons=30, iterations=10)


def fit(x, y, model=QUICK, **more):
    return model.fit(Training(x, y, Streams((0,)), **more))


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


def coverage(prediction, y, level=0.95):
    low, high = prediction.interval(level)
    return np.mean((low <= y) & (y <= high))


def test_it_beats_the_tuned_committee_on_a_step_and_names_the_inputs_that_matter():
    x, y = curved_data(700, 5)
    y += 2 * (x[:, 1] > 0.3)
    x[:, 2] = 7.0
    stacked, tuned = (fit(x[:200], y[:200], model) for model in (QUICK, TunedCommittee(members=2)))
    assert rmse(stacked.predict_mean(x[200:]) - y[200:]) < 0.8 * rmse(tuned.predict_mean(x[200:]) - y[200:])
    weights, relevance = (stacked.details()[key] for key in ("member_weights", "relevance"))
    assert max(weights, key=weights.get) == "city-block"
    assert sum(weights.values()) == pytest.approx(1, abs=0.01) == sum(relevance)
    assert relevance[2] == 0 < relevance[3] < min(relevance[0], relevance[1], relevance[4])


def test_intervals_follow_noise_that_varies_and_hold_at_any_level():
    x, clean = curved_data(5100, 2, noise=0)
    y = clean + 0.2 * np.exp(0.7 * x[:, 0]) * np.random.default_rng(1).standard_normal(5100)
    prediction = fit(x[:1100], y[:1100]).predict(x[1100:])
    for level in (0.5, 0.8, 0.95, 0.99):
        assert coverage(prediction, y[1100:], level) == pytest.approx(
            level, abs=4 * np.sqrt(level * (1 - level) / 1100)
        )
    assert np.corrcoef(np.log(prediction.std), x[1100:, 0])[0, 1] > 0.9


def test_a_prediction_depends_on_neither_the_test_targets_nor_the_other_test_rows():
    trial = curved_trial(60)
    first, second = (evaluate(QUICK, replace(trial, y_test=y)).test for y in (trial.y_test, -trial.y_test))
    np.testing.assert_array_equal([first.mean, first.std], [second.mean, second.std])
    fitted = QUICK.fit(trial.training)
    alone = fitted.predict(trial.x_test[7:8])
    np.testing.assert_allclose([alone.mean[0], alone.std[0]], [first.mean[7], first.std[7]], rtol=1e-6)
    np.testing.assert_allclose(fitted.predict_mean(trial.x_test), first.mean)


def test_copied_rows_change_nothing_for_new_rows_and_are_recalled():
    x, y = curved_data(200, 2, noise=0.3)
    once, twice = (fit(np.tile(x[:80], (copies, 1)), np.tile(y[:80], copies)) for copies in (1, 2))
    expected, found = once.predict(x[80:]), twice.predict(x[80:])
    np.testing.assert_allclose([found.mean, found.std], [expected.mean, expected.std], atol=0.01)
    assert rmse(twice.predict_mean(x[:80]) - y[:80]) < 0.01 < 0.1 < rmse(once.predict_mean(x[:80]) - y[:80])


@pytest.mark.parametrize("inputs", [1, 3])
def test_replicated_settings_get_their_means_and_their_scatter(inputs):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 2, (1400, inputs)) * 1.0
    y = x.sum(axis=1) + 0.1 * rng.standard_normal(1400)
    prediction = fit(x[:400], y[:400]).predict(x[400:])
    assert rmse(prediction.mean - x[400:].sum(axis=1)) < 0.04
    assert 0.92 < coverage(prediction, y[400:]) < 0.99


def test_groups_stay_together_so_intervals_hold_for_new_groups():
    rng, groups = np.random.default_rng(0), np.arange(1200) // 6
    badge, offset = rng.standard_normal((2, 200))[:, groups]
    x = np.c_[rng.standard_normal(1200), badge]
    y = x[:, 0] + offset + 0.05 * rng.standard_normal(1200)
    apart, together = (fit(x[:240], y[:240], groups=given).predict(x[240:]) for given in (None, groups[:240]))
    assert coverage(together, y[240:]) > 0.9
    assert together.log_density(y[240:]).mean() > apart.log_density(y[240:]).mean()
    assert rmse(together.mean - y[240:]) < rmse(apart.mean - y[240:])


def test_rows_in_time_order_are_left_out_in_stretches():
    x, y = curved_data(100)
    ordered, grouped = fit(x, y, ordered=True), fit(x, y, groups=np.arange(100) // 5)
    np.testing.assert_array_equal(ordered.predict(x).std, grouped.predict(x).std)


def test_a_skewed_target_gets_members_of_its_own():
    x, y = curved_data(150, 2)
    weights = fit(x, np.exp(1.5 * y)).details()["member_weights"]
    assert weights["euclidean, bent target"] + weights["city-block, bent target"] > 0.5


def test_a_constant_target_is_predicted_exactly():
    x, _ = curved_data(40)
    for rows in (x, np.ones_like(x)):
        prediction = fit(rows, np.full(40, 3.3)).predict(x)
        assert (prediction.mean == 3.3).all() and (prediction.std < 1e-6).all()
        assert np.isfinite(prediction.log_density(prediction.mean)).all()


def test_equal_inputs_give_the_targets_mean_and_spread():
    x, y = curved_data(200)
    prediction = fit(np.ones_like(x), y).predict(np.ones((1, 4)))
    np.testing.assert_allclose(prediction.mean, y.mean())
    np.testing.assert_allclose(prediction.std, y.std(), rtol=0.15)


@pytest.mark.parametrize("rows", [2, 3, 5])
def test_a_few_rows_give_modest_answers(rows):
    x, y = curved_data(100)
    prediction = fit(x[:rows], y[:rows], StackedCommittee()).predict(x[rows:])
    assert np.abs(prediction.mean - y[:rows].mean()).max() < 3 * np.ptp(y[:rows])
    assert (prediction.std > 0.1 * y[:rows].std()).all() and np.isfinite(prediction.std).all()


def test_the_two_inputs_that_matter_are_found_among_500():
    x, _ = curved_data(300, 500)
    y = x[:, 0] + x[:, -1]
    fitted = fit(x[:80], y[:80])
    assert rmse(fitted.predict_mean(x[80:]) - y[80:]) < 0.5 * y.std()
    assert set(np.argsort(fitted.details()["relevance"])[-2:]) == {0, 499}


def test_a_target_without_noise_is_fitted_closely():
    x, y = curved_data(400, 2, noise=0)
    prediction = fit(x[:150], y[:150], StackedCommittee(neurons=30)).predict(x[150:])
    assert np.median(np.abs(prediction.mean - y[150:])) < 1e-3
    assert coverage(prediction, y[150:]) > 0.9


def test_far_rows_get_bounded_means_and_wider_intervals():
    x, y = curved_data(100)
    fitted = fit(x, y)
    far = fitted.predict(np.array([[1e3] * 4, [-1e100, 0, 0, 0]]))
    assert np.abs(far.mean).max() < 3 * np.abs(y).max()
    assert np.isfinite(far.std).all() and far.std.min() > 3 * np.median(fitted.predict(x).std)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_passes_the_checks_of_scikit_learn():
    statuses = [result["status"] for result in check_estimator(StackedCommitteeRegressor(10, iterations=1))]
    assert statuses.count("passed") > 40


def test_the_estimator_takes_named_groups_and_gives_intervals():
    x, y = curved_data(60)
    estimator = StackedCommitteeRegressor(10, iterations=2, random_state=0)
    plain = estimator.fit(x, y).predict(x)
    mean, std = estimator.fit(x, y, groups=np.repeat(list("abcdef"), 10)).predict(x, return_std=True)
    (low, high), (inner_low, inner_high) = (
        estimator.predict_interval(x, 0.99),
        estimator.predict_interval(x, 0.5),
    )
    assert not np.allclose(plain, mean) and (std > 0).all()
    assert (np.diff([low, inner_low, mean, inner_high, high], axis=0) > 0).all()
    assert estimator.relevance_.shape == (4,) and "tanh" in estimator.member_weights_
