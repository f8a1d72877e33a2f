"""From one point of an entry's grid to a model, with each problem noted at its place in the config."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from elmbench.errors import suggest
from elmbench.experiment.arguments import Constructor
from elmbench.experiment.document import Document, Location, brief
from elmbench.experiment.loader import CONTRACTS, is_own, load_part
from elmbench.models.base import Model
from elmbench.models.external import UserModel
from elmbench.models.registry import model_class
from elmbench.models.with_part import ModelWithPart
from elmbench.parts import Part
from elmbench.protocol.evaluation.selection import Selection

ENTRY_KEYS = ("model", "label", "datasets", "params", "lag_form", *Selection.model_fields)
_UNLOADED = object()


@dataclass(frozen=True, eq=False)
class Given:
    """One option's value at one grid point."""

    name: str
    value: Any
    place: Location
    key_place: Location
    in_params: bool


class ModelBuilder:
    def __init__(self, document: Document, base: Path) -> None:
        self.document, self.base = document, base
        self._parts: dict[tuple[str, int | str], Part | str] = {}

    def part(self, role: str, reference: Any, place: Location) -> Part | None:
        """Each is loaded once, however many entries and grid points name it."""
        known_as = (role, reference if isinstance(reference, str) else id(reference))
        if known_as not in self._parts:
            try:
                self._parts[known_as] = load_part(role, reference, self.base)
            except LookupError as error:
                self._parts[known_as] = str(error)
        if isinstance(found := self._parts[known_as], Part):
            return found
        self.document.complain(place, found)
        return None

    def own_model(self, constructor: Constructor, given: list[Given], at: Location) -> Model | None:
        params = self._arguments(constructor, given, ENTRY_KEYS, at)
        return None if params is None else UserModel(part=constructor.part, params=params)

    def built_in_model(self, kind: str, given: list[Given], at: Location) -> Model | None:
        schema = model_class(kind)
        names = [name for name in schema.model_fields if name != "params"]
        given = [self._with_part(one) if one.name in names else one for one in given]
        if any(one.value is _UNLOADED for one in given):
            return None
        params: dict[str, Any] | None = {}
        if issubclass(schema, ModelWithPart):
            given, names, params = self._take_params(schema, given, names, at)
        options = self._by_name(given, names, kind, ENTRY_KEYS)
        values = {name: one.value for name, one in options.items()} | ({"params": params} if params else {})
        places = {name: one.place for name, one in options.items()}
        return None if params is None else self.document.validate(schema, values, at, kind, moved=places)

    def _with_part(self, one: Given) -> Given:
        if one.name not in CONTRACTS or not is_own(one.value):
            return one
        return replace(one, value=self.part(one.name, one.value, one.place) or _UNLOADED)

    def _take_params(
        self, schema: type[ModelWithPart], given: list[Given], names: list[str], at: Location
    ) -> tuple[list[Given], list[str], dict[str, Any] | None]:
        """What is left for the model, the names to suggest for a slip, and what goes to its part."""
        role = schema.part_option
        part = next((one.value for one in given if one.name == role), schema.model_fields[role].default)
        if isinstance(part, Part):
            own = [one for one in given if one.name == role or (one.name in names and not one.in_params)]
            others = [one for one in given if one not in own]
            return own, names, self._arguments(Constructor(part, role), others, [*names, *ENTRY_KEYS], at)
        known = schema.built_in_params(str(part))
        taken = [one for one in given if one.name in known]
        params = {name: one.value for name, one in self._by_name(taken, known, str(part), ()).items()}
        return [one for one in given if one not in taken], [*names, *known], params

    def _by_name(
        self, given: list[Given], names: Collection[str], owner: str, also_known: Collection[str]
    ) -> dict[str, Given]:
        """Those of `given` that are among `names`. The others get a complaint."""
        found: dict[str, Given] = {}
        for one in given:
            if one.name not in names:
                hint = suggest(one.name, [*names, *also_known])
                message = f"unknown option {brief(one.name)} for {owner}. {hint}"
                self.document.complain(one.key_place, message.rstrip(), about_key=True)
            elif one.name in found:
                self.document.complain(
                    found[one.name].key_place, f"{one.name!r} is also set in params", about_key=True
                )
            else:
                found[one.name] = one
        return found

    def _arguments(
        self, constructor: Constructor, given: list[Given], also_known: Collection[str], at: Location
    ) -> dict[str, Any] | None:
        # Outside `params`, a key that the class does not name is likelier a slip than an argument.
        names = [*constructor.named, *(one.name for one in given if one.in_params and constructor.takes_any)]
        for complaint in constructor.lacking([one.name for one in given]):
            self.document.complain(at, complaint)
        arguments = {}
        for name, one in self._by_name(given, names, constructor.part.name, also_known).items():
            try:
                arguments[name] = constructor.value(name, one.value)
            except ValueError as error:
                self.document.complain(one.place, str(error))
                return None
        return arguments
