"""Reading a config and checking all of it, so that every problem is reported at once."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from elmbench.data.cards import card_names
from elmbench.errors import ConfigError, suggest
from elmbench.experiment.config import SECTIONS, DatasetEntry, Layout, Settings, as_list
from elmbench.experiment.document import Document, Location, brief
from elmbench.experiment.overrides import apply_overrides
from elmbench.experiment.shorthand import expand_shorthand
from elmbench.experiment.variants import Variant, VariantReader, kind_of
from elmbench.experiment.yaml_source import read_document
from elmbench.protocol.rules import Protocol
from elmbench.shipped import shipped_files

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

    def protocol_for(self, entry: DatasetEntry) -> Protocol:
        return self.protocol.model_copy(update={} if entry.train is None else {"train": entry.train})

    def variants_for(self, dataset: str) -> list[Variant]:
        return [v for v in self.variants if v.datasets is None or dataset in v.datasets]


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
    if isinstance(value, type):
        return value if keep_classes else kind_of(value)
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
) -> Experiment:
    """`data` holds entries that replace the config's data sets."""
    if isinstance(config, Mapping):
        document, base, stem = Document("config", plain(config)), Path.cwd(), "experiment"
    else:
        path = config_path(config)
        document, base, stem = read_document(path), path.parent, path.stem
    top = document.data
    top.setdefault("name", stem)
    expand_shorthand(document)
    declared = _names(top.get("datasets"))
    if data:
        top["datasets"] = _with_distinct_names(plain(data))
        document.came_from(("datasets",), "--data")
    apply_overrides(document, plain(overrides or {}), base)
    if data:
        _open_to_new_data(document, declared)
    for key, value in (("repetitions", repetitions), ("seed", seed)):
        if value is not None:
            top[key] = value
            document.came_from((key,), f"--{key}")

    scalars = {key: value for key, value in top.items() if key not in SECTIONS}
    settings = document.validate(Settings, scalars, (), "a config", also_known=SECTIONS)
    protocol = document.validate(Protocol, top.get("protocol") or {}, ("protocol",), "protocol")
    datasets = _read_datasets(document, protocol)
    reader = VariantReader(document, base, declared | _names(top.get("datasets")))
    for entry, location in _entries(document, "models"):
        reader.read(entry, location)
    layouts = _read_layouts(document, None if document.problems else reader.variants)
    document.raise_problems()
    assert settings and protocol

    resolved = plain(top, keep_classes=False) | settings.model_dump() | {"protocol": protocol.model_dump()}
    experiment = Experiment(settings, protocol, datasets, reader.variants, layouts, base, plain(resolved))
    _check_coverage(experiment, document.source)
    return experiment


def _with_distinct_names(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Files of one stem, given on the command line, are told apart by their folder or extension."""
    counts = Counter(entry["name"] for entry in entries)
    return [
        entry | {"name": "-".join(Path(entry["path"]).parts[-2:])} if counts[entry["name"]] > 1 else entry
        for entry in entries
    ]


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
            kinds = ", ".join(map(kind_of, as_list(models[first].get("model"))))
            logger.warning("%s: set up as for %s", kinds, lists[0][0])
            del models[first]["datasets"]
            dropped.update(others)
    document.rearrange("models", [position for position in range(len(models)) if position not in dropped])


def _names(entries: list[Any] | None) -> set[str]:
    return {str(entry["name"]) for entry in entries or [] if isinstance(entry, dict) and "name" in entry}


def _entries(document: Document, section: str) -> list[tuple[Any, Location]]:
    if not document.data.get(section):
        example = "housing" if section == "datasets" else "elm"
        document.complain(
            (section,), f"a config needs at least one of {section}, as in '{section}: [{example}]'"
        )
    return [(entry, (section, position)) for position, entry in enumerate(document.data.get(section) or [])]


def _read_datasets(document: Document, protocol: Protocol | None) -> list[DatasetEntry]:
    entries: dict[str, DatasetEntry] = {}
    for values, location in _entries(document, "datasets"):
        entry = document.validate(DatasetEntry, values, location, "a data set")
        if entry is None:
            continue
        if entry.card_name is not None and entry.card_name not in card_names():
            hint = f"{suggest(entry.card_name, card_names())} A file of your own is given as {{path: FILE}}."
            place = (*location, "card" if entry.card else "name")
            document.complain(place, f"unknown data set {brief(entry.card_name)}. {hint}")
        if entry.name in entries:
            document.complain(location, f"two data sets are called {entry.name!r}. Give each its own name.")
        if entry.test_path and protocol and protocol.folds:
            document.complain((*location, "test_path"), "test_path fixes the split, so folds cannot apply")
        if (
            protocol
            and (entry.train or "train" in protocol.model_fields_set)
            and (entry.test_path or protocol.folds)
        ):
            logger.warning(
                "%s: %s decides the split, not train", entry.name, "folds" if protocol.folds else "test_path"
            )
        entries[entry.name] = entry
    return list(entries.values())


def _read_layouts(document: Document, variants: list[Variant] | None) -> list[Layout]:
    """Without `variants`, which are incomplete after a problem, option names go unchecked."""
    layouts = []
    each = [variant.model.options() for variant in variants or []]
    options = sorted({name for own in each for name in (*own, *own.get("select_from", ()))})
    for position, values in enumerate(document.data.get("table") or [{}]):
        if (layout := document.validate(Layout, values, ("table", position), "table")) is None:
            continue
        layouts.append(layout)
        used = [("rows", name) for name in layout.rows] + [("columns", layout.columns or "dataset")]
        for key, name in used:
            known = ["dataset", "model", *options]
            if variants is not None and name not in known:
                message = f"no model here has the option {name!r}. {suggest(name, known)}"
                document.complain(("table", position, key), message)
    return layouts


def _check_coverage(experiment: Experiment, source: str) -> None:
    running = {v.label for entry in experiment.datasets for v in experiment.variants_for(entry.name)}
    if not running:
        raise ConfigError(f"{source}: each model's 'datasets' key leaves out all of these data sets")
    for label in dict.fromkeys(v.label for v in experiment.variants if v.label not in running):
        logger.warning("%s is left out: its 'datasets' key names none of these data sets", label)
