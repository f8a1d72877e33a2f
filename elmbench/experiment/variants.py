"""From the entries of `models` to variants: a model with one value for each option."""

import inspect
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elmbench.errors import suggest
from elmbench.experiment import grids
from elmbench.experiment.document import Document, Location, brief
from elmbench.experiment.user_code import find_class
from elmbench.models.base import Model
from elmbench.models.external import SEED_PARAMETERS, UserModel, parameters_of
from elmbench.models.registry import MODELS, model_class
from elmbench.protocol.selection import Selected, Selection

ENTRY_KEYS = ("model", "label", "datasets", "params", *Selection.model_fields)
_YES_OR_NO = {"yes": True, "on": True, "no": False, "off": False}


@dataclass(frozen=True)
class Variant:
    kind: str
    """A registry name, or a user's class as the config names it."""
    label: str
    model: Model
    datasets: frozenset[str] | None


def kind_of(reference: Any) -> str:
    return reference.__name__ if isinstance(reference, type) else str(reference)


class VariantReader:
    def __init__(self, document: Document, base: Path, dataset_names: Collection[str]) -> None:
        self.document, self.base, self.dataset_names = document, base, dataset_names
        self.variants: list[Variant] = []
        self._kinds: dict[str, str] = {}
        self._points = 0

    def read(self, entry: Any, location: Location) -> None:
        if not isinstance(entry, dict) or entry.get("model") in (None, []):
            self.document.complain(location, "each entry of models needs the key 'model', as in {model: elm}")
            return
        label, datasets = entry.get("label"), self._datasets(entry, location)
        if label is not None and (isinstance(label, list | dict | bool) or not str(label).strip()):
            self.document.complain((*location, "label"), f"label should be text; found {brief(label)}")
        for reference, place in grids.axis(entry["model"], (*location, "model"), self.document):
            kind = kind_of(reference)
            name = kind if label is None else str(label)
            if self._kinds.setdefault(name, kind) != kind:
                message = f"the label {name!r} already stands for {self._kinds[name]}. Give each its own."
                self.document.complain((*location, "label"), message)
            models = self._selected(self._models(reference, place, entry, location), entry, location)
            self.variants += [Variant(kind, name, model, datasets) for model in models]

    def _datasets(self, entry: dict[str, Any], location: Location) -> frozenset[str] | None:
        if entry.get("datasets") is None:
            return None
        named = grids.axis(entry["datasets"], (*location, "datasets"), self.document)
        for name, place in named:
            if str(name) not in self.dataset_names:
                hint = suggest(name, self.dataset_names)
                self.document.complain(place, f"{brief(name)} is not one of this config's datasets. {hint}")
        return frozenset(str(name) for name, _ in named)

    def _axes(self, entry: dict[str, Any], location: Location) -> dict[str, grids.Axis]:
        """Options may stand in the entry itself or under `params`."""
        params = entry.get("params") or {}
        if not isinstance(params, dict):
            self.document.complain((*location, "params"), "params should be keys with values, as in {C: 10}")
            params = {}
        axes = {
            k: grids.axis(v, (*location, k), self.document) for k, v in entry.items() if k not in ENTRY_KEYS
        }
        for key, value in params.items():
            if key in axes:
                self.document.complain((*location, key), f"{key!r} is also set in params", about_key=True)
            axes[key] = grids.axis(value, (*location, "params", key), self.document)
        if self._points + grids.size(axes) > grids.MAX_GRID_POINTS:
            message = f"this grid of {grids.size(axes):,} points takes the config past the limit"
            self.document.complain(location, f"{message} of {grids.MAX_GRID_POINTS:,}. Use fewer values.")
            return {"": []}
        self._points += grids.size(axes)
        return axes

    def _models(self, reference: Any, place: Location, entry: dict[str, Any], at: Location) -> list[Model]:
        if isinstance(reference, type) or (isinstance(reference, str) and ":" in reference):
            return self._user_models(reference, place, entry, at)
        if not isinstance(reference, str) or reference not in MODELS:
            hint = f"{suggest(reference, MODELS)} Your own is named as file.py:Class or module:Class."
            self.document.complain(place, f"unknown model {brief(reference)}. {hint}")
            return []
        schema, models = model_class(reference), []
        axes = self._axes(entry, at)
        known = {name: values for name, values in axes.items() if name in schema.model_fields or not name}
        for name in axes.keys() - known.keys():
            self._unknown_option(name, reference, [*schema.model_fields, *ENTRY_KEYS], entry, at)
        for values, places in grids.points(known):
            models.append(self.document.validate(schema, values, at, reference, moved=places))
        return [model for model in models if model is not None]

    def _unknown_option(self, name: str, kind: str, known: list[str], entry: Any, at: Location) -> None:
        place = (*at, name) if name in entry else (*at, "params", name)
        message = f"unknown option {brief(name)} for {kind}. {suggest(name, known)}"
        self.document.complain(place, message.rstrip(), about_key=True)

    def _user_models(self, reference: Any, place: Location, entry: Any, at: Location) -> list[Model]:
        try:
            code, code_id = find_class(reference, self.base)
        except LookupError as error:
            self.document.complain(place, str(error))
            return []
        axes, constructor = self._axes(entry, at), code.load()
        self._check_arguments(constructor, kind_of(reference), axes, entry, at)
        models: list[Model] = []
        for values, places in grids.points(axes):
            for name, value in values.items():
                values[name] = _as_python(value, parameters_of(constructor).get(name))
                try:
                    json.dumps(value, allow_nan=False)
                except (TypeError, ValueError):
                    message = f"{name} should be a finite number, text, a list or a mapping"
                    self.document.complain(places[name], f"{message}; found {brief(value)}")
                    return []
            models.append(UserModel(code_id=code_id, params=values, code=code))
        return models

    def _check_arguments(
        self, constructor: Callable[..., Any], kind: str, axes: Collection[str], entry: Any, at: Location
    ) -> None:
        parameters = parameters_of(constructor)
        named = {n: p for n, p in parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
        for name in axes:
            # Outside `params`, a key that the class does not name is likelier a slip than an argument.
            if name and name not in named and (name in entry or not takes_any):
                self._unknown_option(name, kind, [*named, *ENTRY_KEYS], entry, at)
        for name, parameter in named.items():
            if parameter.default is parameter.empty and name not in (*axes, *SEED_PARAMETERS):
                self.document.complain(at, f"{kind} needs a value for {name!r}: add params: {{{name}: ...}}")

    def _selected(self, models: list[Model], entry: dict[str, Any], location: Location) -> list[Model]:
        keys = {key: entry[key] for key in Selection.model_fields if entry.get(key) is not None}
        selection = self.document.validate(Selection, keys, location, "tuning") if keys else None
        if selection is None or not models:
            return models
        if any(model.looks_at_test for model in models):
            message = "select tunes on training rows alone, but this model looks at the test set"
            self.document.complain((*location, "select"), message, about_key=True)
        return [Selected.among(models, selection)]


def _as_python(value: Any, parameter: inspect.Parameter | None) -> Any:
    """Words that YAML 1.2 leaves as text, where the constructor plainly means something else."""
    if isinstance(value, str) and parameter is not None and isinstance(parameter.default, bool):
        return _YES_OR_NO.get(value.lower(), value)
    return None if value == "None" else value
