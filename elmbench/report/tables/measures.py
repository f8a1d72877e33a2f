"""The columns of numbers that a layout can ask for."""

from dataclasses import dataclass

from elmbench.experiment.config import Layout
from elmbench.results.columns import TIMES
from elmbench.results.manifest import MetricInfo
from elmbench.results.run import Run


@dataclass(frozen=True)
class Statistic:
    heading: str
    measure: str
    stat: str
    digits: int

    @property
    def column(self) -> str:
        """Its name in `table --format csv`, and in a published table."""
        return f"{self.measure}_{self.stat}"


def _measures(metric: MetricInfo, layout: Layout) -> list[str]:
    return (metric.original_columns if layout.units == "original" else []) or metric.columns


def known_statistics(run: Run, layout: Layout) -> dict[str, Statistic]:
    """Each measure that a layout can name, where the run has it."""
    shown, stat = run.metric(layout.metric), layout.stat
    digits = shown.digits if layout.digits is None else layout.digits
    time_digits = digits if shown.name == "seconds" else 3
    columns = {
        "neurons": Statistic("Neurons", "active_neurons", "median", 0),
        "seconds": Statistic("Seconds", "seconds", stat, time_digits),
        "fit_seconds": Statistic("Seconds to fit", "fit_seconds", stat, time_digits),
        "predict_seconds": Statistic("Seconds to predict", "predict_seconds", stat, time_digits),
        "select_seconds": Statistic("Seconds to tune", "select_seconds", stat, time_digits),
    }
    for metric in run.interval_metrics:
        heading = metric.title[0].upper() + metric.title[1:]
        measure = _measures(metric, layout)[-1]
        columns[metric.name] = Statistic(heading, measure, stat, 3 if metric.nominal else digits)
    if shown.name == "seconds":
        return columns | {"test": columns["seconds"]}
    sides = zip(("test", "train"), reversed(_measures(shown, layout)), strict=False)
    return columns | {
        s: Statistic(f"{s.title()} {shown.title}", measure, stat, digits) for s, measure in sides
    }


def asked_statistics(run: Run, layout: Layout) -> list[Statistic]:
    if layout.columns:
        usual: tuple[str, ...] = ("test",)
    elif run.metric(layout.metric).name == "seconds":
        usual = (*TIMES, "test")
    else:
        shares = (metric.name for metric in run.interval_metrics if metric.nominal)
        usual = ("train", "test", "neurons", *shares, "seconds", "select_seconds")
    known = known_statistics(run, layout)
    return list(dict.fromkeys(known[measure] for measure in layout.measures or usual if measure in known))
