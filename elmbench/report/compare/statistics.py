"""The tests themselves, on arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from elmbench.arrays import Matrix, Vector

ALPHA = 0.05
"""The level of every test, unless `--alpha` gives another."""
_SAME_SIZE = 1e-8  # relative


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


def _t_test(mean: float, error: float, degrees: int, alpha: float) -> Difference:
    margin = -error * special.stdtrit(degrees, alpha / 2)
    return Difference(mean, mean - margin, mean + margin, 2 * special.stdtr(degrees, -abs(mean) / error))


def corrected_t_test(differences: Vector, test_to_train: float, alpha: float = ALPHA) -> Difference:
    """Nadeau and Bengio's test, whose variance allows for the rows that the splits share."""
    count, mean = len(differences), float(np.mean(differences))
    if count < 2:
        return Difference(mean)
    error = math.sqrt((1 / count + test_to_train) * np.var(differences, ddof=1))
    if error == 0:
        return Difference(mean, mean, mean, float(mean == 0))
    return _t_test(mean, error, count - 1, alpha)


def diebold_mariano(differences: Vector, horizon: int, alpha: float = ALPHA) -> Difference:
    """Their test on differences that follow one another, with Harvey, Leybourne and Newbold's correction.

    Forecasts `horizon` steps ahead share shocks with the `horizon` − 1 before them, which is allowed for.
    """
    count, mean = len(differences), float(np.mean(differences))
    if count <= horizon:
        return Difference(mean)
    centred = differences - mean
    sums = [centred[lag:] @ centred[: count - lag] for lag in range(horizon)]
    variance = sums[0] + 2 * sum(sums[1:])
    if variance <= 0:  # their estimate can be negative, and then no overlap is assumed
        return corrected_t_test(differences, 0.0, alpha)
    error = math.sqrt(variance / count / (count + 1 - 2 * horizon + horizon * (horizon - 1) / count))
    return _t_test(mean, error, count - 1, alpha)


def holm(p_values: Vector) -> Vector:
    """NaN stands for no test: it stays, and does not count towards the family."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def sign_p(wins: ArrayLike, losses: ArrayLike) -> Vector:
    """Return the exact two-sided p of the sign test. Ties are left out."""
    return np.minimum(1.0, 2 * stats.binom.cdf(np.minimum(wins, losses), np.add(wins, losses), 0.5))


def wins_needed(datasets: int, alpha: float) -> int:
    """Return the fewest wins, of so many data sets without a tie, that pass the sign test."""
    wins = np.arange((datasets + 1) // 2, datasets + 1)
    return datasets + 1 - int(np.sum(sign_p(wins, datasets - wins) < alpha))


def friedman_p(ranks: Matrix) -> float:
    """`ranks` has a row for each data set. For two models the test is the sign test, taken exactly."""
    if (ranks == ranks[:, :1]).all():
        return 1.0
    if ranks.shape[1] == 2:
        return float(sign_p(*(ranks == 1).sum(axis=0)))
    return stats.chi2.sf(friedman_statistic(ranks), ranks.shape[1] - 1)


def critical_difference(models: int, datasets: int, alpha: float = ALPHA) -> float:
    """Return Nemenyi's critical difference: mean ranks that are further apart differ at this level."""
    quantile = stats.studentized_range.isf(alpha, models, np.inf) / math.sqrt(2)
    return float(quantile) * math.sqrt(models * (models + 1) / (6 * datasets))


def indistinct_groups(mean_ranks: Sequence[float], critical: float) -> list[tuple[int, int]]:
    """For ranks in rising order: the first and last position of each longest run in which no two differ."""
    groups: list[tuple[int, int]] = []
    for first, rank in enumerate(mean_ranks):
        last = int(np.searchsorted(mean_ranks, rank + critical, side="right")) - 1
        if last > first and (not groups or last > groups[-1][1]):
            groups.append((first, last))
    return groups


def friedman_statistic(ranks: Matrix) -> float:
    """χ², with the correction for ties. `ranks` has a row for each data set."""
    centred = ranks - (ranks.shape[1] + 1) / 2
    if not centred.any():
        return 0.0
    return float((ranks.shape[1] - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())


@dataclass(frozen=True)
class FTest:
    statistic: float
    degrees: tuple[int, int]
    p: float


def iman_davenport(chi_squared: float, models: int, datasets: int) -> FTest:
    """F is infinite, and has no p, where all data sets give one order."""
    degrees = (models - 1, (models - 1) * (datasets - 1))
    if math.isclose(chi_squared, most := datasets * (models - 1)):
        return FTest(math.inf, degrees, math.nan)
    statistic = (datasets - 1) * chi_squared / (most - chi_squared)
    return FTest(statistic, degrees, float(stats.f.sf(statistic, *degrees)))


def signed_ranks(differences: Vector) -> Vector:
    """Rank the differences by size, and give each rank its difference's sign.

    Zeros are left out. Sizes that differ by rounding alone, as 0.3 − 0.2 and 0.2 − 0.1 do, share a rank.
    """
    differences = differences[differences != 0]
    sizes, size_of = np.unique(np.abs(differences), return_inverse=True)
    is_new_size = np.diff(sizes, prepend=0) > _SAME_SIZE * sizes
    return np.sign(differences) * stats.rankdata(is_new_size.cumsum()[size_of])


def wilcoxon_p(differences: Vector) -> float:
    """Return the exact two-sided p of Wilcoxon's signed-rank test, or NaN for under two differences.

    It counts over every assignment of signs to the ranks, so it holds with ties and zeros too.
    SciPy's test turns to the normal approximation there.
    """
    if len(differences) < 2:
        return math.nan
    ranks = (2 * signed_ranks(differences)).astype(int)  # doubled, since tied ranks may end in a half
    smaller_sum = min(ranks[ranks > 0].sum(), -ranks[ranks < 0].sum())
    chance_of_sum = np.zeros(smaller_sum + 1)
    chance_of_sum[0] = 1
    for rank in np.abs(ranks):
        chance_of_sum[rank:] = chance_of_sum[rank:] + chance_of_sum[:-rank]
        chance_of_sum /= 2
    return min(1.0, 2 * float(chance_of_sum.sum()))


def datasets_needed(tests: int = 1, alpha: float = ALPHA) -> int:
    """Return the fewest data sets on which winning them all is significant, in a family of so many tests."""
    return math.floor(math.log2(2 * tests / alpha)) + 1
