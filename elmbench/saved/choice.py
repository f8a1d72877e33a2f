"""Which model `fit` fits: one by name, or one from a study."""

from collections.abc import Mapping
from typing import Any

from elmbench.errors import ConfigError, check_names
from elmbench.experiment.config import as_list
from elmbench.experiment.keys import identity
from elmbench.experiment.load import Experiment, load_experiment
from elmbench.experiment.variants import Variant
from elmbench.results.own_files import read_own_files
from elmbench.results.run import Run
from elmbench.seeds import stable_hash

DEFAULT_MODEL = "stacked-committee"
_KEPT_PROTOCOL = ("scale", "input_range", "target_range", "shuffle")
Chosen = tuple[Experiment, Variant]


def _the_one(experiment: Experiment, variants: list[Variant]) -> Chosen:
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


def named_model(name: str | None, data: Mapping[str, Any], overrides: Mapping[str, Any]) -> Chosen:
    config = {"datasets": [data], "models": [{"model": name or DEFAULT_MODEL}]}
    experiment = load_experiment(config, overrides)
    return _the_one(experiment, experiment.variants)


def studied_model(
    run: Run, name: str | None, data: Mapping[str, Any], overrides: Mapping[str, Any]
) -> Chosen:
    """`name` is a label, or one cell's full name. The study also gives its seed and its scaling."""
    cells, config = run.manifest.cells, run.manifest.config
    labels = list(dict.fromkeys(cell.model for cell in cells))
    if name is None and len(labels) > 1:
        raise ConfigError(f"--from {run.path}: choose a model with --model: {', '.join(labels)}")
    name = name or labels[0]
    check_names("--model", [name], [*labels, *map(run.cell_name, cells)])
    named = [cell for cell in cells if name in (cell.model, run.cell_name(cell))]
    cell = next((cell for cell in named if cell.dataset == data["name"]), named[0])
    entries = [
        entry | {"model": cell.kind}
        for entry in config["models"]
        if cell.kind in as_list(entry["model"]) and str(entry.get("label") or cell.kind) == cell.model
    ]
    # Where the study sets the model up data set by data set, and this is one of them, that entry counts.
    entries = [entry for entry in entries if data["name"] in as_list(entry.get("datasets"))] or entries
    own = {
        "seed": run.manifest.seed,
        "datasets": [data],
        "protocol": {key: run.dataset(cell.dataset).protocol[key] for key in _KEPT_PROTOCOL},
        "models": [entry | {"datasets": None} for entry in entries],
    }
    config_folder = read_own_files(run.path).config_folder
    base = None if config_folder is None else run.path.resolve() / config_folder
    experiment = load_experiment(own, overrides, base=base)
    point = run.varying_options[cell.dataset, cell.model] if name != cell.model else []
    at_point = [
        v for v in experiment.variants if all(v.model.options().get(k) == cell.options.get(k) for k in point)
    ]
    return _the_one(experiment, at_point or experiment.variants)
