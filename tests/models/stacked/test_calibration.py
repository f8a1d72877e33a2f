"""The parts that weigh the members and size the intervals, on errors whose law is known."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize

from elmbench.models.gp.sample import Sample
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.models.stacked.member_table import Candidate, Effort, Member, Problem, fit_members
from elmbench.models.stacked.noise import fit_log_scales
from elmbench.models.stacked.number_combiner import PULL_ROWS, stacking_weights
from elmbench.models.stacked.number_members import _target_warp, _unwarped
from elmbench.models.stacked.pieces import Readout
from elmbench.models.training import Context, Training
from elmbench.numerics.calibrator import Calibrator
from elmbench.seeds import Streams


def test_the_weights_solve_the_constrained_problem():
    rng = np.random.default_rng(0)
    errors = rng.uniform(-1, 1, (4, 500)) * [[1], [2], [0.5], [0.1]]
    errors[3] += 2 * errors[2]  # a worse copy, which only a negative weight could use
    sizes = np.abs(errors).mean(axis=0)
    counts = np.minimum(sizes.mean() / sizes, 1)  # so a large error counts by its size
    pull = PULL_ROWS * np.mean(counts * errors**2, axis=1).min()
    expected = minimize(
        lambda weights: counts @ (weights @ errors) ** 2 + pull * weights @ weights,
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        tol=1e-12,
    ).x
    np.testing.assert_allclose(stacking_weights(errors), expected, atol=1e-5)
    assert stacking_weights(errors)[3] == 0


@pytest.mark.parametrize("slope", [0.0, 0.8])
def test_the_noise_model_finds_a_trend_and_invents_none(slope):
    rng = np.random.default_rng(0)
    features = rng.standard_normal((2000, 20))
    errors = np.exp(slope * features[:, 0] - 1) * rng.standard_t(5, 2000)
    weights, bias, _ = fit_log_scales(features, errors**2, 1.0)
    np.testing.assert_allclose(np.r_[weights, bias], np.r_[slope, np.zeros(19), -1], atol=0.07)


@pytest.mark.parametrize("law", [stats.norm(), stats.t(4, scale=0.5**0.5), stats.uniform(-(3**0.5), 12**0.5)])
def test_intervals_hold_their_level_whatever_the_errors_law(law):
    shape, deviation = Calibrator.of(law.rvs(5000, random_state=0)).shape()
    assert deviation == pytest.approx(1, abs=0.06)
    for level in (0.2, 0.5, 0.8, 0.95, 0.99):
        covered = 2 * law.cdf(deviation * shape.half_width(level)) - 1
        sampling, students_share = 3 * np.sqrt(level * (1 - level) / 5000), 0.005
        assert covered == pytest.approx(level, abs=sampling + students_share)


@pytest.mark.parametrize("rows", [1, 5, 300])
def test_the_shape_has_unit_variance_and_widens_with_the_level(rows):
    shape, _ = Calibrator.of(np.random.default_rng(0).standard_normal(rows)).shape()
    law, z = stats.t(shape.freedom, scale=1 / stats.t(shape.freedom).std()), np.linspace(-9, 9, 7)
    np.testing.assert_allclose(shape.log_density(z), law.logpdf(z))
    widths = [shape.half_width(level) for level in 1 - np.geomspace(0.999, 1e-9, 300)]
    assert widths[0] > 0 and (np.diff(widths) > 0).all() and np.isfinite(widths[-1])


def problem_of(y, divisions=()):
    return Problem.of(
        Sample(y[:, None], y, np.ones(len(y))), list(divisions), Effort(5, 1, 100), Streams((0,))
    )


def test_a_member_of_the_warped_target_predicts_the_mean_and_not_the_median():
    normal = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
    assert np.corrcoef(_target_warp(problem_of(normal)).apply(normal), normal)[0, 1] > 0.999
    y = stats.zscore(np.exp(normal))
    member = _unwarped(Candidate(Readout(None, 0.0), np.zeros(2000), np.ones(2000)), problem_of(y), {})
    assert np.median(y) < -0.3
    assert member.piece.mean(np.zeros((1, 1))) == pytest.approx(0, abs=0.03)


def test_a_row_is_judged_only_by_the_tuning_that_never_saw_it():
    # Tunings that saw a row find patterns in noise among many inputs, and so seem to predict it.
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((1060, 40)), rng.standard_normal(1060)
    fitted = StackedCommittee(neurons=30, iterations=10).fit(Training(x[:60], y[:60], Streams((0,))))
    low, high = fitted.predict(x[60:]).interval(0.95)
    assert np.mean((low <= y[60:]) & (y[60:] <= high)) > 0.92

    def first_row_tuned_on(turn):
        return Candidate(Readout(None, 0.0), np.full(4, 2.0 - turn.rows[0]), np.full(4, 12.0 - turn.rows[0]))

    halves = np.array([1, 2]), np.array([0, 3])
    problem = problem_of(np.arange(4.0), [halves, halves[::-1]])
    together = fit_members([Member("m", first_row_tuned_on)], problem, Context(), {}).candidates["m"]
    assert (together.means.tolist(), together.variances.tolist()) == ([1, 2, 2, 1], [11, 12, 12, 11])
