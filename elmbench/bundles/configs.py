"""From the config in a run's manifest to one that can be run again."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import yaml

from elmbench.experiment.config import as_list
from elmbench.experiment.loader import CONTRACTS
from elmbench.results.manifest import Manifest

Config = dict[str, Any]


def config_as_run(manifest: Manifest) -> Config:
    """Copy a run's config, without its published table or the models of data sets that were overridden."""
    config = deepcopy(manifest.config)
    config.pop("published", None)
    names = {str(entry["name"]) for entry in config["datasets"]} | {info.name for info in manifest.datasets}
    for entry in config["models"]:
        if entry.get("datasets") is not None:
            entry["datasets"] = [name for name in as_list(entry["datasets"]) if str(name) in names]
    running = [entry for entry in config["models"] if entry.get("datasets") != []]
    if len(running) < len(config["models"]):
        # A table may be laid out by an option that only such a model had.
        tables = config.get("table") or []
        config["table"] = [
            {k: v for k, v in table.items() if k not in ("rows", "columns")} for table in tables
        ]
    return config | {"models": running}


def with_parts_renamed(config: Config, names: Mapping[str, str]) -> Config:
    """Copy the config, with each of the user's parts that is a key of `names` given its new name."""

    def renamed(value: Any, is_part: bool) -> Any:
        if isinstance(value, dict):
            return {key: renamed(item, key in CONTRACTS) for key, item in value.items()}
        if isinstance(value, list):
            return [renamed(item, is_part) for item in value]
        return names.get(value, value) if is_part and isinstance(value, str) else value

    return config | {key: renamed(config[key], True) for key in ("models", "metrics") if key in config}


def with_at_most(config: Config, repetitions: int) -> Config:
    """Copy the config, with no data set repeated more than `repetitions` times."""

    def cut(keys: Config) -> Config:
        return (
            keys | {"repetitions": min(keys["repetitions"], repetitions)} if keys.get("repetitions") else keys
        )

    return cut(config) | {"datasets": list(map(cut, config["datasets"]))}


class _Dumper(yaml.SafeDumper):
    """PyYAML leaves the text 1e3 bare, which a config reads as a number."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar(
            "tag:yaml.org,2002:str", data, None if re.match(r"[^\W\d]", data) else '"'
        )


_Dumper.add_representer(str, _Dumper.represent_str)


def config_text(config: Config) -> str:
    """Write the config as YAML that reads back the same."""
    return yaml.dump(config, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None)
