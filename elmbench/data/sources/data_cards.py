"""Data cards: how a shipped data set is read, where it comes from, and whom to credit."""

from functools import cache

import yaml

from elmbench.data.spec import TableSpec
from elmbench.errors import ConfigError, suggest
from elmbench.schema import Schema
from elmbench.shipped import shipped_files


class Source(Schema):
    url: str
    sha256: str


class DataCard(TableSpec):
    name: str
    title: str
    """The name that the papers' tables use."""
    description: str
    credit: str
    terms: str
    rows: int
    inputs: int
    fingerprint: str
    """Of the table as the card reads it."""
    builtin: str | None = None
    """The function of `BUILTIN` that makes the table, if it has no file of its own."""
    made_from: tuple[str, ...] = ()
    """The cards whose tables that function is given."""
    test_rows: int = 0
    """How many of a built-in table's rows, at the end, are its fixed test set."""
    file: str | None = None
    sources: tuple[Source, ...] = ()
    """The publisher first, then mirrors."""
    test_file: str | None = None
    """A second file, whose rows are the fixed test set."""
    test_sources: tuple[Source, ...] = ()
    openml: int | None = None

    def of_test_file(self) -> "DataCard":
        return self.model_copy(update={"file": self.test_file, "sources": self.test_sources, "openml": None})


def card_names() -> list[str]:
    return list(shipped_files("datasets"))


@cache
def load_card(name: str) -> DataCard:
    paths = shipped_files("datasets")
    if name not in paths:
        raise ConfigError(f"there is no data card {name!r}. {suggest(name, paths)}")
    return DataCard(name=name, **yaml.safe_load(paths[name].read_text(encoding="utf-8")))
