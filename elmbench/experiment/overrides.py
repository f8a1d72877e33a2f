"""Changes to a config from the command line."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from elmbench.errors import ConfigError, suggest
from elmbench.experiment.config import SECTIONS, Settings, as_list
from elmbench.experiment.document import Document, Location, Mark
from elmbench.experiment.shorthand import expand_shorthand
from elmbench.experiment.user_code import find_class
from elmbench.experiment.yaml_source import parse_value
from elmbench.models.external import parameters_of
from elmbench.models.registry import MODELS, model_class
from elmbench.protocol.rules import Protocol
from elmbench.protocol.selection import Selection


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
        steps = ["protocol", key] if key in Protocol.model_fields else key.split(".")
        if steps[0] not in (*Settings.model_fields, *SECTIONS):
            options[key] = value
            continue
        _set_path(document, steps, value, f"--set {key}")
        expand_shorthand(document)
        sets_train = steps == ["protocol", "train"] or (key == "protocol" and "train" in _keys(value))
        for entry in as_list(document.data.get("datasets")) if sets_train else ():
            if "train" in _keys(entry):  # else a data set's own size would win in silence
                del entry["train"]
    for key in sorted(options, key=lambda key: key != "select"):
        _set_option(document, key.removeprefix("params."), options[key], f"--set {key}", base)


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


def _option_names(reference: Any, base: Path) -> set[str]:
    if isinstance(reference, str) and reference in MODELS:
        return set(model_class(reference).model_fields)
    try:
        return set(parameters_of(find_class(reference, base)[0].load()))
    except LookupError:  # reported when the entry is read
        return set()


def _split_mixed_entries(document: Document, key: str, base: Path) -> None:
    """Where only some models of an entry have the option, give each model an entry of its own."""
    parts: list[tuple[int, int | None]] = []
    for position, entry in enumerate(document.data.get("models") or []):
        references = as_list(entry["model"]) if "model" in _keys(entry) else []
        # A lone model is not asked, since that would run a user's file once more.
        if len(references) > 1 and len({key in _option_names(one, base) for one in references}) > 1:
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
    known = {*Settings.model_fields, *SECTIONS, *Protocol.model_fields}
    for position, entry in enumerate(document.data["models"]):
        if not isinstance(entry, dict):
            continue
        params = entry["params"] if isinstance(entry.get("params"), dict) else {}
        selection = Selection.model_fields if entry.get("select") else ["select"]
        own = (_option_names(reference, base) for reference in as_list(entry.get("model")))
        names = {*params, *selection}.union(*own)
        known |= names
        if key in names:
            entry.update({"params": params | {key: value}} if key in params else {key: value})
            document.came_from(("models", position, *(["params"] if key in params else []), key), source)
    if key not in known:
        message = f"no key or model option of this config is called {key!r}. {suggest(key, sorted(known))}"
        document.problems.add((Mark(source), message))
