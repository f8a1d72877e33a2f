"""An experiment joined to its data: what run.json will say, and what there is to compute."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from elmbench.data.cards import load_card
from elmbench.data.load import load_dataset
from elmbench.errors import ConfigError, DataError, DataUnavailableError, check_names
from elmbench.experiment.config import DatasetEntry
from elmbench.experiment.corrections import corrections, has_rounding_column
from elmbench.experiment.keys import identity, key_of
from elmbench.experiment.load import Experiment
from elmbench.experiment.plan import Block, Cell
from elmbench.protocol.checks import check_magnitudes, check_protocol, check_scenario, far_test_values
from elmbench.protocol.rules import Protocol
from elmbench.protocol.splits import has_small_folds, training_size
from elmbench.results.manifest import CellInfo, DatasetInfo, Manifest, MetricInfo
from elmbench.results.own_files import experiment_parts
from elmbench.seeds import stable_hash

logger = logging.getLogger(__name__)


@dataclass
class Study:
    experiment: Experiment
    datasets: list[DatasetInfo] = field(default_factory=list)
    cells: list[CellInfo] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    """Only the cells to compute now."""
    payloads: dict[str, Any] = field(default_factory=dict)
    unavailable: list[str] = field(default_factory=list)

    @property
    def repetitions(self) -> int:
        return self.experiment.repetitions_for()

    def manifest(self, environments: list[dict[str, Any]]) -> Manifest:
        return Manifest(
            name=self.experiment.settings.name,
            seed=self.experiment.settings.seed,
            repetitions=self.repetitions,
            config=self.experiment.resolved,
            tables=[
                layout.model_dump(mode="json", exclude_defaults=True) for layout in self.experiment.layouts
            ],
            environments=environments,
            metrics=[
                MetricInfo.model_validate(metric, from_attributes=True) for metric in self.experiment.metrics
            ],
            datasets=self.datasets,
            cells=self.cells,
        )


def prepare_study(
    experiment: Experiment, previous: Manifest | None, datasets: Collection[str], labels: Collection[str]
) -> Study:
    """Empty `datasets` or `labels` mean all."""
    names = {entry.name: experiment.names_of(entry.name) for entry in experiment.datasets}
    check_names("--dataset", datasets, [*names, *set().union(*names.values())])
    datasets = [name for name, known_as in names.items() if known_as.intersection(datasets)]
    check_names("--model", labels, [variant.label for variant in experiment.variants])
    study = Study(experiment, payloads={part.code_id: part.code for part in experiment_parts(experiment)})
    problems: list[DataError | ConfigError] = []
    # Users' files first: a mistake in one should not wait for a download.
    infos = {}
    for entry in sorted(experiment.datasets, key=lambda entry: entry.path is None):
        if problems and entry.path is None:
            break
        try:
            infos[entry.name] = _read(study, entry, previous, wanted=not datasets or entry.name in datasets)
        except (DataError, ConfigError) as error:
            problems.append(error)
    if problems:
        raise type(problems[0])("\n".join(map(str, problems)))
    for entry in experiment.datasets:
        wanted = (not datasets or entry.name in datasets) and entry.name not in study.unavailable
        _add_cells(study, entry, infos[entry.name], labels if wanted else None)
    if not study.blocks and not study.unavailable:
        raise ConfigError(
            "nothing to compute: each of those models has a 'datasets' key that leaves these out"
        )
    return study


def _read(study: Study, entry: DatasetEntry, previous: Manifest | None, wanted: bool) -> DatasetInfo:
    protocol = study.experiment.protocol_for(entry)
    info = DatasetInfo(
        name=entry.name,
        entry=entry.model_dump(mode="json", exclude_defaults=True, exclude={"name", "train", "repetitions"}),
        protocol=protocol.model_dump(mode="json"),
        repetitions=entry.repetitions and study.experiment.repetitions_for(entry),
        card=entry.card_name,
        credit=entry.card_name and load_card(entry.card_name).credit,
    )
    # A user's file is read even when not wanted now, since it may have changed under the same name.
    if wanted or entry.path or entry.test_path:
        try:
            dataset = load_dataset(entry, study.experiment.base)
        except DataUnavailableError as error:
            logger.error("%s", error)
            study.unavailable.append(entry.name)
        else:
            check_protocol(entry.name, dataset, protocol)
            check_magnitudes(entry.name, dataset)
            for scenario in study.experiment.scenarios:
                check_scenario(entry.name, dataset, protocol, scenario)
            seed, repetitions = study.experiment.settings.seed, study.experiment.repetitions_for(entry)
            for warning in (
                (*dataset.warnings, *far_test_values(dataset, protocol, seed, repetitions)) if wanted else ()
            ):
                logger.warning("%s", warning)
            study.payloads[dataset.fingerprint] = dataset
            facts = {
                "fingerprint": dataset.fingerprint,
                "rows": dataset.rows,
                "inputs": len(dataset.input_names),
                "target": dataset.target_name,
                "dropped_rows": list(dataset.dropped_rows),
                "input_names": list(dataset.input_names),
                "rounding_column": has_rounding_column(dataset),
                "grouped": dataset.groups is not None,
                "fixed_test_rows": dataset.fixed_test_rows,
                "pooled": has_small_folds(dataset, protocol),
            }
            return info.model_copy(update=facts)
    for known in previous.datasets if previous else ():
        if (known.name, known.entry) == (info.name, info.entry):
            return known.model_copy(update={"protocol": info.protocol, "repetitions": info.repetitions})
    return info


def _add_cells(study: Study, entry: DatasetEntry, info: DatasetInfo, labels: Collection[str] | None) -> None:
    """With `labels` None, the cells are listed but not computed."""
    experiment, protocol = study.experiment, study.experiment.protocol_for(entry)
    variants = {(v.label, stable_hash(identity(v.model))): v for v in experiment.variants_for(entry.name)}
    study.datasets.append(info)
    rows = _most_training_rows(info, protocol)
    for given in experiment.scenarios:
        scenario, due = given.essential(rows), []
        for variant in variants.values():
            model, seed = variant.model, experiment.settings.seed
            corrected = corrections(model, protocol, rows, info.rounding_column)
            key = info.fingerprint and key_of(
                info.fingerprint, protocol, seed, variant.kind, model, scenario, corrected
            )
            study.cells.append(
                CellInfo(
                    key=key,
                    dataset=entry.name,
                    model=variant.label,
                    kind=variant.kind,
                    options=model.options(),
                    looks_at_test=model.looks_at_test,
                    note=model.note,
                    scenario=given.model_dump(mode="json", exclude_unset=True),
                )
            )
            if key and labels is not None and (not labels or variant.label in labels):
                due.append(Cell(key, variant.label, model))
        if info.fingerprint and due:
            study.blocks.append(
                Block(entry.name, info.fingerprint, protocol, due, scenario, info.repetitions, info.pooled)
            )


def _most_training_rows(info: DatasetInfo, protocol: Protocol) -> int:
    """From the manifest alone, since a data set that is not wanted now is not read."""
    rows = info.rows or 0
    return rows if info.grouped else training_size(rows, protocol, info.fixed_test_rows)
