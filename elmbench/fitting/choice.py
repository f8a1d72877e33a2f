"""Which model `fit` fits: one by name, or one from a study."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from elmbench.data.readers.frame import SOURCE
from elmbench.data.sources.data_cards import is_card_name
from elmbench.errors import ConfigError, check_names
from elmbench.experiment.config import as_list
from elmbench.experiment.keys import identity
from elmbench.experiment.load import Experiment, load_experiment
from elmbench.experiment.variants import Variant
from elmbench.fitting.studied_data import as_studied
from elmbench.models.base import Model
from elmbench.models.external import UserModel
from elmbench.protocol.evaluation.selection import Selected
from elmbench.results.own_files import read_own_files
from elmbench.results.run import Run
from elmbench.seeds import stable_hash

DEFAULT_MODEL = "stacked-committee"
_KEPT_PROTOCOL = ("scale", "input_range", "target_range", "shuffle")
# The keys of a config that `fit` obeys, besides those of the data set and the model.
_OBEYED = {*_KEPT_PROTOCOL, "copies", "subsample", "seed"}
Chosen = tuple[Experiment, Variant]


def _refuse_unused_keys(experiment: Experiment) -> None:
    """Raise ConfigError for a key that only `run` has a use for, which would otherwise be ignored."""
    holders = [experiment.settings, experiment.protocol, *experiment.scenarios]
    given = {key for holder in holders for key in holder.model_fields_set} - {"name"}
    given |= experiment.datasets[0].model_fields_set & {"train", "repetitions"}
    given |= experiment.resolved.keys() & {"metrics", "table"}
    if unused := sorted(given - _OBEYED):
        advice = " To fit on fewer rows, give --set subsample=N." if "train" in unused else ""
        raise ConfigError(
            f"--set {', '.join(unused)}: only `elmbench run` has a use for this. "
            f"`fit` fits once, on the rows as they are, and keeps none back to test.{advice}"
        )
    if len(experiment.scenarios) > 1:
        raise ConfigError("--set subsample: `fit` fits once, so give one value.")


def _the_one(experiment: Experiment, variants: list[Variant]) -> Chosen:
    _refuse_unused_keys(experiment)
    if len(experiment.datasets) > 1:
        raise ConfigError("a saved model has one target. Fit once for each, with --drop for the others.")
    distinct = {stable_hash(identity(variant.model)): variant for variant in variants}
    if len(distinct) > 1:
        first, *others = (variant.model.options() for variant in distinct.values())
        varying = [name for name in first if any(options.get(name) != first[name] for options in others)]
        raise ConfigError(
            f"{variants[0].label} has {len(distinct)} settings of {', '.join(varying)} here. "
            "Give one with --set KEY=VALUE, or have one chosen with --set select=cv."
        )
    return experiment, variants[0]


def _with_defaults(data: Mapping[str, Any]) -> dict[str, Any]:
    """Keep a file's rows with gaps, and order them by a column of dates. A data card has its own rules."""
    return (
        dict(data) if "name" in data and "path" not in data else {"missing": "impute", "time": True, **data}
    )


def _classifies(model: Model) -> bool:
    """A user's class would be handed classes without protest, so it has to look like a classifier."""
    if isinstance(model, Selected):
        return all(map(_classifies, model.candidates))
    if isinstance(model, UserModel):
        own = model.part.load()
        return any(hasattr(own, name) for name in ("predict_proba", "decision_function"))
    try:
        model.for_classes()
    except ValueError:
        return False
    return True


def takes_classes(experiment: Experiment) -> bool:
    """Tell whether the experiment's model can predict classes."""
    return all(_classifies(variant.model) for variant in experiment.variants)


def source_entry(data: str | PathLike[str] | pd.DataFrame) -> tuple[pd.DataFrame | None, dict[str, Any]]:
    """Return the DataFrame if that is what a Python caller gave, and the config entry for the data."""
    if isinstance(data, pd.DataFrame):
        return data, {"name": SOURCE, "path": SOURCE}
    if is_card_name(str(data)) and not Path(data).is_file():
        return None, {"name": str(data)}
    return None, {"name": Path(data).stem, "path": str(Path(data).expanduser().absolute())}


def named_model(name: str | None, data: Mapping[str, Any], overrides: Mapping[str, Any]) -> Chosen:
    """Set up the model `name`, or the default one, for the config entry `data`, with the keys of --set."""
    config = {"datasets": [_with_defaults(data)], "models": [{"model": name or DEFAULT_MODEL}]}
    experiment = load_experiment(config, overrides)
    return _the_one(experiment, experiment.variants)


def studied_model(
    run: Run, name: str | None, data: Mapping[str, Any], overrides: Mapping[str, Any]
) -> Chosen:
    """Set up one of a study's models, with the study's seed, scaling and roles for the columns.

    Args:
        run: The study.
        name: A label, or one cell's full name. None will do if the study has only one label.
        data: The config entry for the data to fit, as the command line gives it.
        overrides: The keys of --set.
    """
    data, studied = as_studied(run, data)
    cells, config = run.cells, run.manifest.config
    labels = list(dict.fromkeys(cell.model for cell in cells))
    if name is None and len(labels) > 1:
        raise ConfigError(f"--from {run.path}: choose a model with --model: {', '.join(labels)}")
    name = name or labels[0]
    check_names("--model", [name], [*labels, *(cell.name() for cell in cells)])
    named = [cell for cell in cells if name in (cell.model, cell.name())]
    cell = next((cell for cell in named if cell.dataset == studied), named[0])
    entries = [
        entry | {"model": cell.kind}
        for entry in config["models"]
        if cell.kind in as_list(entry["model"]) and str(entry.get("label") or cell.kind) == cell.model
    ]
    # Where the study sets the model up data set by data set, and this is one of them, that entry counts.
    known_as = {studied, studied.rpartition(":")[0]}
    entries = [one for one in entries if known_as & set(map(str, as_list(one.get("datasets"))))] or entries
    protocol = {key: run.dataset(cell.dataset).protocol[key] for key in _KEPT_PROTOCOL}
    if copies := config.get("protocol", {}).get("copies"):  # its default depends on the data
        protocol["copies"] = copies
    own = {
        "seed": run.manifest.seed,
        "datasets": [_with_defaults(data)],
        "protocol": protocol,
        "models": [entry | {"datasets": None} for entry in entries],
    }
    experiment = load_experiment(own, overrides, base=read_own_files(run.path).base(run.path))
    point = cell.grid if name != cell.model else []
    at_point = [
        v for v in experiment.variants if all(v.model.options().get(k) == cell.options.get(k) for k in point)
    ]
    return _the_one(experiment, at_point or experiment.variants)
