"""Reading a config's data sets, protocol, metrics and tables, with each problem noted at its place."""

import logging
from collections.abc import Collection
from pathlib import Path
from typing import Any

from elmbench.data.sources.collections import collections, matching_sets
from elmbench.data.sources.data_cards import card_names, is_card_name
from elmbench.errors import suggest
from elmbench.experiment import grids
from elmbench.experiment.config import DatasetEntry, Layout
from elmbench.experiment.document import Document, Location, brief
from elmbench.experiment.loader import is_own, load_part
from elmbench.experiment.variants import Variant
from elmbench.parts import name_of
from elmbench.protocol.evaluation.metrics import METRICS, Metric, built_in_metric
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario
from elmbench.protocol.targets import NumericTarget

logger = logging.getLogger(__name__)
MAX_SCENARIOS = 1000
_RANKING = [*(name for name, metric in METRICS.items() if metric.greater_is_better is not None), "seconds"]
# A user's metric with one of these names would share its column with another.
_TAKEN_NAMES = (
    *(name + end for name in (*NumericTarget.metrics[:3], "seconds") for end in ("", "_original")),
    "rows",
    "mask",
    "mean",
    "variance",
)


def entries(document: Document, section: str) -> list[tuple[Any, Location]]:
    if not document.data.get(section):
        example = "housing" if section == "datasets" else "elm"
        document.complain(
            (section,), f"a config needs at least one of {section}, as in '{section}: [{example}]'"
        )
    return [(entry, (section, position)) for position, entry in enumerate(document.data.get(section) or [])]


def read_protocol(document: Document) -> Protocol | None:
    keys = document.data.get("protocol") or {}
    if isinstance(keys, dict):
        keys = {key: value for key, value in keys.items() if key not in Scenario.model_fields}
    return document.validate(
        Protocol, keys, ("protocol",), "protocol", also_known=tuple(Scenario.model_fields)
    )


def read_scenarios(document: Document) -> list[Scenario]:
    keys, axes = document.data.get("protocol"), {}
    for key, value in keys.items() if isinstance(keys, dict) else ():
        if key in Scenario.model_fields and value is not None:
            is_one_pair = (
                key == "outlier_size"
                and isinstance(value, list)
                and not any(isinstance(v, list) for v in value)
            )
            axes[key] = grids.axis([value] if is_one_pair else value, ("protocol", key), document)
    if grids.size(axes) > MAX_SCENARIOS:
        message = (
            f"these {grids.size(axes):,} scenarios pass the limit of {MAX_SCENARIOS:,}. Use fewer values."
        )
        document.complain(("protocol",), message)
        return []
    found = (
        document.validate(Scenario, values, ("protocol",), "protocol", moved=places)
        for values, places in grids.points(axes)
    )
    return list(dict.fromkeys(filter(None, found)))


def read_datasets(document: Document, protocol: Protocol | None) -> list[DatasetEntry]:
    found: dict[str, DatasetEntry] = {}
    for values, location in entries(document, "datasets"):
        entry = document.validate(DatasetEntry, values, location, "a data set")
        if entry is None:
            continue
        if entry.card_name is not None and not is_card_name(entry.card_name):
            known = [*card_names(), *(name for one in collections() for name in matching_sets(one))]
            hint = f"{suggest(entry.card_name, known)} A file of your own is given as {{path: FILE}}."
            place = (*location, "card" if entry.card else "name")
            document.complain(place, f"unknown data set {brief(entry.card_name)}. {hint}")
        if protocol:
            _check_split(document, entry, protocol, location)
        for one in entry.each_target():
            if one.name in found:
                document.complain(location, f"two data sets are called {one.name!r}. Give each its own name.")
            found[one.name] = one
    return list(found.values())


def _check_split(document: Document, entry: DatasetEntry, protocol: Protocol, location: Location) -> None:
    rival = "folds" if protocol.folds else "splits" if protocol.splits else None
    if entry.test_path and (protocol.folds or protocol.splits == "uci"):
        document.complain((*location, "test_path"), f"test_path fixes the split, so {rival} cannot apply")
    if (entry.train or protocol.train != Protocol().train) and (entry.test_path or rival):
        logger.warning("%s: %s decides the split, not train", entry.name, rival or "test_path")


def _metric(reference: Any, base: Path) -> Metric | None:
    """None for the time, which is not scored."""
    if is_own(reference):
        name = name_of(reference).rpartition(":")[2].rpartition(".")[2].strip()
        part = load_part("metric", reference, base)
        if name in _TAKEN_NAMES or not name.isidentifier():
            raise LookupError(
                f"{part.place}: a metric goes by its name, which cannot be {name!r}. Rename it."
            )
        return Metric.of_part(name, part)
    if reference == "seconds":
        return None
    if isinstance(reference, str) and reference in _RANKING:
        return built_in_metric(reference)
    hint = f"{suggest(reference, _RANKING)} Your own is named as file.py:function."
    raise LookupError(f"unknown metric {brief(reference)}. {hint}")


def read_metrics(document: Document, base: Path) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {}
    for position, reference in enumerate(document.data.get("metrics") or []):
        try:
            metric = _metric(reference, base)
            if metric and metrics.setdefault(metric.name, metric) != metric:
                raise LookupError(f"two metrics are called {metric.name!r}. Rename one.")
        except LookupError as error:
            document.complain(("metrics", position), str(error))
    return metrics


def asked_metrics(listed: dict[str, Metric], layouts: list[Layout]) -> list[Metric]:
    """The built-in metrics that a config's tables show, then those of its `metrics`."""
    shown = {name: built_in_metric(name) for layout in layouts if (name := layout.metric or "") in METRICS}
    return list((shown | listed).values())


def read_layouts(
    document: Document, variants: list[Variant], scenarios: list[Scenario], metrics: Collection[str]
) -> list[Layout]:
    each = [variant.options() for variant in variants]
    options = {name for own in each for name in (*own, *own.get("select_from", ()))}
    known = [
        "dataset",
        "model",
        *sorted(options.union(*(scenario.model_fields_set for scenario in scenarios))),
    ]
    known_metrics = [*_RANKING, *metrics]
    can_check = not document.problems  # after one, the lists above are incomplete
    layouts = []
    for position, values in enumerate(document.data.get("table") or [{}]):
        if (layout := document.validate(Layout, values, ("table", position), "table")) is None:
            continue
        layouts.append(layout)
        if layout.metric not in (None, *known_metrics) and (can_check or not document.data.get("metrics")):
            message = f"unknown metric {brief(layout.metric)}. {suggest(layout.metric, known_metrics)}"
            document.complain(("table", position, "metric"), message)
        for key, name in [
            *(("rows", name) for name in layout.rows),
            ("columns", layout.columns or "dataset"),
        ]:
            if can_check and name not in known:
                message = f"no model here has the option {name!r}. {suggest(name, known)}"
                document.complain(("table", position, key), message)
    return layouts
