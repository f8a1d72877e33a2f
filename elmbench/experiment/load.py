"""Reading a config and checking all of it, so that every problem is reported at once."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from elmbench.data.file_names import files_named, located
from elmbench.errors import ConfigError, suggest
from elmbench.experiment.config import OWN_PROTOCOL, SECTIONS, DatasetEntry, Layout, Settings, as_list
from elmbench.experiment.document import Document
from elmbench.experiment.overrides import apply_overrides, drop_own_values
from elmbench.experiment.patterns import expand_patterns, with_distinct_names
from elmbench.experiment.sections import (
    asked_metrics,
    entries,
    read_datasets,
    read_layouts,
    read_metrics,
    read_protocol,
    read_scenarios,
)
from elmbench.experiment.shorthand import expand_shorthand
from elmbench.experiment.variants import Variant, VariantReader
from elmbench.experiment.yaml_source import read_document
from elmbench.parts import name_of
from elmbench.protocol.evaluation.metrics import Metric
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import CLEAN, Scenario
from elmbench.shipped import shipped_files, shipped_splits

logger = logging.getLogger(__name__)
ConfigSource = str | PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    protocol: Protocol
    datasets: list[DatasetEntry]
    variants: list[Variant]
    layouts: list[Layout]
    base: Path
    """The folder that the config's paths are relative to."""
    resolved: dict[str, Any]
    """The config with its overrides and defaults, for the record."""
    scenarios: Sequence[Scenario] = (CLEAN,)
    metrics: Sequence[Metric] = ()
    """Those that the config asks for. The plan adds those that its kind of target always has."""
    declared_datasets: Collection[str] = ()
    """The names in the config itself, which an override may have replaced."""
    source: Path | None = None
    """The config's file, if it came from one."""

    def protocol_for(self, entry: DatasetEntry) -> Protocol:
        own = entry.model_dump(include=set(OWN_PROTOCOL), exclude_none=True)
        if entry.path is None and self.protocol.copies is None:
            own["copies"] = "anywhere"  # as in the papers that a public data set is compared with
        return self.protocol.model_copy(update=own)

    @property
    def own_splits(self) -> str | None:
        """The user's file of splits, as the config gives it."""
        name = self.protocol.splits
        return None if name == "uci" or name in shipped_splits() else name

    @property
    def data_files(self) -> dict[str, Path]:
        """The user's own files of data and splits, by what the config calls them."""
        given = [self.own_splits, *(path for e in self.datasets for path in (e.path, e.test_path))]
        return {
            path: located(path, self.base) for name in given if name for path in files_named(name, self.base)
        }

    def variants_for(self, dataset: str) -> list[Variant]:
        return [v for v in self.variants if v.datasets is None or v.datasets & self.names_of(dataset)]

    def names_of(self, dataset: str) -> set[str]:
        """One of several targets, NAME:TARGET, also goes by NAME, and so does one of several horizons."""
        horizons = (
            entry.horizon for entry in self.datasets if entry.name == dataset and entry.other_horizons
        )
        names = {dataset, *(dataset.removesuffix(f":h{horizon}") for horizon in horizons)}
        targets = (entry.target for entry in self.datasets if entry.name == dataset and entry.other_targets)
        return names | {name.removesuffix(f":{target}") for target in targets for name in names}

    def repetitions_for(self, entry: DatasetEntry | None = None) -> int:
        """Each fold counts as one."""
        return (
            (entry and entry.repetitions) or self.settings.repetitions
        ) * self.protocol.splits_per_repetition


def config_path(config: str | PathLike[str]) -> Path:
    path, shipped = Path(config).expanduser(), shipped_files("configs")
    if path.exists() and not path.is_dir():
        return path
    if str(config) in shipped:
        return shipped[str(config)]
    hint = suggest(path.stem, shipped)
    raise ConfigError(f"{config}: there is no such config file, and no shipped config of that name. {hint}")


def plain(value: Any, keep_classes: bool = True) -> Any:
    """A deep copy in JSON's types, of a config that may have been written in Python."""
    if callable(value):
        return value if keep_classes else name_of(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item, keep_classes) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, keep_classes) for item in value]
    if isinstance(value, PathLike):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value


def load_experiment(
    config: ConfigSource,
    overrides: Mapping[str, Any] | None = None,
    data: Sequence[Mapping[str, Any]] = (),
    *,
    repetitions: int | None = None,
    seed: int | None = None,
    base: Path | None = None,
) -> Experiment:
    """`data` holds entries that replace the config's data sets. A mapping's paths start from `base`."""
    if isinstance(config, Mapping):
        document = Document("config", plain(config))
        base = base or Path.cwd()
        stem = "experiment"
    else:
        path = config_path(config)
        document, base, stem = read_document(path), path.parent, path.stem
    top = document.data
    top.setdefault("name", stem)
    expand_shorthand(document)
    declared = _names(top.get("datasets"))
    if data:
        top["datasets"] = with_distinct_names(plain(data))
        document.came_from(("datasets",), "--data")
    apply_overrides(document, plain(overrides or {}), base)
    expand_patterns(document, base)
    if data:
        _open_to_new_data(document, declared)
    for key, value in (("repetitions", repetitions), ("seed", seed)):
        if value is not None:
            top[key] = value
            document.came_from((key,), f"--{key}")
    if repetitions is not None:
        drop_own_values(document, "repetitions")

    scalars = {key: value for key, value in top.items() if key not in SECTIONS}
    settings = document.validate(Settings, scalars, (), "a config", also_known=SECTIONS)
    protocol, scenarios = read_protocol(document), read_scenarios(document)
    datasets = read_datasets(document, protocol)
    names = declared | _names(top.get("datasets")) | {entry.name for entry in datasets}
    metrics = read_metrics(document, base)
    ordered = bool(protocol and protocol.ordered)
    reader = VariantReader(document, base, names, ordered, settings.seed if settings else 0, metrics)
    for entry, location in entries(document, "models"):
        reader.read(entry, location)
    layouts = read_layouts(document, reader.variants, scenarios, metrics)
    document.raise_problems()
    assert settings and protocol

    resolved = plain(top, keep_classes=False) | settings.model_dump(exclude_none=True)
    resolved["protocol"] = (resolved.get("protocol") or {}) | protocol.model_dump()
    experiment = Experiment(
        settings,
        protocol,
        datasets,
        reader.variants,
        layouts,
        base,
        plain(resolved),
        scenarios,
        asked_metrics(metrics, layouts),
        declared,
        None if isinstance(config, Mapping) else config_path(config),
    )
    _check_coverage(experiment, document.source)
    return experiment


def load_dataset_entries(config: str | PathLike[str]) -> list[DatasetEntry]:
    """Read only the data sets of the file or shipped name `config`, so that none of its code is run."""
    document = read_document(config_path(config))
    expand_shorthand(document)
    expand_patterns(document, config_path(config).parent)
    datasets = read_datasets(document, None)
    document.raise_problems()
    return datasets


def _open_to_new_data(document: Document, declared: set[str]) -> None:
    """A model that the config sets up data set by data set, for all of them, keeps its first entry."""
    models = document.data.get("models") or []
    positions: dict[str, list[int]] = {}
    for position, entry in enumerate(models):
        if isinstance(entry, dict):
            positions.setdefault(repr([entry.get("model"), entry.get("label")]), []).append(position)
    dropped: set[int] = set()
    for first, *others in positions.values():
        lists = [as_list(models[position].get("datasets")) for position in (first, *others)]
        if [None] not in lists and {str(name) for names in lists for name in names} >= declared:
            kinds = ", ".join(map(name_of, as_list(models[first].get("model"))))
            logger.warning("%s: set up as for %s", kinds, lists[0][0])
            del models[first]["datasets"]
            dropped.update(others)
    document.rearrange("models", [position for position in range(len(models)) if position not in dropped])


def _names(entries: list[Any] | None) -> set[str]:
    return {str(entry["name"]) for entry in entries or [] if isinstance(entry, dict) and "name" in entry}


def _check_coverage(experiment: Experiment, source: str) -> None:
    running = {v.label for entry in experiment.datasets for v in experiment.variants_for(entry.name)}
    if not running:
        raise ConfigError(f"{source}: each model's 'datasets' key leaves out all of these data sets")
    for label in dict.fromkeys(v.label for v in experiment.variants if v.label not in running):
        logger.warning("%s is left out: its 'datasets' key names none of these data sets", label)
