"""A published table as `verify` sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from elmbench.arrays import Vector
from elmbench.data.wording import listed
from elmbench.report.verify.intervals import INTERVAL_NAMES, central_range, median_interval
from elmbench.results.published.rows import PublishedRow, decimals, read_rows
from elmbench.shipped import shipped_files, shipped_tables

PUBLISHED = shipped_tables()["anhna"].parent
UNTITLED = "Published values"
SIZES = ("neurons", "members")


class Place(NamedTuple):
    """Where a cell stands in a paper: a data set, a model, and the sizes that the model has."""

    dataset: str
    model: str
    neurons: int | None = None
    members: int | None = None


@dataclass(frozen=True)
class Value:
    place: Place
    measure: str
    stat: str
    published: float
    source: PublishedRow | None = None

    @classmethod
    def of(cls, row: PublishedRow) -> "Value":
        sizes = (row.options.get(name, "").removesuffix(".0") for name in SIZES)
        place = Place(row.dataset, row.model, *(int(size) if size.isdecimal() else None for size in sizes))
        measure, _, stat = row.measure.rpartition("_")
        return cls(place, measure, stat, row.value, row)

    @cached_property
    def row(self) -> PublishedRow:
        """For a value that a program made, the row that it would have in a file."""
        sizes = {name: str(size) for name, size in zip(SIZES, self.place[2:], strict=True) if size}
        measure = f"{self.measure}_{self.stat}"
        return self.source or PublishedRow(*self.place[:2], sizes, measure, str(self.published))

    @property
    def rounding(self) -> float:
        """Half a unit in the last printed digit."""
        return 0.5 * 10.0 ** -decimals(self.source.printed) if self.source else 0.0


@dataclass(frozen=True, eq=False)
class Paper:
    title: str
    table: str
    config: str | None
    """The shipped config that states the paper's protocol and options, if there is one."""
    values: Callable[[], list[Value]]
    digits: int
    interval: Callable[[Vector], tuple[float, float]] | None
    """None where it depends on the row."""
    interval_name: str
    misprinted: str | None = None
    """A data set whose values are not its own."""
    remarks: tuple[str, ...] = ()

    @classmethod
    def of(cls, title: str, table: str, config: str | None, rows: Sequence[PublishedRow]) -> "Paper":
        values = list(map(Value.of, rows))
        names = dict.fromkeys(INTERVAL_NAMES[value.row.interval].format(stat=value.stat) for value in values)
        sound = {row.dataset for row in rows if not row.misprint}
        return cls(
            title,
            table,
            config,
            values=lambda: values,
            digits=max(0, *(decimals(row.printed) for row in rows)),
            interval=_common_interval(values),
            interval_name=" or, as its row says, ".join(names),
            misprinted=next((row.dataset for row in rows if row.dataset not in sound), None),
            remarks=_remarks(rows),
        )

    @cached_property
    def rows(self) -> list[PublishedRow]:
        return [value.row for value in self.values()]


def _common_interval(values: Sequence[Value]) -> Callable[[Vector], tuple[float, float]] | None:
    if all(value.row.interval == "splits" for value in values):
        return central_range
    return (
        median_interval if all((v.row.interval, v.stat) == ("bootstrap", "median") for v in values) else None
    )


def _remarks(rows: Sequence[PublishedRow]) -> tuple[str, ...]:
    """Each note once. One that is no sentence, such as "Table 4", is given with its models."""
    models: dict[str, dict[str, None]] = {}
    for row in filter(lambda row: row.note, rows):
        models.setdefault(row.note, {})[row.model] = None
    return tuple(note if note.endswith(".") else f"{listed(of)}: {note}." for note, of in models.items())


def _shipped(name: str, title: str = UNTITLED, table: str | None = None) -> Paper:
    config = name if name in shipped_files("configs") else None
    return Paper.of(title, table or name, config, read_rows(shipped_tables()[name]))


COMMITTEE = _shipped("bayes_committee", "Bayesian committee (Martínez-Martínez et al.)", "Table 2")
ANHNA = _shipped("anhna", "ANHNA (Freire and Barreto)", "Table 1")
PAPERS = (COMMITTEE, ANHNA)
"""Those with claims in words. A run is known as theirs by its cells, even if it names no table."""


@cache
def _shipped_papers() -> list[Paper]:
    with_claims = {paper.config: paper for paper in PAPERS}
    return [with_claims.get(name) or _shipped(name) for name in shipped_tables()]


def shipped_paper(rows: Sequence[PublishedRow]) -> Paper | None:
    """The one with just these rows, whatever their file is called."""
    return next((paper for paper in _shipped_papers() if paper.rows == list(rows)), None)
