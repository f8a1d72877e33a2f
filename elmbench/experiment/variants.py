"""From the entries of `models` to variants: a model with one value for each option."""

import itertools
import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args

from elmbench.data.dataset import Dataset
from elmbench.data.wording import setting
from elmbench.errors import ConfigError, suggest
from elmbench.experiment import grids
from elmbench.experiment.arguments import Constructor
from elmbench.experiment.builder import ENTRY_KEYS, Given, ModelBuilder
from elmbench.experiment.document import Document, Location, brief
from elmbench.experiment.keys import identity
from elmbench.experiment.loader import is_own
from elmbench.models.base import Model
from elmbench.models.forecasting import LagForm, Lagged, Naive
from elmbench.models.registry import MODELS
from elmbench.parts import name_of
from elmbench.protocol.selection import Selected, Selection
from elmbench.protocol.targets import target_kind
from elmbench.seeds import stable_hash


@dataclass(frozen=True)
class Variant:
    kind: str
    """A registry name, or a user's class as the config names it."""
    label: str
    model: Model
    datasets: frozenset[str] | None
    lag_form: LagForm | None = None
    """As the config gives it."""

    def options(self) -> dict[str, Any]:
        return self.model.options() | ({"lag_form": self.lag_form} if self.lag_form else {})


class VariantReader:
    def __init__(
        self, document: Document, base: Path, dataset_names: Collection[str], ordered: bool = False
    ) -> None:
        self.document, self.dataset_names, self.ordered = document, dataset_names, ordered
        self.variants: list[Variant] = []
        self._kinds: dict[str, str] = {}
        self._builder = ModelBuilder(document, base)
        self._points = 0

    def read(self, entry: Any, location: Location) -> None:
        if not isinstance(entry, dict) or entry.get("model") in (None, []):
            self.document.complain(location, "each entry of models needs the key 'model', as in {model: elm}")
            return
        label, datasets = entry.get("label"), self._datasets(entry, location)
        if label is not None and (isinstance(label, list | dict | bool) or not str(label).strip()):
            self.document.complain((*location, "label"), f"label should be text; found {brief(label)}")
        for reference, place in grids.axis(entry["model"], (*location, "model"), self.document):
            kind = name_of(reference)
            name = kind if label is None else str(label)
            if self._kinds.setdefault(name, kind) != kind:
                message = f"the label {name!r} already stands for {self._kinds[name]}. Give each its own."
                self.document.complain((*location, "label"), message)
            models = self._selected(self._models(reference, place, entry, location), entry, location)
            self.variants += [
                Variant(kind, name, model, datasets, form)
                for form in self._lag_forms(entry, location)
                for model in models
            ]

    def _lag_forms(self, entry: dict[str, Any], location: Location) -> list[LagForm | None]:
        forms = grids.axis(entry.get("lag_form"), (*location, "lag_form"), self.document)
        for form, place in forms:
            if form not in (None, *get_args(LagForm)):
                self.document.complain(place, f"lag_form should be changes or levels; found {brief(form)}")
        return [form for form, _ in forms]

    def _datasets(self, entry: dict[str, Any], location: Location) -> frozenset[str] | None:
        if entry.get("datasets") is None:
            return None
        named = grids.axis(entry["datasets"], (*location, "datasets"), self.document)
        for name, place in named:
            if str(name) not in self.dataset_names:
                hint = suggest(name, self.dataset_names)
                self.document.complain(place, f"{brief(name)} is not one of this config's datasets. {hint}")
        return frozenset(str(name) for name, _ in named)

    def _axes(self, entry: dict[str, Any], location: Location) -> list[list[Given]]:
        """Each option's values. Options may stand in the entry itself or under `params`."""
        params = entry.get("params") or {}
        if not isinstance(params, dict):
            self.document.complain((*location, "params"), "params should be keys with values, as in {C: 10}")
            params = {}
        written = [
            (key, value, (*location, key), False) for key, value in entry.items() if key not in ENTRY_KEYS
        ]
        written += [(key, value, (*location, "params", key), True) for key, value in params.items()]
        axes = [
            [
                Given(key, item, place, key_place, in_params)
                for item, place in grids.axis(value, key_place, self.document)
            ]
            for key, value, key_place, in_params in written
        ]
        points = math.prod(map(len, axes))
        if self._points + points > grids.MAX_GRID_POINTS:
            message = f"this grid of {points:,} points takes the config past the limit"
            self.document.complain(location, f"{message} of {grids.MAX_GRID_POINTS:,}. Use fewer values.")
            return [[]]
        self._points += points
        return axes

    def _models(self, reference: Any, place: Location, entry: dict[str, Any], at: Location) -> list[Model]:
        if is_own(reference):
            if (part := self._builder.part("model", reference, place)) is None:
                return []
            build = partial(self._builder.own_model, Constructor(part, "model"))
        elif isinstance(reference, str) and reference in MODELS:
            build = partial(self._builder.built_in_model, reference)
        else:
            hint = f"{suggest(reference, MODELS)} Your own is named as file.py:Class or module:Class."
            self.document.complain(place, f"unknown model {brief(reference)}. {hint}")
            return []
        models = [build(list(point), at) for point in itertools.product(*self._axes(entry, at))]
        return [model for model in models if model is not None]

    def _selected(self, models: list[Model], entry: dict[str, Any], location: Location) -> list[Model]:
        keys = {key: entry[key] for key in Selection.model_fields if entry.get(key) is not None}
        selection = self.document.validate(Selection, keys, location, "tuning") if keys else None
        if selection is None or not models:
            return models
        if objection := next(filter(None, (selection.objection(one, self.ordered) for one in models)), None):
            self.document.complain((*location, "select"), objection, about_key=True)
        # A fixed order, so that the order of the config cannot break a tie.
        by_hash = {stable_hash(identity(model)): model for model in models}
        return [Selected(selection=selection, candidates=tuple(by_hash[key] for key in sorted(by_hash)))]


def fitted_as(variant: Variant, dataset: Dataset, name: str) -> Model:
    """Return the variant's model as it is fitted to this data set, or raise ConfigError if it cannot be."""
    kind = target_kind(dataset)
    if dataset.series is None and (variant.lag_form or isinstance(variant.model, Naive)):
        what = "has lag_form" if variant.lag_form else "repeats a past value"
        raise ConfigError(f"{variant.label} {what}, but {name} has no lags. Give it `time` and `lags`.")
    if isinstance(model := variant.model, Selected) and (
        reason := model.selection.objection(model.candidates[0], bool(dataset.time))
    ):
        raise ConfigError(f"{variant.label} on {name}: {reason}")
    try:
        model = kind.adapt(model)
        if dataset.series is None or isinstance(model, Naive):
            return model
        return Lagged(model=model, form=variant.lag_form or "changes")
    except ValueError as error:
        advice = "" if dataset.classes else f" If those stand for classes, set {setting('classes', 'true')}."
        raise ConfigError(
            f"{variant.label} {error}, but the target of {name} holds {kind.holds}.{advice}"
        ) from None
