"""Changes to a config from the command line."""

import logging
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from elmbench.errors import ConfigError, suggest
from elmbench.experiment.config import OWN_PROTOCOL, SECTIONS, Settings, as_list
from elmbench.experiment.document import Document, Location, Mark
from elmbench.experiment.loader import is_own, load_part
from elmbench.experiment.shorthand import expand_shorthand
from elmbench.experiment.yaml_source import parse_value
from elmbench.models.registry import MODELS, model_class
from elmbench.models.with_part import ModelWithPart
from elmbench.parts import parameters_of
from elmbench.protocol.evaluation.selection import Selection
from elmbench.protocol.rules import Protocol
from elmbench.protocol.scenarios import Scenario

logger = logging.getLogger(__name__)
_PROTOCOL_KEYS = (*Protocol.model_fields, *Scenario.model_fields)


def parse_settings(settings: list[str]) -> dict[str, Any]:
    values = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals or not key.strip():
            raise ConfigError(f"--set {setting}: write KEY=VALUE, such as --set generations=3")
        document = Document(f"--set {key}")
        values[key.strip()] = parse_value(text, document)
        document.raise_problems()
    return values


def apply_overrides(document: Document, overrides: Mapping[str, Any], base: Path) -> None:
    """Keys go before models' options, so that the order on the command line does not matter."""
    options = {}
    for key, value in overrides.items():
        steps = ["protocol", key] if key in _PROTOCOL_KEYS else key.split(".")
        if steps[0] not in (*Settings.model_fields, *SECTIONS):
            options[key] = value
            continue
        _warn_of_namesake(document, key, steps, base)
        _set_path(document, steps, value, f"--set {key}")
        expand_shorthand(document)
        for own in OWN_PROTOCOL:
            if steps == ["protocol", own] or (key == "protocol" and own in _keys(value)):
                drop_own_values(document, own)
        if key == "repetitions":
            drop_own_values(document, key)
    for key in sorted(options, key=lambda key: key != "select"):
        _set_option(document, key.removeprefix("params."), options[key], f"--set {key}", base)


def drop_own_values(document: Document, key: str) -> None:
    """Else a data set's own value would win over the command line's in silence."""
    for entry in as_list(document.data.get("datasets")):
        if key in _keys(entry):
            del entry[key]


def _warn_of_namesake(document: Document, key: str, steps: list[str], base: Path) -> None:
    """Where a model has an option with the name of this key of the config, say which one is set."""
    if "." in key:
        return
    entries = enumerate(as_list(document.data.get("models")))
    position = next((at for at, entry in entries if key in _entry_options(entry, base)), None)
    if position is None:
        return
    in_params = key in _keys(document.data["models"][position].get("params"))
    of_config = ".".join(steps)
    of_model = f"models.{position}.{'params.' if in_params else ''}{key}"
    logger.warning(
        "--set %s changes %s, not %s. Give either name in full to choose.", key, of_config, of_model
    )


def _keys(value: Any) -> Collection[str]:
    return value if isinstance(value, dict) else ()


def _set_path(document: Document, steps: list[str], value: Any, source: str) -> None:
    def descend(holder: Any, steps: list[str], location: Location) -> None:
        step: str | int = steps[0]
        if isinstance(holder, list) and steps[0].isdecimal() and int(step) < len(holder):
            step = int(step)
        elif isinstance(holder, list):
            if steps[0].isdecimal():
                raise LookupError
            for position, item in enumerate(holder):  # `table.digits` is meant for every layout
                descend(item, steps, (*location, position))
            return
        elif not isinstance(holder, dict):
            raise LookupError
        if len(steps) == 1:
            holder[step] = value
            document.came_from((*location, step), source)
            return
        if isinstance(holder, dict) and holder.get(step) is None:
            holder[step] = {}
        descend(holder[step], steps[1:], (*location, step))

    try:
        descend(document.data, steps, ())
    except LookupError:
        document.problems.add((Mark(source), "the config has no such place. Lists count from 0."))


def _argument_names(role: str, reference: Any, base: Path) -> set[str]:
    try:
        return set(parameters_of(load_part(role, reference, base).load()))
    except LookupError:  # reported when the entry is read
        return set()


def _option_names(reference: Any, entry: dict[str, Any], base: Path) -> set[str]:
    """Of one of an entry's models, with those of its optimiser or rule."""
    if not isinstance(reference, str) or reference not in MODELS:
        return _argument_names("model", reference, base) if is_own(reference) else set()
    schema = model_class(reference)
    names = set(schema.model_fields)
    if issubclass(schema, ModelWithPart):
        role = schema.part_option
        for part in as_list(entry.get(role, schema.model_fields[role].default)):
            names.update(
                _argument_names(role, part, base) if is_own(part) else schema.built_in_params(str(part))
            )
    return names


def _entry_options(entry: Any, base: Path) -> set[str]:
    if not isinstance(entry, dict):
        return set()
    own = (_option_names(reference, entry, base) for reference in as_list(entry.get("model")))
    return set(_keys(entry.get("params"))).union(*own)


def _split_mixed_entries(document: Document, key: str, base: Path) -> None:
    """Where only some models of an entry have the option, give each model an entry of its own."""
    parts: list[tuple[int, int | None]] = []
    for position, entry in enumerate(document.data.get("models") or []):
        references = as_list(entry["model"]) if "model" in _keys(entry) else []
        # A lone model is not asked, since that would run a user's file once more.
        if len(references) > 1 and len({key in _option_names(one, entry, base) for one in references}) > 1:
            parts += [(position, index) for index in range(len(references))]
        else:
            parts.append((position, None))
    document.rearrange("models", [position for position, _ in parts])
    for position, (entry, (_, index)) in enumerate(zip(document.data["models"], parts, strict=True)):
        if index is not None:
            entry["model"] = entry["model"][index]
            if mark := document.value_marks.get(("models", position, "model", index)):
                document.value_marks["models", position, "model"] = mark


def _set_option(document: Document, key: str, value: Any, source: str, base: Path) -> None:
    """Set an option of every model that has it."""
    _split_mixed_entries(document, key, base)
    known = {*Settings.model_fields, *SECTIONS, *_PROTOCOL_KEYS}
    for position, entry in enumerate(document.data["models"]):
        if not isinstance(entry, dict):
            continue
        params = entry["params"] if isinstance(entry.get("params"), dict) else {}
        selection = Selection.model_fields if entry.get("select") else ["select"]
        names = _entry_options(entry, base).union(selection, ["lag_form"])
        known |= names
        if key in names:
            entry.update({"params": params | {key: value}} if key in params else {key: value})
            document.came_from(("models", position, *(["params"] if key in params else []), key), source)
    if key not in known:
        message = f"no key or model option of this config is called {key!r}. {suggest(key, sorted(known))}"
        document.problems.add((Mark(source), message))
