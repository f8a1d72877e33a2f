"""Lists and ranges of option values, and the points of their grid."""

import itertools
import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from elmbench.errors import suggest
from elmbench.experiment.document import Document, Location

MAX_GRID_POINTS = 10_000  # over all of a config's grids in which each point is a cell
MAX_SELECT_POINTS = 1_000_000  # in one grid under `select`
MAX_TEST_POINTS = 100_000  # under `select: test`, whose records hold a score for each point
_RANGE_KEYS = ("from", "to", "step", "times")
_END_SLACK = Decimal("1e-9")  # of a step, since logarithms are rounded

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
    if "step" in bounds and "times" in bounds:
        raise ValueError("a range takes step or times, not both")
    numbers = [bounds.get("from"), bounds.get("to"), bounds.get("times", bounds.get("step", 1))]
    if any(type(number) not in (int, float) or not math.isfinite(number) for number in numbers):  # type: ignore[arg-type]
        raise ValueError(
            "a range needs numbers, as in {from: 20, to: 100, step: 20} or {from: 1, to: 1000, times: 10}"
        )
    start, stop, step = (Decimal(str(number)) for number in numbers)  # 0.1 + 0.2 must be 0.3
    is_geometric = "times" in bounds
    if (
        count := _factors(start, stop, step) if is_geometric else _steps(start, stop, step)
    ) > MAX_SELECT_POINTS:
        raise ValueError(f"this range has over {MAX_SELECT_POINTS:,} values, the limit for a grid")
    values = [start * step**at if is_geometric else start + at * step for at in range(count)]
    are_whole = type(numbers[0]) is int and all(value == value.to_integral_value() for value in values)
    return list(map(int if are_whole and (is_geometric or type(numbers[2]) is int) else float, values))


def _steps(start: Decimal, stop: Decimal, step: Decimal) -> int:
    if step == 0 or (stop - start) / step < 0:
        raise ValueError(f"a step of {step} never gets from {start} to {stop}")
    return int((stop - start) / step) + 1


def _factors(start: Decimal, stop: Decimal, factor: Decimal) -> int:
    if min(start, stop, factor) <= 0:
        raise ValueError("a range with times needs numbers above 0")
    if factor == 1 or (count := (stop / start).ln() / factor.ln()) < 0:
        raise ValueError(f"multiplying by {factor} never gets from {start} to {stop}")
    return int(count + _END_SLACK) + 1


def size(axes: Mapping[str, Axis]) -> int:
    return math.prod(map(len, axes.values()))


def points(axes: Mapping[str, Axis]) -> Iterator[tuple[dict[str, Any], dict[str, Location]]]:
    for choice in itertools.product(*axes.values()):
        named = list(zip(axes, choice, strict=True))
        yield {name: value for name, (value, _) in named}, {name: place for name, (_, place) in named}
