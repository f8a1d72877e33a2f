"""Lists and ranges of option values, and the points of their grid."""

import itertools
import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from elmbench.errors import suggest
from elmbench.experiment.document import Document, Location

MAX_GRID_POINTS = 10_000
_RANGE_KEYS = ("from", "to", "step")

Axis = list[tuple[Any, Location]]
"""An option's values, each with its place in the config."""


def is_range(value: Any) -> bool:
    return isinstance(value, dict) and ("from" in value or "to" in value)


def axis(value: Any, location: Location, document: Document) -> Axis:
    if is_range(value):
        try:
            return [(number, location) for number in _range(value)]
        except ValueError as error:
            document.complain(location, str(error))
            return []
    if not isinstance(value, list):
        return [(value, location)]
    if not value:
        document.complain(location, f"{location[-1]} is an empty list. Give a value, or [[]] to pass one.")
    return [(item, (*location, position)) for position, item in enumerate(value)]


def _range(bounds: dict[str, Any]) -> list[int | float]:
    for key in bounds.keys() - _RANGE_KEYS:
        raise ValueError(f"unknown key {key!r} in a range. {suggest(key, _RANGE_KEYS)}")
    numbers = [bounds.get("from"), bounds.get("to"), bounds.get("step", 1)]
    if any(type(number) not in (int, float) or not math.isfinite(number) for number in numbers):  # type: ignore[arg-type]
        raise ValueError("a range needs numbers, as in {from: 20, to: 100, step: 20}")
    start, stop, step = (Decimal(str(number)) for number in numbers)  # 0.1 + 0.2 must be 0.3
    if step == 0 or (stop - start) / step < 0:
        raise ValueError(f"a step of {step} never gets from {start} to {stop}")
    if (count := int((stop - start) / step) + 1) > MAX_GRID_POINTS:
        raise ValueError(f"this range has over {MAX_GRID_POINTS:,} values, the limit for a grid")
    kind = int if type(numbers[0]) is type(numbers[2]) is int else float
    return [kind(start + position * step) for position in range(count)]


def size(axes: Mapping[str, Axis]) -> int:
    return math.prod(map(len, axes.values()))


def points(axes: Mapping[str, Axis]) -> Iterator[tuple[dict[str, Any], dict[str, Location]]]:
    for choice in itertools.product(*axes.values()):
        named = list(zip(axes, choice, strict=True))
        yield {name: value for name, (value, _) in named}, {name: place for name, (_, place) in named}
