"""The tests over data sets, in words."""

import math
from collections import Counter
from collections.abc import Collection, Iterator

from elmbench.data.wording import counted, listed
from elmbench.report.compare.entrants import Entrant
from elmbench.report.compare.friedman import FriedmanTest
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import LEVEL, datasets_needed, iman_davenport
from elmbench.report.tables.table import number
from elmbench.results.run import Run

_NAMED_ONE_BY_ONE = 3


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, 3)


def _p_equals(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _friedman_note(friedman: FriedmanTest) -> str:
    datasets, models = friedman.ranks.shape
    finding = "the models differ" if friedman.p < LEVEL else "no difference is shown"
    exact = " by the exact sign test" if models == 2 else ""
    f_test = iman_davenport(friedman.chi_squared, models, datasets)
    if math.isinf(f_test.statistic):
        f_value = "is infinite, as all data sets give one order"
    else:
        f_value = f"= {f_test.statistic:.2f}, {_p_equals(f_test.p)}"
    return (
        f"Friedman's χ² = {friedman.chi_squared:.2f} with {counted(models - 1, 'degree')} of freedom, "
        f"{_p_equals(friedman.p)}{exact}, so {finding} at the {LEVEL:.0%} level. "
        f"Iman–Davenport F{f_test.degrees} {f_value}. "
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


def power_notes(standings: Standings) -> list[str]:
    """One line on the tests over data sets in which no outcome at all could have reached the level."""
    datasets, family = standings.shared_datasets, standings.tests["p_wilcoxon"].count()
    if not datasets or datasets >= datasets_needed(max(family, 1)):
        return []
    subject = "One data set is" if datasets == 1 else f"{datasets} data sets are"
    if standings.wilcoxon_applies:
        needs = f"with Holm's correction over {family} models it needs {datasets_needed(family)}"
        return [f"{subject} too few for Wilcoxon's test to reach {LEVEL:.0%} once it is corrected: {needs}."]
    if (friedman := standings.friedman) and not friedman.applies:
        return [
            f"{subject} too few for Wilcoxon's and Friedman's tests over data sets, so they are left out."
        ]
    return [f"{subject} too few for Wilcoxon's test, which needs {datasets_needed()}, so it is left out."]


def same_source_notes(run: Run, datasets: Collection[str]) -> list[str]:
    cards = Counter(run.dataset(name).card for name in sorted(datasets))
    return [
        f"{count} data sets come from {card}, though the test over data sets takes them as independent."
        for card, count in cards.items()
        if card and count > 1
    ]


def _why_the_baseline(standings: Standings) -> str:
    ranks, baseline = standings.tests["mean_rank"], standings.baseline
    assert baseline
    if standings.named_baseline or math.isnan(rank := ranks[baseline.shown]):
        return ""
    if rank > ranks.min():
        return ", the best that keeps off the test set"
    return ", the best by rank" if (ranks == rank).sum() == 1 else ", which shares the best rank"


def wilcoxon_method(standings: Standings) -> str:
    assert standings.baseline
    if not standings.has_common_unit:
        basis = " of relative differences, as the data sets' units differ"
    else:
        basis = " of scaled errors" if standings.criterion.has_two_units else ""
    test = f" p: Wilcoxon's signed-rank test{basis}; then with Holm's correction."
    return (
        f"W/T/L: the data sets on which a model wins, ties and loses against {standings.baseline.shown}"
        f"{_why_the_baseline(standings)}.{test if standings.wilcoxon_applies else ''}"
    )


def _leader(standings: Standings) -> str:
    label = standings.criterion.label
    if not standings.friedman:
        return "There are no ranks, as fewer than two models have results on every data set."
    ranks, datasets = standings.friedman.mean_ranks, standings.friedman.ranks.index
    leaders = ranks.index[ranks == ranks.iloc[0]]
    subject = f"{listed(leaders, 4)} {'has' if len(leaders) == 1 else 'share'} the best"
    if len(datasets) == 1:
        return f"{subject} {label} on {standings.run.shown(datasets[0])}."
    extent = f"{len(ranks)} models on {len(datasets)} data sets"
    return f"{subject} mean rank, {ranks.iloc[0]:.2f}, of {extent}, by {label}."


def _duel(standings: Standings, rival: Entrant, baseline: str) -> str:
    """The winner is the side that Wilcoxon's p is for, which need not be the one with more wins."""
    wins, ties, losses = map(int, standings.tests.loc[rival.shown, "wins":"losses"])
    p, p_holm = standings.tests.loc[rival.shown, "p_wilcoxon":"p_holm"]
    side = standings.side(rival) if standings.wilcoxon_applies else wins - losses
    total = wins + ties + losses
    ahead, behind, won, lost = rival.shown, baseline, wins, losses
    if side < 0:
        ahead, behind, won, lost = behind, ahead, lost, won
    if wins == losses and p_holm >= LEVEL:
        outcome = f"{baseline} and {rival.shown} each win {wins} of {total}"
    elif side == 0:
        outcome = f"{ahead} and {behind} are level by signed ranks, and win {won} and {lost} of {total}"
    elif won > lost:
        outcome = f"{ahead} beats {behind} on {won} of {total}"
    else:
        outcome = f"{ahead} beats {behind} by signed ranks, though it wins {won} of {total} and loses {lost}"
    if not standings.wilcoxon_applies:
        return f"{outcome}."
    corrected = f"; with Holm's correction {_p_equals(p_holm)}" if p_holm > p else ""
    return f"{outcome} (Wilcoxon {_p_equals(p)}{corrected}{'' if p_holm < LEVEL else ', not significant'})."


def reversal_notes(standings: Standings) -> list[str]:
    """Name the winner where a significant p stands under a count of wins that suggests the other side."""
    tests = standings.tests
    significant = set(tests.index[tests["p_holm"] < LEVEL])
    return [
        _duel(standings, one, standings.baseline.shown)
        for one in standings.by_rank
        if standings.baseline and one.shown in significant
        if standings.side(one) * (tests.at[one.shown, "wins"] - tests.at[one.shown, "losses"]) <= 0
    ]


def _tally(test: str, baseline: str, outcomes: dict[str, int]) -> str:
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
    return f"By {test} at {LEVEL:.0%} with Holm's correction, {baseline} is {finding}."


def _against_baseline(standings: Standings, baseline: str) -> list[str]:
    if len(standings.cells) == 1:
        cells = ((one.shown, cell) for one in standings.by_rank for cell in one.cells.values())
        outcomes = {name: standings.outcomes[cell] for name, cell in cells if cell in standings.outcomes}
        return [_tally(pair_test_name(standings.run), baseline, outcomes)] if outcomes else []
    p_holm = standings.tests["p_holm"].dropna().to_dict()
    rivals = [one for one in standings.by_rank if one.shown in p_holm]
    if len(rivals) <= _NAMED_ONE_BY_ONE:
        return [_duel(standings, rival, baseline) for rival in rivals]
    if power_notes(standings):
        return []
    outcomes = {one.shown: standings.side(one) if p_holm[one.shown] < LEVEL else 0 for one in rivals}
    return [_tally("Wilcoxon's test", baseline, outcomes)]


def pair_test_name(run: Run) -> str:
    names = {False: "the Nadeau–Bengio corrected t-test", True: "the Diebold–Mariano test"}
    return " or ".join(dict.fromkeys(names[info.split.consecutive] for info in run.manifest.datasets))


def conclusion(standings: Standings) -> str:
    """Empty where there is one model."""
    if len(standings.entrants) < 2:
        return ""
    tests = _against_baseline(standings, standings.baseline.shown) if standings.baseline else []
    return " ".join([_leader(standings), *tests])
