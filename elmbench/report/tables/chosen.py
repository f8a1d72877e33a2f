"""What `select` chose, and how often."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from elmbench.data.wording import counted, listed
from elmbench.experiment.config import as_list
from elmbench.report.tables.marks import marked, marked_name
from elmbench.report.tables.table import Entry, Table, notes_for_marks, value_text
from elmbench.results.cell import Cell
from elmbench.results.columns import option_text, option_values
from elmbench.results.run import Run

_MOST_COLUMNS = 12  # a longer grid gets a row for each value that was chosen


@dataclass(frozen=True)
class Choices:
    """Of one option, by one cell."""

    cell: Cell
    option: str
    counts: list[tuple[Any, int]]
    """Each value of the grid, with how often it was taken."""

    @property
    def total(self) -> int:
        return sum(count for _, count in self.counts)

    @property
    def edges(self) -> dict[tuple[str, Any], int]:
        """Each end of the grid that could be extended, as its name and value, with how often it was taken."""
        numbers = sorted(pair for pair in self.counts if type(pair[0]) in (int, float))
        if len(numbers) < 3:  # of two values, each is an end
            return {}
        ends = {"smallest": numbers[0], "largest": numbers[-1]}
        return {(end, value): count for end, (value, count) in ends.items() if value != 0}

    @property
    def crowded_edge(self) -> tuple[str, Any] | None:
        """The one of those that got most of the choices, if one did."""
        return next((edge for edge, count in self.edges.items() if _is_most(count, self.total)), None)


def _is_most(count: int, total: int) -> bool:
    return count > max(1, total / 2)


def find_choices(cells: Iterable[Cell]) -> list[Choices]:
    found = []
    for cell in cells:
        picks = cell.recorded("selected")
        for option in dict.fromkeys(name for pick in picks for name in pick):
            taken = [pick[option] for pick in picks if option in pick]
            grid = cell.options.get("select_from", {}).get(option, [])
            if not any(isinstance(value, list) for value in grid):  # then a list has a choice for each layer
                taken = [value for pick in taken for value in (as_list(pick) if grid else [pick])]
            values = {option_text(value): value for value in [*grid, *taken]}
            counts = Counter(map(option_text, taken))
            found.append(Choices(cell, option, [(value, counts[text]) for text, value in values.items()]))
    return found


def edge_warnings(run: Run, choices: list[Choices], each_dataset: bool = True) -> list[str]:
    """Name the ends of grids that got most of a model's choices: over all data sets, or on any one."""
    by_edge: dict[tuple[str, str, str, Any], list[Choices]] = {}
    for one in choices:
        model = marked(run.shown(one.cell.model), one.cell.looks_at_test)
        for edge in one.edges:
            by_edge.setdefault((model, one.option, *edge), []).append(one)
    warnings = []
    for (model, option, end, value), some in by_edge.items():
        crowded = [one for one in some if one.crowded_edge == (end, value)]
        if _is_most(sum(one.edges[end, value] for one in some), sum(one.total for one in some)):
            crowded = crowded or [one for one in some if one.edges[end, value]]
        elif not each_dataset:
            continue
        if problems := dict.fromkeys(one.cell.shown_problem() for one in crowded):
            warnings.append(
                f"{model} mostly chose its {end} {option}, {value_text(value)}, on {listed(problems, 5)}. "
                "That is the edge of its grid, and a better value may lie beyond."
            )
    return warnings


def _rows_by_value(choices: list[Choices]) -> Iterator[list[Entry]]:
    for one in choices:
        taken = [(value, count) for value, count in one.counts if count]
        for number, (value, count) in enumerate(taken):
            problem = "" if number else one.cell.shown_problem()
            yield [Entry(problem), Entry(value_text(value)), Entry(str(count))]


def _table(run: Run, model: str, option: str, choices: list[Choices]) -> Table:
    values = dict.fromkeys(value_text(value) for one in choices for value, _ in one.counts)
    title = f"{run.manifest.name}: how often {model} chose each {option}"
    if len(values) > _MOST_COLUMNS:
        first, *_, last = values
        notes = [f"The grid has {counted(len(values), 'value')}, from {first} to {last}."]
        rows = list(_rows_by_value(choices))
        return Table(title, ["Data set", option, "Times chosen"], rows, notes=notes)
    table = Table(title, ["Data set", *values], [], spans=[(option, len(values))])
    for one in choices:
        counts = {value_text(value): str(count) for value, count in one.counts}
        table.rows.append([Entry(one.cell.shown_problem()), *(Entry(counts.get(v, "–")) for v in values)])
    return table


def chosen_tables(run: Run, choices: list[Choices]) -> list[Table]:
    """One for each model and option."""
    grouped: dict[tuple[str, str], list[Choices]] = {}
    for one in choices:
        grouped.setdefault((marked_name(one.cell), one.option), []).append(one)
    return [_table(run, model, option, some) for (model, option), some in grouped.items()]


def _choice_text(value: Any, grid: list[Any]) -> str:
    """A choice for each layer is given by its range."""
    if not isinstance(value, list) or not grid or value in grid:
        return value_text(value)
    return " to ".join(dict.fromkeys(map(value_text, (min(value), max(value)))))


def _commonest(cell: Cell) -> str:
    picks, grid = cell.recorded("selected"), cell.options.get("select_from", {})
    texts = (
        ", ".join(f"{name}={_choice_text(value, grid.get(name, []))}" for name, value in pick.items())
        for pick in picks
    )
    ((text, count),) = Counter(texts).most_common(1)
    return f"{text} ({count}/{len(picks)})"


def commonest_table(run: Run, choices: list[Choices]) -> Table:
    """A row for each data set and a column for each model."""
    cells = dict.fromkeys(one.cell for one in choices)
    found = {(cell.shown_problem(), marked_name(cell)): _commonest(cell) for cell in cells}
    problems, models = (list(dict.fromkeys(names)) for names in zip(*found, strict=True))
    rows = [[Entry(one), *(Entry(found.get((one, model), "–")) for model in models)] for one in problems]
    notes = ["In brackets: the repetitions that made this choice, of all.", *notes_for_marks(models)]
    title = f"{run.manifest.name}: the commonest choice of each model"
    return Table(title, ["Data set", *models], rows, notes=notes, folds=True)


def chosen_frame(choices: Mapping[str, list[Choices]]) -> pd.DataFrame:
    """A row for each value of each grid, in the runs by name."""
    rows = [
        {"run": name, "dataset": one.cell.dataset, **option_values(one.cell.scenario)}
        | {"model": one.cell.model, "option": one.option, **option_values({"value": value}), "count": count}
        | {"crowded_edge": one.crowded_edge in (("smallest", value), ("largest", value))}
        for name, some in choices.items()
        for one in some
        for value, count in one.counts
    ]
    return pd.DataFrame(rows, dtype=object)
