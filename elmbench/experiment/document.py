"""A config's plain values, where each came from, and the problems found in them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from elmbench.errors import ConfigError, suggest

Location = tuple[str | int, ...]
S = TypeVar("S", bound=BaseModel)
MAX_PROBLEMS_SHOWN = 50


@dataclass(frozen=True, order=True)
class Mark:
    source: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return f"{self.source}:{self.line}:{self.column}" if self.line else self.source


def brief(value: object) -> str:
    text = "nothing" if value is None else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


@dataclass
class Document:
    source: str
    data: dict[str, Any] = field(default_factory=dict)
    value_marks: dict[Location, Mark] = field(default_factory=dict)
    key_marks: dict[Location, Mark] = field(default_factory=dict)
    problems: set[tuple[Mark, str]] = field(default_factory=set)

    def complain(self, location: Location, message: str, *, about_key: bool = False) -> None:
        mark = self.key_marks.get(location) if about_key else None
        prefixes = (location[:length] for length in range(len(location), -1, -1))
        mark = mark or next((self.value_marks[p] for p in prefixes if p in self.value_marks), None)
        self.problems.add((mark or Mark(".".join(map(str, (self.source, *location)))), message))

    def came_from(self, location: Location, source: str) -> None:
        """Blame `source`, a command-line option, for whatever is at or under `location`."""
        for marks in (self.value_marks, self.key_marks):
            for inner in [known for known in marks if known[: len(location)] == location]:
                del marks[inner]
            marks[location] = Mark(source)

    def rearrange(self, section: str, order: Sequence[int]) -> None:
        """Keep, drop or repeat the entries of a list by position, each with its places in the file."""
        self.data[section] = [copy(self.data[section][position]) for position in order]
        for marks in (self.value_marks, self.key_marks):
            by_entry = defaultdict(list)
            for place in [place for place in marks if len(place) > 1 and place[0] == section]:
                by_entry[place[1]].append((place[2:], marks.pop(place)))
            for new, old in enumerate(order):
                marks.update({(section, new, *inner): mark for inner, mark in by_entry[old]})

    def raise_problems(self) -> None:
        lines = [f"{mark}: {message}" for mark, message in sorted(self.problems)]
        if len(lines) > MAX_PROBLEMS_SHOWN:
            lines[MAX_PROBLEMS_SHOWN:] = [f"and {len(lines) - MAX_PROBLEMS_SHOWN} more"]
        if lines:
            raise ConfigError("\n".join(lines))

    def validate(
        self,
        schema: type[S],
        values: Any,
        location: Location,
        owner: str,
        *,
        moved: Mapping[str, Location] | None = None,
        also_known: tuple[str, ...] = (),
    ) -> S | None:
        """`values` as `schema`, or None with the problems noted. `moved` locates values kept elsewhere."""
        if not isinstance(values, dict):
            self.complain(location, f"{owner} must be keys with values, not {brief(values)}")
            return None
        try:
            return schema.model_validate(values)
        except ValidationError as failure:
            by_key: dict[Any, list[Any]] = {}
            for error in failure.errors():
                by_key.setdefault(error["loc"][0] if error["loc"] else None, []).append(error)
        for key, errors in by_key.items():
            place = location if key is None else (moved or {}).get(key, (*location, key))
            if errors[0]["type"] in ("extra_forbidden", "invalid_key"):
                hint = suggest(key, [*schema.model_fields, *also_known])
                self.complain(place, f"unknown key {brief(key)} for {owner}. {hint}", about_key=True)
            elif errors[0]["type"] == "missing":
                self.complain(location, f"{owner} needs the key {key!r}")
            elif key is None:
                self.complain(place, f"{owner}: {_reason(errors[0])}")
            else:
                reasons = ", or ".join(dict.fromkeys(map(_reason, errors)))
                self.complain(place, f"{key} {reasons}; found {brief(values.get(key))}")
        return None


def _reason(error: Mapping[str, Any]) -> str:
    reason = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
    return (
        reason.partition(", unable to parse")[0]
        .replace("valid tuple", "list")
        .replace("a valid i", "an i")
        .replace("a valid", "a")
    )
