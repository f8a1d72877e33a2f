import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from elmbench.report.compare.statistics import (
    corrected_t_test,
    critical_difference,
    friedman_p,
    holm,
    indistinct_groups,
)

DIFFERENCES = np.random.default_rng(0).normal(0.3, 1, 20)


def test_without_overlap_the_test_is_students():
    ours, plain = corrected_t_test(DIFFERENCES, 0), stats.ttest_1samp(DIFFERENCES, 0)
    assert (ours.p, ours.low, ours.high) == pytest.approx((plain.pvalue, *plain.confidence_interval()))


def test_the_correction_shrinks_t_by_the_published_factor():
    t = stats.ttest_1samp(DIFFERENCES, 0).statistic / np.sqrt(1 + 20 * 0.25)
    assert corrected_t_test(DIFFERENCES, 0.25).p == pytest.approx(stats.f.sf(t**2, 1, 19))


def test_degenerate_differences():
    assert corrected_t_test(np.zeros(5), 1).p == 1
    assert corrected_t_test(np.ones(5), 1).p == 0
    assert np.isnan(corrected_t_test(np.ones(1), 1).p)


def equal_models_differences(rng, train, rows=100, splits=20):
    """Two lines, each on one of two inputs that matter equally: neither is better in the population."""
    x = rng.standard_normal((rows, 2))
    y = x.sum(axis=1) + rng.standard_normal(rows)
    order = rng.random((splits, rows)).argsort(axis=1)
    fit, test = order[:, :train], order[:, train:]
    slopes = (x[fit] * y[fit, None]).sum(axis=1) / (x[fit] ** 2).sum(axis=1)
    errors = np.abs(x[test] * slopes[:, None] - y[test, None]).mean(axis=1)
    return errors[:, 0] - errors[:, 1]


@pytest.mark.parametrize("train", [50, 70, 90])
def test_equal_models_are_told_apart_about_one_time_in_twenty(train):
    rng = np.random.default_rng(0)
    studies = np.array([equal_models_differences(rng, train) for _ in range(2000)])
    corrected = np.mean([corrected_t_test(study, (100 - train) / train).p < 0.05 for study in studies])
    plain = np.mean(stats.ttest_1samp(studies, 0, axis=1).pvalue < 0.05)
    print(f"{train} of 100 rows train: corrected {corrected:.1%}, plain {plain:.1%}")
    assert 0.03 < corrected < 0.065  # 5%, and three standard errors of the simulation
    assert plain > 0.2


def test_holm_on_a_worked_example():
    adjusted = holm(np.array([0.01, np.nan, 0.04, 0.03, 0.005, 0.6, 0.7]))
    assert adjusted == pytest.approx([0.05, np.nan, 0.12, 0.12, 0.03, 1, 1], nan_ok=True)


def test_friedman_against_its_closed_form():
    ranks = stats.rankdata(np.random.default_rng(1).normal([0, 0.5, 1, 1], 1, (9, 4)), axis=1)
    statistic = 12 * 9 / (4 * 5) * ((ranks.mean(axis=0) - 2.5) ** 2).sum()
    assert friedman_p(ranks) == pytest.approx(stats.chi2.sf(statistic, 3))


def test_two_models_get_the_sign_test_and_all_ties_get_one():
    assert friedman_p(np.array([[1, 2]] * 4 + [[1.5, 1.5]])) == pytest.approx(2 / 2**4)
    assert friedman_p(np.full((5, 3), 2.0)) == 1


@pytest.mark.parametrize(("models", "quantile"), [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_critical_difference_against_nemenyis_table(models, quantile):
    expected = quantile * np.sqrt(models * (models + 1) / (6 * 14))
    assert critical_difference(models, 14) == pytest.approx(expected, rel=3e-4)


@given(st.lists(st.integers(1, 30), min_size=2, max_size=12).map(sorted), st.integers(0, 30))
def test_a_bar_joins_two_models_exactly_when_they_do_not_differ(ranks, critical):
    groups = indistinct_groups(ranks, critical)
    for b in range(len(ranks)):
        for a in range(b):
            assert any(first <= a and b <= last for first, last in groups) == (
                ranks[b] - ranks[a] <= critical
            )
    assert len({last for _, last in groups}) == len(groups)
