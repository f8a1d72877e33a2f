"""The tests over data sets, in words."""

import math
from collections.abc import Iterator

from scipy import stats

from elmbench.data.wording import counted, listed
from elmbench.report.compare.entrants import Entrant
from elmbench.report.compare.friedman import FriedmanTest
from elmbench.report.compare.ranking import Ranking
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import datasets_needed, iman_davenport, wins_needed
from elmbench.report.tables.table import number
from elmbench.results.run import Run

VERDICT_WORDS = {1: "better", -1: "worse", 0: "not shown to differ"}
_NAMED_ONE_BY_ONE = 3


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, 3)


def _p_equals(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def _friedman_note(friedman: FriedmanTest) -> str:
    (datasets, models), alpha = friedman.ranks.shape, friedman.alpha
    finding = "the models differ" if friedman.rejects else "no difference is shown"
    exact = " by the exact sign test" if models == 2 else ""
    f_test = iman_davenport(friedman.chi_squared, models, datasets)
    if math.isinf(f_test.statistic):
        f_value = "is infinite, as all data sets give one order"
    else:
        f_value = f"= {f_test.statistic:.2f}, {_p_equals(f_test.p)}"
    return (
        f"Friedman's χ² = {friedman.chi_squared:.2f} with {counted(models - 1, 'degree')} of freedom, "
        f"{_p_equals(friedman.p)}{exact}, so {finding} at the {percent(alpha)} level. "
        f"Iman–Davenport F{f_test.degrees} {f_value}. "
        f"The critical values are {stats.chi2.isf(alpha, models - 1):.2f} for χ² and "
        f"{stats.f.isf(alpha, *f_test.degrees):.2f} for F. "
        f"Nemenyi's critical difference is {friedman.critical:.2f}."
    )


def rank_notes(friedman: FriedmanTest) -> Iterator[str]:
    datasets, models = friedman.ranks.shape
    if friedman.applies:
        yield _friedman_note(friedman)
        if not friedman.can_separate:
            yield f"{datasets} data sets are too few to tell any two of {models} models apart by rank."
    if friedman.left_out:
        yield f"Not ranked, for want of a result on every data set: {listed(friedman.left_out)}."


def power_notes(ranking: Ranking) -> list[str]:
    """Say in one line which tests over data sets could not have reached the level, whatever the outcome."""
    datasets, family, alpha = ranking.shared_datasets, ranking.tests["p_wilcoxon"].count(), ranking.alpha
    if not datasets or datasets >= (needed := datasets_needed(max(family, 1), alpha)):
        return []
    too_few = f"{'One data set is' if datasets == 1 else f'{datasets} data sets are'} too few for Wilcoxon's"
    if ranking.wilcoxon_applies:
        needs = f"with Holm's correction over {family} models it needs {needed}"
        return [f"{too_few} test to reach {percent(alpha)} once it is corrected: {needs}."]
    if (friedman := ranking.friedman) and not friedman.applies:
        return [f"{too_few} and Friedman's tests over data sets, so they are left out."]
    return [f"{too_few} test, which needs {datasets_needed(alpha=alpha)}, so it is left out."]


def _why_the_baseline(ranking: Ranking) -> str:
    ranks, baseline = ranking.tests["mean_rank"], ranking.baseline
    assert baseline
    if ranking.named_baseline or math.isnan(rank := ranks[baseline.shown]):
        return ""
    if rank > ranks.min():
        return ", the best that keeps off the test set"
    return ", the best by rank" if (ranks == rank).sum() == 1 else ", which shares the best rank"


def wilcoxon_method(ranking: Ranking) -> str:
    assert ranking.baseline
    basis = f" of {ranking.difference_name}" if ranking.difference_name else ""
    test = f" p: Wilcoxon's signed-rank test{basis}; then with Holm's correction."
    return (
        f"W/T/L: the data sets on which a model wins, ties and loses against {ranking.baseline.shown}"
        f"{_why_the_baseline(ranking)}.{test if ranking.wilcoxon_applies else ''}"
    )


def sign_method(ranking: Ranking) -> str:
    datasets = ranking.shared_datasets
    return (
        "p (sign): the exact sign test of the wins and losses, for that pair alone. Without ties, it takes "
        f"{wins_needed(datasets, ranking.alpha)} wins of {datasets} at {percent(ranking.alpha)}."
    )


def _leader(ranking: Ranking) -> str:
    label = ranking.label
    if not ranking.friedman:
        return "There are no ranks, as fewer than two models have results on every data set."
    ranks, datasets = ranking.friedman.mean_ranks, ranking.friedman.ranks.index
    leaders = ranks.index[ranks == ranks.iloc[0]]
    subject = f"{listed(leaders, 4)} {'has' if len(leaders) == 1 else 'share'} the best"
    if len(datasets) == 1:
        return f"{subject} {label} on {datasets[0]}."
    extent = f"{len(ranks)} models on {len(datasets)} data sets"
    return f"{subject} mean rank, {ranks.iloc[0]:.2f}, of {extent}, by {label}."


def _duel(ranking: Ranking, rival: Entrant, baseline: str) -> str:
    """The winner is the side that Wilcoxon's p is for, which need not be the one with more wins."""
    wins, ties, losses = map(int, ranking.tests.loc[rival.shown, "wins":"losses"])
    p, p_holm = ranking.tests.loc[rival.shown, "p_wilcoxon":"p_holm"]
    side = ranking.side(rival) if ranking.wilcoxon_applies else wins - losses
    total = wins + ties + losses
    ahead, behind, won, lost = rival.shown, baseline, wins, losses
    if side < 0:
        ahead, behind, won, lost = behind, ahead, lost, won
    if wins == losses and p_holm >= ranking.alpha:
        outcome = f"{baseline} and {rival.shown} each win {wins} of {total}"
    elif side == 0:
        outcome = f"{ahead} and {behind} are level by signed ranks, and win {won} and {lost} of {total}"
    elif won > lost:
        outcome = f"{ahead} beats {behind} on {won} of {total}"
    else:
        outcome = f"{ahead} beats {behind} by signed ranks, though it wins {won} of {total} and loses {lost}"
    if not ranking.wilcoxon_applies:
        return f"{outcome}."
    corrected = f"; with Holm's correction {_p_equals(p_holm)}" if p_holm > p else ""
    doubt = "" if p_holm < ranking.alpha else ", not significant"
    return f"{outcome} (Wilcoxon {_p_equals(p)}{corrected}{doubt})."


def reversal_notes(ranking: Ranking) -> list[str]:
    """Name the winner where a significant p stands under a count of wins that suggests the other side."""
    tests = ranking.tests
    significant = set(tests.index[tests["p_holm"] < ranking.alpha])
    return [
        _duel(ranking, one, ranking.baseline.shown)
        for one in ranking.by_rank
        if ranking.baseline and one.shown in significant
        if ranking.side(one) * (tests.at[one.shown, "wins"] - tests.at[one.shown, "losses"]) <= 0
    ]


def _tally(test: str, baseline: str, outcomes: dict[str, int], alpha: float) -> str:
    """`outcomes` are the rivals': 1 where one is better than the baseline, and −1 where it is worse."""
    better, worse = ([name for name in outcomes if outcomes[name] == side] for side in (1, -1))
    few, findings = len(outcomes) <= _NAMED_ONE_BY_ONE, []
    if worse:
        findings.append(
            f"better than {listed(worse) if few else f'{len(worse)} of the {len(outcomes)} others'}"
        )
    if better:
        findings.append(f"worse than {listed(better, 4)}")
    others = " or ".join(outcomes) if few else f"any of the {len(outcomes)} others"
    finding = " and ".join(findings) or f"not shown to differ from {others}"
    return f"By {test} at {percent(alpha)} with Holm's correction, {baseline} is {finding}."


def _against_baseline(ranking: Ranking, baseline: str) -> list[str]:
    if isinstance(ranking, Standings) and len(ranking.cells) == 1:
        cells = ((one.shown, cell) for one in ranking.by_rank for cell in one.cells.values())
        outcomes = {name: ranking.outcomes[cell] for name, cell in cells if cell in ranking.outcomes}
        return [_tally(pair_test_name(ranking.run), baseline, outcomes, ranking.alpha)] if outcomes else []
    p_holm = ranking.tests["p_holm"].dropna().to_dict()
    rivals = [one for one in ranking.by_rank if one.shown in p_holm]
    if len(rivals) <= _NAMED_ONE_BY_ONE:
        return [_duel(ranking, rival, baseline) for rival in rivals]
    if power_notes(ranking):
        return []
    outcomes = {one.shown: ranking.side(one) if p_holm[one.shown] < ranking.alpha else 0 for one in rivals}
    return [_tally("Wilcoxon's test", baseline, outcomes, ranking.alpha)]


def pair_test_name(run: Run) -> str:
    names = {False: "the Nadeau–Bengio corrected t-test", True: "the Diebold–Mariano test"}
    return " or ".join(dict.fromkeys(names[info.split.consecutive] for info in run.manifest.datasets))


def conclusion(ranking: Ranking) -> str:
    """Empty where there is one model."""
    if len(ranking.entrants) < 2:
        return ""
    tests = _against_baseline(ranking, ranking.baseline.shown) if ranking.baseline else []
    return " ".join([_leader(ranking), *tests])
