"""Which values of a table are the best, and how often each model wins."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from elmbench.results.cell import Cell


@dataclass(frozen=True)
class Score:
    cell: Cell
    loss: float
    """The value, with its sign turned where more is better."""
    printed_loss: float
    setting: tuple[str, ...] = ()
    """Its values of the options in `rows` and `columns`. Empty if it has none of them."""


def _least(scores: Iterable[Score]) -> list[Score]:
    scores = list(scores)
    least = min(score.printed_loss for score in scores)
    return [score for score in scores if score.printed_loss == least]


def best_cells(scores: Iterable[Score]) -> set[Cell]:
    """One for each data set and scenario; more only where another model's best prints the same."""
    problems: dict[str, list[Score]] = {}
    for score in scores:
        problems.setdefault(score.cell.problem, []).append(score)
    best: dict[tuple[str, str], Cell] = {}
    for rivals in problems.values():
        if len(rivals) > 1:
            for score in sorted(_least(rivals), key=lambda score: score.loss):
                best.setdefault((score.cell.problem, score.cell.model), score.cell)
    return set(best.values())


def _rival_groups(scores: Iterable[Score]) -> list[list[Score]]:
    """A model with none of the options, such as a user's own beside a grid, meets every setting."""
    problems: dict[str, dict[Hashable, list[Score]]] = {}
    for score in scores:
        problems.setdefault(score.cell.problem, {}).setdefault(score.setting, []).append(score)
    groups = []
    for settings in problems.values():
        plain = settings.pop((), [])
        groups += [rivals + plain for rivals in settings.values()] or [plain]
    return [rivals for rivals in groups if len(rivals) > 1]


def wins_notes(scores: Iterable[Score], names: Mapping[str, str], digits: int) -> list[str]:
    """`names` has every model of the table, by its label."""
    if not (leaders := list(map(_least, _rival_groups(scores)))):
        return []
    wins = Counter(best[0].cell.model for best in leaders if len(best) == 1)
    counts = ", ".join(f"{name} {wins[label]}" for label, name in names.items())
    ties = len(leaders) - wins.total()
    return [f"Wins in {len(leaders)} comparisons at {digits} decimals: {counts}; ties {ties}."]
