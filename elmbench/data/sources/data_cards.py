"""Data cards: how a shipped data set is read, where it comes from, and whom to credit."""

from functools import cache

import yaml

from elmbench.data.sources.collections import collections, is_in_collection, matching_sets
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
    fingerprint: str | None = None
    """The hash of the table as the card reads it. Most sets of a collection have only their files' hashes."""
    builtin: str | None = None
    """The function of `BUILTIN` that makes the table, if it has no file of its own."""
    made_from: tuple[str, ...] = ()
    """The names of the cards whose tables are the arguments of the `builtin` function."""
    test_rows: int = 0
    """How many of a built-in table's rows, at the end, are its fixed test set."""
    file: str | None = None
    sources: tuple[Source, ...] = ()
    """The places to download the file from: its publisher first, and then mirrors."""
    test_file: str | None = None
    """A second file, whose rows follow those of the first."""
    test_file_is_fixed: bool = True
    """Whether those rows are the test set of every repetition. If not, the two files are one table."""
    test_sources: tuple[Source, ...] = ()
    openml: int | None = None

    def of_test_file(self) -> "DataCard":
        keys = {"file": self.test_file, "sources": self.test_sources, "test_file": None, "openml": None}
        return self.model_copy(update=keys)


def _short_names() -> dict[str, str]:
    """Return the full name of each set of a collection that has a short one, by that short name."""
    each = collections().values()
    return {keys["name"]: f"{one.name}/{name}" for one in each for name, keys in one.named.items()}


def card_names() -> list[str]:
    """Return the cards that are named without a collection."""
    return sorted([*shipped_files("datasets"), *_short_names()])


def is_card_name(name: object) -> bool:
    """Tell whether a name is a card's, or is meant for a set of a collection."""
    return is_in_collection(name) or name in card_names()


@cache
def load_card(name: str) -> DataCard:
    if path := shipped_files("datasets").get(name):
        return DataCard(name=name, **yaml.safe_load(path.read_text(encoding="utf-8")))
    if not is_in_collection(full_name := _short_names().get(name, name)):
        raise ConfigError(f"there is no data card {name!r}. {suggest(name, card_names())}")
    if (found := matching_sets(full_name)) != [full_name]:
        raise ConfigError(f"{name} is a pattern, and one data set is needed here, such as {found[0]}.")
    collection, _, own = full_name.partition("/")
    return DataCard(name=name, **collections()[collection].card_keys(own))
