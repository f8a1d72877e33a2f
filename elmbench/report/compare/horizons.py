"""Which of a run's data sets are one series at several horizons, and so are not independent."""

from collections.abc import Hashable, Iterable

from elmbench.results.columns import option_text
from elmbench.results.manifest import DatasetInfo
from elmbench.results.run import Run

_FRAMING_KEYS = ("horizon", "other_horizons", "lags")


def _source(info: DatasetInfo) -> Hashable:
    """Return what two data sets share only if they are one series."""
    if "lags" not in info.entry:
        return info.name
    keys = sorted(key for key in info.entry if key not in _FRAMING_KEYS)
    return info.card, *((key, option_text(info.entry[key])) for key in keys)


def independent_groups(run: Run, datasets: Iterable[str]) -> dict[str, list[str]]:
    """Put the horizons of a series together, and each other data set alone. The keys are names to print."""
    groups: dict[Hashable, list[str]] = {}
    for name in datasets:
        groups.setdefault(_source(run.dataset(name)), []).append(name)
    return {_name(run, names): names for names in groups.values()}


def _name(run: Run, names: list[str]) -> str:
    series = {name.rpartition(":h")[0] for name in names}
    if len(names) > 1 and len(series) == 1 and all(series):
        return f"{run.shown(series.pop())} ({len(names)} horizons)"
    return " + ".join(map(run.shown, names))
