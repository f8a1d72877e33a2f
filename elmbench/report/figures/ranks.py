"""Demšar's critical-difference diagram."""

import math
from collections.abc import Iterator

from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.entrants import GRID_NOTE
from elmbench.report.compare.findings import rank_notes
from elmbench.report.compare.friedman import FriedmanTest
from elmbench.report.compare.standings import Standings
from elmbench.report.compare.statistics import indistinct_groups
from elmbench.report.figures.style import COLOURS, MOST_MODELS, Chart, panels, with_test_note, wrapped_label

_BAR_STEP = 0.4


def rank_charts(comparison: Comparison) -> Iterator[Chart]:
    """None where the critical difference is longer than the axis, since it could show nothing."""
    for standings in comparison.standings:
        if standings.friedman and standings.friedman.can_separate:
            yield _chart(standings, standings.friedman)


def _chart(standings: Standings, friedman: FriedmanTest) -> Chart:
    measure, scenario = standings.criterion.label, standings.scenario_name
    ranks, models = friedman.mean_ranks[:MOST_MODELS], len(friedman.mean_ranks)
    # Nemenyi's test may part two models only once Friedman's has found a difference.
    groups = indistinct_groups(list(ranks), friedman.critical if friedman.rejects else math.inf)
    last = models if models <= MOST_MODELS else math.ceil(max(ranks.max(), 1 + friedman.critical))
    left = math.ceil(len(ranks) / 2)
    first_line = _BAR_STEP * len(groups) + 0.8
    figure, (axes,) = panels([""], 1, 0.1 + 0.27 * (first_line + left + 1))
    for number, (first, final) in enumerate(groups, start=1):
        ends = [ranks.iloc[first], ranks.iloc[final]]
        axes.plot(ends, [_BAR_STEP * number] * 2, color=COLOURS[0], linewidth=3, clip_on=False, zorder=3)
    for number, (name, rank) in enumerate(ranks.items()):
        on_left = number < left
        edge, depth = (1, first_line + number) if on_left else (last, first_line + len(ranks) - 1 - number)
        axes.plot([rank, rank, edge], [0, depth, depth], color="black", linewidth=0.7, clip_on=False)
        axes.annotate(
            f"{wrapped_label(name, 28)}  {rank:.2f}" if on_left else f"{rank:.2f}  {wrapped_label(name, 28)}",
            (edge, depth),
            (-4 if on_left else 4, 0),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            annotation_clip=False,
        )
    bottom = first_line + left
    axes.plot([1, 1 + friedman.critical], [bottom] * 2, "|-", color="0.35", clip_on=False)
    axes.text(1, bottom + 0.25, f"Critical difference: {friedman.critical:.2f}", va="top")
    axes.set(xlim=(1, max(2, last)), ylim=(bottom + 0.8, 0), yticks=[])
    title = f"Mean rank by {measure} over {len(friedman.ranks)} data sets"
    axes.set_title(wrapped_label(f"{title}, {scenario}" if scenario else title, 90))
    axes.locator_params(axis="x", integer=True)
    axes.xaxis.tick_top()
    axes.grid(False)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    caption = [
        "Mean ranks; 1 is best. A bar joins models that the tests cannot tell apart.",
        *rank_notes(friedman),
        *standings.dataset_notes,
    ]
    if any(entrant.is_grid for entrant in standings.entrants):
        caption.append(GRID_NOTE)
    if models > len(ranks):
        caption.append(f"The best {len(ranks)} of {models} are drawn.")
    return Chart(
        f"ranks-{scenario}" if scenario else "ranks", with_test_note(" ".join(caption), ranks.index), figure
    )
