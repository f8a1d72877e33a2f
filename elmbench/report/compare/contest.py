"""Which cells a comparison is about."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from elmbench.errors import ConfigError, check_names
from elmbench.report.compare.pairs import baseline_cells
from elmbench.report.compare.standings import Standings
from elmbench.report.criterion import Criterion
from elmbench.report.names import model_labels, wanted_cells
from elmbench.report.samples import filled_cells
from elmbench.results.run import Run


@dataclass(frozen=True)
class Contest:
    run: Run
    criterion: Criterion
    wanted: list[int]
    """Positions in `manifest.cells`, with results or without."""
    baseline: str | None = None

    @classmethod
    def of(
        cls,
        run: Run,
        criterion: Criterion,
        baseline: str | None = None,
        datasets: Collection[str] = (),
        models: Collection[str] = (),
    ) -> "Contest":
        """Empty `datasets` or `models` mean all. The baseline is always kept."""
        if baseline is not None:
            labels = model_labels(run)
            check_names("--baseline", [baseline], labels)
            baseline = labels[baseline]
            models = [*models, baseline] if models else ()
        contest = cls(run, criterion, wanted_cells(run, datasets, models), baseline)
        if baseline is not None and not any(
            baseline_cells(run, found, baseline) for found in contest.filled.values()
        ):
            raise ConfigError(f"--baseline {baseline}: it has no results here. `elmbench table` says why.")
        return contest

    @cached_property
    def filled(self) -> dict[str, list[int]]:
        """By data set and scenario, the wanted cells that have a value."""
        wanted, problems = set(self.wanted), filled_cells(self.run, self.criterion.metric.column)
        kept = {name: [p for p in positions if p in wanted] for name, positions in problems.items()}
        return {name: positions for name, positions in kept.items() if positions}

    @cached_property
    def standings(self) -> list[Standings]:
        """One for each scenario that has results."""
        scenarios: dict[str, dict[str, list[int]]] = {}
        for positions in self.filled.values():
            cell = self.run.manifest.cells[positions[0]]
            scenarios.setdefault(self.run.scenario_name(cell), {})[cell.dataset] = positions
        return [Standings(self.run, self.criterion, cells, self.baseline) for cells in scenarios.values()]
