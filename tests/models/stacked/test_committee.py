"""The stacked committee as a whole, on the data that trouble such models."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from elmbench import StackedCommitteeRegressor
from elmbench.errors import ConvergenceWarning
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.gp.kernels.city_block import CityBlockKernel
from elmbench.models.stacked import second_stage
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.models.training import FoldRule, Training
from elmbench.seeds import Streams
from tests.helpers import curved_data, curved_trial, evaluate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error:its member")
QUICK = StackedCommittee(neurons=30, iterations=10)


def fit(x, y, model=QUICK, **more):
    return model.fit(Training(x, y, Streams((0,)), FoldRule(**more)))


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
    weights, relevance = (stacked.learnt()[key] for key in ("member_weights", "relevance"))
    assert weights["city-block"] + weights["joined"] > 0.5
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


def test_a_table_pasted_twice_is_the_table():
    x, y = curved_data(200, 2, noise=0.3)
    again = np.arange(160) % 80
    expected, found = fit(x[:80], y[:80]).predict(x), fit(x[again], y[again], groups=again).predict(x)
    estimator = StackedCommitteeRegressor(10, iterations=2, random_state=0)
    np.testing.assert_array_equal(
        *(estimator.fit(x[rows], y[rows]).predict(x) for rows in (again[:80], again))
    )
    np.testing.assert_allclose([found.mean, found.std], [expected.mean, expected.std], atol=0.01)


def test_where_some_rows_are_copies_a_known_row_is_recalled_but_its_interval_holds_a_new_measurement():
    x, y = curved_data(100, 3, noise=0.3)
    prediction = fit(np.r_[x, x[:60]], np.r_[y, y[:60]]).predict(x)
    again = curved_data(100, 3, noise=0)[1] + 0.3 * np.random.default_rng(1).standard_normal(100)
    assert rmse(prediction.mean - y) < 0.05
    assert coverage(prediction, again) > 0.9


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


def test_rows_in_time_order_are_judged_by_fits_to_earlier_rows_alone():
    x, y = curved_data(100)
    np.testing.assert_array_equal(fit(x, y, ordered=True).fitted.workings.judged, np.arange(40, 100))


def test_a_skewed_target_gets_members_of_its_own():
    x, y = curved_data(150, 2)
    weights = fit(x, np.exp(1.5 * y)).details()["member_weights"]
    assert sum(weight for name, weight in weights.items() if name.endswith("warped target")) > 0.5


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


@pytest.mark.parametrize("values", [2, 10_000])
def test_intervals_cover_a_target_of_pure_noise(values):
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, values, (1200, 2)) * 1.0, rng.standard_normal(1200)
    assert 0.91 < coverage(fit(x[:200], y[:200]).predict(x[200:]), y[200:]) < 0.99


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
    assert set(np.argsort(fitted.learnt()["relevance"])[-2:]) == {0, 499}


def test_a_target_without_noise_is_fitted_closely():
    x, y = curved_data(400, 2, noise=0)
    prediction = fit(x[:150], y[:150], StackedCommittee(neurons=30)).predict(x[150:])
    assert np.median(np.abs(prediction.mean - y[150:])) < 1e-3
    assert coverage(prediction, y[150:]) > 0.9


def test_intervals_widen_with_the_distance_from_the_training_rows():
    x, y = curved_data(100)
    far = fit(x, y).predict(np.outer([0, 4, 8, 1e3, -1e100], [0, 1, 0, 0]))
    assert np.isfinite([far.mean, far.std]).all()
    assert (np.diff(far.std) > 0).all()


def test_a_member_that_fails_is_named_and_the_others_go_on(monkeypatch):
    def fail(*arguments):
        raise np.linalg.LinAlgError("no luck")

    monkeypatch.setattr(CityBlockKernel, "gram", fail)
    x, y = curved_data(200)
    with pytest.warns(ConvergenceWarning) as said:
        fitted = fit(x[:100], y[:100])
    assert fitted.details()["failed_members"] == {
        "city-block": "LinAlgError: no luck",
        "joined": "it starts from 'city-block', which failed",
    }
    assert "'city-block' failed" in str(said[0].message)
    assert list(fitted.details()["member_weights"]) == ["tanh", "euclidean", "additive"]
    assert rmse(fitted.predict_mean(x[100:]) - y[100:]) < 0.3 * y.std()


def test_the_second_stage_learns_from_neighbours_what_the_members_miss():
    rng = np.random.default_rng(0)
    y, means = rng.standard_normal(3000), 0.1 * rng.standard_normal((2, 3000))
    nearest = np.array([y[:, None] + rng.standard_normal((3000, 10)), np.sort(rng.uniform(size=(3000, 10)))])
    stage, _ = second_stage.fit_second_stage(
        nearest[:, :1600], means[:, :1600], means[0, :1600], y[:1600], rng
    )
    assert rmse((means[0] + stage.correction(nearest, means, means[0]) - y)[1600:]) < 0.4


def test_on_enough_rows_the_second_stage_sharpens_the_stacks_steps(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(2000, 2))
    y = np.floor(4 * x[:, 0] + 3 * x[:, 1]) % 2 + 0.02 * rng.standard_normal(2000)
    without = fit(x[:600], y[:600])
    monkeypatch.setattr(second_stage, "FEWEST_ROWS", 500)
    errors = [one.predict(x[600:]).mean - y[600:] for one in (without, fit(x[:600], y[:600]))]
    assert np.abs(errors[1]).mean() < np.abs(errors[0]).mean()


def test_the_second_stage_does_not_read_a_target_from_the_mean_of_the_other_rows():
    rng = np.random.default_rng(0)
    y, nearest = rng.standard_normal(1600), np.abs(rng.standard_normal((2, 1600, 10)))
    others = (y.sum() - y) / 1599
    _, mean = second_stage.fit_second_stage(nearest, np.array([others, others / 2]), others, y, rng)
    assert rmse(mean - y) > 0.98 * y.std()


def test_replicates_of_few_inputs_get_no_second_stage_to_give_their_targets_away_to(monkeypatch):
    monkeypatch.setattr(second_stage, "FEWEST_ROWS", 100)
    rng = np.random.default_rng(0)
    x = rng.integers(0, 3, (400, 2)) * 1.0
    training = Training(x, x.sum(axis=1) + rng.standard_normal(400), Streams((0,)))
    unseen = QUICK.fit(training).out_of_fold(training)
    assert rmse(unseen.prediction.mean - training.y[unseen.rows]) > 0.95


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_passes_the_checks_of_scikit_learn():
    statuses = [result["status"] for result in check_estimator(StackedCommitteeRegressor(10, iterations=1))]
    assert statuses.count("passed") > 40


def test_the_estimator_takes_named_groups_and_gives_intervals():
    x, y = curved_data(60)
    estimator = StackedCommitteeRegressor(10, iterations=2, random_state=0)
    plain = estimator.fit(x, y).predict(x)
    mean, std = estimator.fit(x, y, groups=np.repeat(list("abcdef"), 10)).predict(x, return_std=True)
    (low, high) = estimator.predict_interval(x, 0.99)
    (inner_low, inner_high) = estimator.predict_interval(x, 0.5)
    assert not np.allclose(plain, mean) and (std > 0).all()
    assert (np.diff([low, inner_low, mean, inner_high, high], axis=0) > 0).all()
    assert estimator.relevance_.shape == (4,) and "tanh" in estimator.member_weights_
