"""A published table as `verify` sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from elmbench.data.wording import listed
from elmbench.report.verify.intervals import INTERVAL_NAMES
from elmbench.results.published.printed import decimals
from elmbench.results.published.table_file import PublishedRow, read_rows
from elmbench.shipped import shipped_files, shipped_tables

UNTITLED = "Published values"
SIZES = ("neurons", "members")


class Place(NamedTuple):
    """Where a cell stands in a paper: a data set, a model, and the sizes that the model has."""

    dataset: str
    model: str
    neurons: int | None = None
    members: int | None = None


class Value:
    """One published figure, from its row of the table."""

    def __init__(self, row: PublishedRow) -> None:
        sizes = (row.options.get(name, "").removesuffix(".0") for name in SIZES)
        self.row = row
        self.place = Place(row.dataset, row.model, *(int(s) if s.isdecimal() else None for s in sizes))
        self.measure, _, self.stat = row.measure.rpartition("_")
        self.rounding = 0.5 * 10.0 ** -decimals(row.printed)
        """Half a unit in the last printed digit."""


@dataclass(frozen=True, eq=False)
class Paper:
    title: str
    table: str
    config: str | None
    """The shipped config that states the paper's protocol and options, if there is one."""
    rows: Sequence[PublishedRow]

    @cached_property
    def values(self) -> list[Value]:
        return list(map(Value, self.rows))

    @cached_property
    def digits(self) -> int:
        return max(0, *(decimals(row.printed) for row in self.rows))

    @cached_property
    def interval_name(self) -> str:
        names = (INTERVAL_NAMES[value.row.interval].format(stat=value.stat) for value in self.values)
        return " or, as its row says, ".join(dict.fromkeys(names))

    @property
    def remarks(self) -> list[str]:
        """Each note once. One that is no sentence, such as "Table 4", is given with its models."""
        models: dict[str, dict[str, None]] = {}
        for row in filter(lambda row: row.note, self.rows):
            models.setdefault(row.note, {})[row.model] = None
        return [note if note.endswith(".") else f"{listed(of)}: {note}." for note, of in models.items()]


def _shipped(name: str, title: str = UNTITLED, table: str | None = None) -> Paper:
    config = name if name in shipped_files("configs") else None
    return Paper(title, table or name, config, read_rows(shipped_tables()[name]))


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
    return next((paper for paper in _shipped_papers() if list(paper.rows) == list(rows)), None)
