"""From the entries of `models` to variants: a model with one value for each option."""

import itertools
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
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
from elmbench.experiment.tuned_grids import Build, drawn_points, selected, split_off_sweep
from elmbench.models.base import Model
from elmbench.models.forecasting import LagForm, Lagged, SeriesModel
from elmbench.models.networks.sweep import Sweep
from elmbench.models.registry import MODELS
from elmbench.parts import name_of
from elmbench.protocol.evaluation.metrics import METRICS, Metric
from elmbench.protocol.evaluation.selection import Selected, Selection
from elmbench.protocol.targets import target_kind

GIVE_LAGS = "Give it `time` and `lags`, which beside --data are --time COLUMN --read lags=N."


@dataclass(frozen=True)
class Variant:
    kind: str
    """A registry name, or a user's class as the config names it."""
    label: str
    model: Model
    datasets: frozenset[str] | None
    lag_form: LagForm | None = None
    """As the config gives it."""

    @cached_property
    def identity(self) -> dict[str, Any]:
        """Its part of its cells' keys. That of a large grid is too slow to work out for each data set."""
        return identity(self.model)

    def options(self) -> dict[str, Any]:
        return self.model.options() | ({"lag_form": self.lag_form} if self.lag_form else {})


class VariantReader:
    """Reads the entries of `models` into `variants`.

    Args:
        document: The config, which takes the complaints.
        base: The folder that its paths are relative to.
        dataset_names: Those that an entry may be limited to.
        ordered: Whether the protocol keeps the rows in order.
        seed: What `select_points` draws by.
        metrics: The config's own, which `select_by` may name as it may a built-in one.
    """

    def __init__(
        self,
        document: Document,
        base: Path,
        dataset_names: Collection[str],
        ordered: bool,
        seed: int,
        metrics: Mapping[str, Metric],
    ) -> None:
        self.document, self.dataset_names, self.ordered, self.seed = document, dataset_names, ordered, seed
        self.variants: list[Variant] = []
        self._metrics = {name: one for name, one in METRICS.items() if one.greater_is_better is not None}
        self._metrics |= metrics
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
            models = self._models(reference, place, entry, location)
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
        return [
            [
                Given(key, item, place, key_place, in_params)
                for item, place in grids.axis(value, key_place, self.document)
            ]
            for key, value, key_place, in_params in written
        ]

    def _is_too_large(self, points: int, is_tuned: bool, location: Location) -> bool:
        if is_tuned and points > grids.MAX_SELECT_POINTS:
            limit = f"passes the limit of {grids.MAX_SELECT_POINTS:,} for select. Use fewer values."
        elif not is_tuned and self._points + points > grids.MAX_GRID_POINTS:
            limit = (
                f"takes the config past the limit of {grids.MAX_GRID_POINTS:,}. Use fewer values, or select."
            )
        else:
            self._points += 0 if is_tuned else points
            return False
        self.document.complain(location, f"this grid of {points:,} points {limit}")
        return True

    def _models(self, reference: Any, place: Location, entry: dict[str, Any], at: Location) -> list[Model]:
        if is_own(reference):
            if (part := self._builder.part("model", reference, place)) is None:
                return []
            build: Build = partial(self._builder.own_model, Constructor(part, "model"), at=at)
        elif isinstance(reference, str) and reference in MODELS:
            build = partial(self._builder.built_in_model, reference, at=at)
        else:
            hint = f"{suggest(reference, MODELS)} Your own is named as file.py:Class or module:Class."
            self.document.complain(place, f"unknown model {brief(reference)}. {hint}")
            return []
        axes = self._axes(entry, at)
        keys = {key: entry[key] for key in Selection.model_fields if entry.get(key) is not None}
        if self._is_too_large(math.prod(map(len, axes)), bool(keys), at):
            return []
        if not keys:
            return [model for point in itertools.product(*axes) if (model := build(list(point)))]
        ways = grids.axis(keys["select"], (*at, "select"), self.document) if "select" in keys else []
        each = [(keys | {"select": way}, {"select": place}) for way, place in ways] or [(keys, {})]
        selections = (
            self.document.validate(Selection, own, at, "tuning", moved=moved) for own, moved in each
        )
        return [
            model for one in selections if one and all(axes) for model in self._tuned(build, axes, one, at)
        ]

    def _tuned(
        self, build: Build, axes: list[list[Given]], selection: Selection, at: Location
    ) -> list[Model]:
        if (name := selection.select_by) and name not in self._metrics:
            hint = f"{suggest(name, self._metrics)} A metric of your own must be listed under metrics."
            self.document.complain((*at, "select_by"), f"unknown metric {brief(name)}. {hint}")
        size = math.prod(map(len, axes))
        if selection.select == "test" and not selection.select_points and size > grids.MAX_TEST_POINTS:
            limit = f"passes the limit of {grids.MAX_TEST_POINTS:,} for select: test"
            self.document.complain(at, f"this grid of {size:,} points {limit}. Use fewer, or select_points.")
            return []
        if selection.select_points and selection.select_points < size:
            points, sweep = drawn_points(axes, selection.select_points, self.seed), Sweep()
        else:
            points, sweep = split_off_sweep(build, axes)
        if not (models := [model for point in points if (model := build(list(point)))]):
            return []
        metric = self._metrics.get(name or "")
        if objection := next(filter(None, (selection.objection(one, self.ordered) for one in models)), None):
            self.document.complain((*at, "select"), objection, about_key=True)
        return [selected(selection, models, sweep, metric)]


def fitted_as(variant: Variant, dataset: Dataset, name: str) -> Model:
    """Return the variant's model as it is fitted to this data set, or raise ConfigError if it cannot be."""
    kind = target_kind(dataset)
    first = variant.model.candidates[0] if isinstance(variant.model, Selected) else variant.model
    if dataset.series is None and (variant.lag_form or isinstance(first, SeriesModel)):
        what = "has lag_form" if variant.lag_form else "is for a series"
        raise ConfigError(f"{variant.label} {what}, but {name} has no lags. {GIVE_LAGS}")
    if isinstance(model := variant.model, Selected) and (
        reason := model.selection.objection(model.candidates[0], bool(dataset.time))
    ):
        raise ConfigError(f"{variant.label} on {name}: {reason}")
    if isinstance(model, Selected) and model.metric:
        model = model.model_copy(update={"metric": model.metric.with_positive(dataset.positive)})
    try:
        model = kind.adapt(model)
        if dataset.series is None or isinstance(first, SeriesModel):
            return model
        return Lagged(model=model, form=variant.lag_form or "changes")
    except ValueError as error:
        advice = "" if dataset.classes else f" If those stand for classes, set {setting('classes', 'true')}."
        raise ConfigError(
            f"{variant.label} {error}, but the target of {name} holds {kind.holds}.{advice}"
        ) from None
