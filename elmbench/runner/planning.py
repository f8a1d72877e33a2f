"""Joining an experiment to its data, which gives each cell its key."""

import logging
from collections.abc import Collection
from typing import Any

import numpy as np

from elmbench.data.load import load_dataset
from elmbench.data.sources.data_cards import load_card
from elmbench.errors import ConfigError, DataError, DataUnavailableError, check_names
from elmbench.experiment.config import DatasetEntry
from elmbench.experiment.keys import key_of, key_of_choice
from elmbench.experiment.load import Experiment
from elmbench.experiment.tasks import PlannedCell, splitter_id
from elmbench.experiment.variants import GIVE_LAGS, Variant, fitted_as
from elmbench.protocol.checks import check_magnitudes, check_model, check_scenario, far_test_values
from elmbench.protocol.evaluation.metrics import METRICS, Metric, built_in_metric
from elmbench.protocol.evaluation.selection import Selected
from elmbench.protocol.scenarios import Scenario
from elmbench.protocol.splitters import Splitter, splitter_for
from elmbench.protocol.targets import ClassTarget, NumericTarget, Target, target_kind
from elmbench.results.manifest import CellInfo, DatasetInfo, Manifest, SplitInfo
from elmbench.results.own_files import experiment_parts
from elmbench.runner.plan import Plan
from elmbench.seeds import stable_hash

logger = logging.getLogger(__name__)


def make_plan(
    experiment: Experiment,
    previous: Manifest | None,
    datasets: Collection[str],
    labels: Collection[str],
    warn: bool = True,
) -> Plan:
    """Read the data and work out each cell's key. Empty `datasets` or `labels` mean all.

    `warn` logs what is doubtful in the data. A bundle's dropped rows are blank, and would get false warnings.
    """
    names = {entry.name: experiment.names_of(entry.name) for entry in experiment.datasets}
    check_names("--dataset", datasets, [*names, *set().union(*names.values())])
    datasets = [name for name, known_as in names.items() if known_as.intersection(datasets)]
    check_names("--model", labels, [variant.label for variant in experiment.variants])
    plan = Plan(experiment, payloads={part.code_id: part.code for part in experiment_parts(experiment)})
    problems: list[DataError | ConfigError] = []
    # Users' files first: a mistake in one should not wait for a download.
    splitters: dict[str, Splitter | None] = {}
    earlier = {info.name: info for info in previous.datasets if info.fingerprint} if previous else {}
    for entry in sorted(experiment.datasets, key=lambda entry: entry.path is None):
        if problems and entry.path is None:
            break
        try:
            wanted = not datasets or entry.name in datasets
            splitters[entry.name] = _read(plan, entry, wanted, entry.name in earlier, warn)
        except (DataError, ConfigError) as error:
            problems.append(error)
    if problems:
        raise type(problems[0])("\n".join(map(str, problems)))
    plan.metrics = _metrics(experiment, _target_kind(experiment, splitters, previous))
    for entry in experiment.datasets:
        if splitter := splitters[entry.name]:
            _add_cells(plan, entry, splitter, labels if not datasets or entry.name in datasets else None)
        else:
            _list_unread(plan, entry, previous)
    if not plan.cells and not plan.unavailable:
        raise ConfigError(
            "nothing to compute: each of those models has a 'datasets' key that leaves these out"
        )
    return plan


def _target_kind(
    experiment: Experiment, splitters: dict[str, Splitter | None], previous: Manifest | None
) -> type[Target]:
    """The one kind of target that the data sets have. If none could be read, that of the first card."""
    kinds = {target_kind(one.dataset): name for name, one in reversed(splitters.items()) if one}
    if len(kinds) > 1:
        both = ", and that of ".join(f"{name} holds {kind.holds}" for kind, name in kinds.items())
        raise ConfigError(f"the target of {both}. One run has one kind of target: give each its own config.")
    if kinds:
        return next(iter(kinds))
    cards = [load_card(entry.card_name) for entry in experiment.datasets if entry.card_name]
    had_classes = previous and any(info.classes for info in previous.datasets)
    return ClassTarget if had_classes or any(card.classes for card in cards) else NumericTarget


def _metrics(experiment: Experiment, kind: type[Target]) -> list[Metric]:
    for metric in experiment.metrics:
        if not kind.is_scored_by(metric):
            usable = (
                name
                for name, one in METRICS.items()
                if kind.is_scored_by(one) and one.greater_is_better is not None
            )
            raise ConfigError(
                f"{metric.name} cannot score a target that holds {kind.holds}. "
                f"Use one of {', '.join(usable)}."
            )
        if metric.part and metric.name in kind.metrics:
            raise ConfigError(
                f"{metric.part.place}: every such run has a metric {metric.name!r}. Rename yours."
            )
    added = (metric for metric in experiment.metrics if metric.name not in kind.metrics)
    return [*(built_in_metric(name, always=True) for name in kind.metrics), *added]


def _read(plan: Plan, entry: DatasetEntry, wanted: bool, was_read: bool, warn: bool) -> Splitter | None:
    """A data set that is not wanted now is read only if the folder's tables hold it, or it is a user's."""
    experiment, needed = plan.experiment, wanted or entry.path or entry.test_path
    if not needed and not was_read:
        return None
    try:
        dataset = load_dataset(entry, experiment.base)
    except DataUnavailableError as error:
        if needed:
            logger.error("%s", error)
            plan.unavailable.append(entry.name)
        return None
    protocol, seed = experiment.protocol_for(entry), experiment.settings.seed
    splitter = splitter_for(entry.name, dataset, protocol, seed, experiment.base)
    check_magnitudes(entry.name, dataset)
    if dataset.series is None and (
        relative := [metric.name for metric in experiment.metrics if metric.relative]
    ):
        raise ConfigError(f"{relative[0]} is for a series, but {entry.name} has no lags. {GIVE_LAGS}")
    for scenario in experiment.scenarios:
        check_scenario(splitter, scenario)
    if wanted:
        asked, most = experiment.repetitions_for(entry), splitter.most_repetitions
        if most and most != asked:
            both = f"The config asks for {asked} repetitions, and {protocol.splits} lists {most}"
            logger.info("%s: %s, so %d are run.", entry.name, both, min(asked, most))
        for warning in (
            (*dataset.warnings, *far_test_values(splitter, min(asked, most or asked))) if warn else ()
        ):
            logger.warning("%s", warning)
        plan.payloads[splitter_id(entry.name)] = splitter
    return splitter


def _dataset_info(experiment: Experiment, entry: DatasetEntry, splitter: Splitter | None) -> DatasetInfo:
    protocol, asked = experiment.protocol_for(entry), experiment.repetitions_for(entry)
    repetitions = splitter.repetitions(asked) if splitter else asked
    facts: dict[str, Any] = {"split": SplitInfo(folds=protocol.splits_per_repetition)}
    if splitter:
        dataset = splitter.dataset
        facts = {
            "fingerprint": dataset.fingerprint,
            "rows": dataset.rows,
            "inputs": len(dataset.input_names),
            "target": dataset.target_name,
            "has_dates": bool(dataset.time and dataset.time.are_dates),
            "row_order": dataset.file_rows.tolist() if (np.diff(dataset.file_rows) < 0).any() else [],
            "classes": list(dataset.classes),
            "positive": dataset.positive,
            "dropped_rows": list(dataset.dropped_rows),
            "input_names": list(dataset.input_names),
            "fixed_test_rows": dataset.fixed_test_rows,
            "split": SplitInfo.model_validate(splitter, from_attributes=True),
        }
    return DatasetInfo(
        name=entry.name,
        entry=entry.model_dump(mode="json", exclude_defaults=True, exclude={"name", "train", "repetitions"}),
        protocol=protocol.model_dump(mode="json"),
        repetitions=repetitions if entry.repetitions or repetitions != asked else None,
        card=entry.card_name,
        credit=entry.card_name and load_card(entry.card_name).credit,
        **facts,
    )


def _distinct_variants(experiment: Experiment, dataset: str) -> Collection[Variant]:
    return {
        (v.label, v.lag_form, stable_hash(v.identity)): v for v in experiment.variants_for(dataset)
    }.values()


def _cell_info(key: str | None, dataset: str, variant: Variant, scenario: Scenario) -> CellInfo:
    return CellInfo(
        key=key,
        dataset=dataset,
        model=variant.label,
        kind=variant.kind,
        options=variant.options(),
        looks_at_test=variant.model.looks_at_test,
        note=variant.model.note,
        scenario=scenario.model_dump(mode="json", exclude_unset=True),
    )


def _add_cells(plan: Plan, entry: DatasetEntry, splitter: Splitter, labels: Collection[str] | None) -> None:
    """With `labels` None, the cells are listed but not computed."""
    info = _dataset_info(plan.experiment, entry, splitter)
    plan.datasets.append(info)
    variants = _distinct_variants(plan.experiment, entry.name)
    most_rows = splitter.training_rows if splitter.groups is None else splitter.dataset.rows
    repetitions = range(1, (info.repetitions or plan.repetitions) + 1)
    pooled_folds = splitter.folds if splitter.pooled else None
    for given in plan.experiment.scenarios:
        scenario = given.essential(most_rows)
        for variant in variants:
            model = fitted_as(variant, splitter.dataset, entry.name)
            key = key_of(splitter, scenario, variant.kind, variant.identity, variant.lag_form)
            check_model(variant.label, variant.model, splitter, scenario)
            is_tuned_on_test = isinstance(variant.model, Selected) and variant.model.looks_at_test
            grid_key = key if is_tuned_on_test else None
            key = key_of_choice(key, len(repetitions)) if is_tuned_on_test else key
            plan.listed.append(_cell_info(key, entry.name, variant, given))
            if labels is not None and (not labels or variant.label in labels):
                cell = PlannedCell(
                    key,
                    variant.label,
                    model,
                    entry.name,
                    scenario,
                    repetitions,
                    pooled_folds,
                    bool(splitter.dataset.time),
                    grid_key,
                )
                plan.cells.append(cell)


def _list_unread(plan: Plan, entry: DatasetEntry, previous: Manifest | None) -> None:
    """Keys need the data. Without it, a cell keeps the key that it had, if nothing about it has changed."""
    info, keys = _dataset_info(plan.experiment, entry, None), {}
    if previous and previous.seed == plan.experiment.settings.seed:
        for known in previous.datasets:
            same = (known.name, known.entry) == (info.name, info.entry)
            if same and info.protocol | known.protocol == info.protocol:
                info = known.model_copy(update={"repetitions": info.repetitions})
                keys = {cell.model_dump_json(exclude={"key"}): cell.key for cell in previous.cells}
    plan.datasets.append(info)
    for scenario in plan.experiment.scenarios:
        for variant in _distinct_variants(plan.experiment, entry.name):
            key = keys.get(_cell_info(None, entry.name, variant, scenario).model_dump_json(exclude={"key"}))
            plan.listed.append(_cell_info(key, entry.name, variant, scenario))
