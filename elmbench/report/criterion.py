"""What models are judged by: a metric, its statistic over the repetitions, and its units."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from elmbench.experiment.config import Layout, Stat, Units
from elmbench.results.cell import Cell
from elmbench.results.manifest import MetricInfo
from elmbench.results.run_data import RunData


@dataclass(frozen=True)
class Criterion:
    metric: MetricInfo
    stat: Stat = "median"
    units: Units = "scaled"
    digits: int = 3

    @property
    def has_two_units(self) -> bool:
        return self.metric.unit == "scaled"

    @property
    def column(self) -> str:
        """In `Run.rows`."""
        original = self.has_two_units and self.units == "original"
        return f"{self.metric.column}_original" if original else self.metric.column

    @property
    def measure(self) -> str:
        """Its column in `table --format csv`, by which a published table names it."""
        return f"{self.column}_{self.stat}"

    @property
    def label(self) -> str:
        return f"{self.stat} {self.metric.label}"

    def value(self, cell: Cell) -> float:
        """NaN where the cell has no result."""
        return cell.statistic(self.column, self.stat)

    def shown(self, cell: Cell) -> float:
        """The value as tables and figures give it, where a share is in percent."""
        return self.metric.factor * self.value(cell)

    def loss(self, cell: Cell) -> float:
        """The value, with its sign turned where more is better."""
        return self.metric.sign * self.value(cell)

    def layout_keys(self) -> dict[str, Any]:
        return {"metric": self.metric.name, "stat": self.stat, "units": self.units}


def result_layouts(run: RunData) -> list[Layout]:
    layouts = map(Layout.model_validate, run.manifest.tables)
    return [layout for layout in layouts if layout.show == "results"] or [Layout()]


def digits_for(run: RunData, layout: Layout, metric: MetricInfo) -> int | None:
    """A layout's digits suit only metrics in the units of its own."""
    return layout.digits if run.metric(layout.metric).unit == metric.unit else None


def criterion_of(run: RunData, metric: str | None = None, **asked: Any) -> Criterion:
    """`asked` are `stat`, `units` and `digits`. What is None follows the run's first table of the metric."""
    layouts = result_layouts(run)
    measured = run.metric(metric or layouts[0].metric)
    layout = next((layout for layout in layouts if run.metric(layout.metric) == measured), layouts[0])
    digits = digits_for(run, layout, measured)
    usual = Criterion(measured, layout.stat, layout.units, measured.digits if digits is None else digits)
    return replace(usual, **{key: value for key, value in asked.items() if value is not None})


def every_criterion(run: RunData) -> list[Criterion]:
    return [
        Criterion(metric, stat, units)
        for metric in run.metrics.values()
        for stat in get_args(Stat)
        for units in (get_args(Units) if metric.unit == "scaled" else get_args(Units)[:1])
    ]
