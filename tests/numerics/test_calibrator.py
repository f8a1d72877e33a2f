"""The calibrator, on errors whose law is known."""

import numpy as np
import pytest
from scipy import stats

from elmbench.numerics.calibrator import Calibrator
from elmbench.numerics.evidence_ridge import EvidenceRidge
from elmbench.numerics.prediction import Prediction


def misses(draw, ordered, level=0.95, known=120):
    """Return the mean shares of the next 20 errors that lie below and above their interval."""
    found = []
    for seed in range(100):
        errors = draw(np.random.default_rng(seed), np.arange(known + 20))
        low, high = Calibrator.of(errors[:known], ordered).around(np.zeros(20)).interval(level)
        found.append([np.mean(errors[known:] < low), np.mean(errors[known:] > high)])
    return np.mean(found, axis=0)


def test_recent_errors_count_for_more_only_where_the_rows_are_in_order():
    def growing(rng, t):
        return np.exp(t / 60) * rng.standard_normal(len(t))

    assert misses(growing, ordered=True).sum() < 0.08 and misses(growing, ordered=False).sum() > 0.2


@pytest.mark.parametrize("level", [0.7, 0.95])
@pytest.mark.parametrize("ordered", [False, True])
def test_steady_errors_are_covered_at_the_level_asked_for(ordered, level):
    missed = misses(lambda rng, t: 50 * rng.standard_normal(len(t)), ordered, level).sum()
    assert missed == pytest.approx(1 - level, abs=0.03 if level < 0.9 else 0.015)


def test_an_interval_leans_towards_the_longer_tail():
    assert misses(lambda rng, t: rng.exponential(size=len(t)) - 1, ordered=False)[1] < 0.04


def test_the_gaussian_factor_is_the_conformal_order_statistic():
    assert Calibrator.of(-np.arange(1.0, 40)).gaussian_factor() == pytest.approx(38 / stats.norm.ppf(0.975))


def test_joined_predictions_keep_their_shapes_and_bounds():
    rng = np.random.default_rng(0)
    parts = [
        Calibrator.of(rng.exponential(size=99)).around(np.ones(3)),
        Prediction(np.ones(2), np.ones(2), bounds=(0, 9)),
    ]
    whole, y = Prediction.joined(parts), np.arange(5.0)
    np.testing.assert_array_equal(whole.interval(0.9), np.hstack([part.interval(0.9) for part in parts]))
    np.testing.assert_array_equal(
        whole.log_density(y), np.r_[parts[0].log_density(y[:3]), parts[1].log_density(y[3:])]
    )


def test_the_evidence_ridge_has_the_likeliest_penalty_and_its_leverage_gives_refits():
    rng, penalties = np.random.default_rng(0), np.logspace(-2, 3, 11)
    x = rng.standard_normal((30, 8))
    y = x @ rng.standard_normal(8) / 3 + rng.standard_normal(30)

    def evidence(penalty):
        covariance = np.eye(30) + x @ x.T / penalty
        return stats.multivariate_normal(cov=covariance * (y @ np.linalg.solve(covariance, y)) / 30).logpdf(y)

    ridge, penalty = EvidenceRidge.fit(x, y, penalties), max(penalties, key=evidence)
    without_first = np.linalg.solve(x[1:].T @ x[1:] + penalty * np.eye(8), y[1:] @ x[1:])
    closed = (y - x @ ridge.weights) / (1 - ridge.leverage(x))
    assert closed[0] == pytest.approx(y[0] - x[0] @ without_first)
