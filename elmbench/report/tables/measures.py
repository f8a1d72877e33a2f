"""The columns of numbers that a layout can ask for."""

from dataclasses import dataclass
from typing import Any

from elmbench.experiment.config import Layout
from elmbench.results.columns import TIMES
from elmbench.results.manifest import MetricInfo
from elmbench.results.records import ERRORS


@dataclass(frozen=True)
class Statistic:
    heading: str
    measure: str
    stat: str
    digits: int

    @property
    def column(self) -> str:
        """In `summarise`."""
        return f"{self.measure}_{self.stat}"

    def value(self, statistics: dict[str, Any]) -> float:
        return statistics.get(self.column, float("nan"))


def known_statistics(layout: Layout, metric: MetricInfo) -> dict[str, Statistic]:
    """Each measure that a layout can name, where the metric has it."""
    name, stat, digits = metric.title, layout.stat, layout.digits
    units = "_original" if layout.units == "original" else ""
    time_digits = digits if metric.name == "seconds" else 3
    columns = {
        "neurons": Statistic("Neurons", "active_neurons", "median", 0),
        "coverage": Statistic("95% coverage", "coverage", stat, 3),
        "interval_width": Statistic("Interval width", f"interval_width{units}", stat, digits),
        "seconds": Statistic("Seconds", "seconds", stat, time_digits),
        "fit_seconds": Statistic("Seconds to fit", "fit_seconds", stat, time_digits),
        "predict_seconds": Statistic("Seconds to predict", "predict_seconds", stat, time_digits),
        "select_seconds": Statistic("Seconds to tune", "select_seconds", stat, time_digits),
    }
    if metric.name == "seconds":
        return columns | {"test": columns["seconds"]}
    if metric.column not in ERRORS:
        return columns | {"test": Statistic(f"Test {name}", metric.column, stat, digits)}
    suffix = metric.name + units
    return columns | {
        s: Statistic(f"{s.title()} {name}", f"{s}_{suffix}", stat, digits) for s in ("train", "test")
    }


def asked_statistics(layout: Layout, metric: MetricInfo) -> list[Statistic]:
    if layout.columns:
        usual: tuple[str, ...] = ("test",)
    elif metric.name == "seconds":
        usual = (*TIMES, "test")
    else:
        usual = ("train", "test", "neurons", "coverage", "seconds", "select_seconds")
    known = known_statistics(layout, metric)
    return list(dict.fromkeys(known[measure] for measure in layout.measures or usual if measure in known))
